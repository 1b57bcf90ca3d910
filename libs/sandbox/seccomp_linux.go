package sandbox

import (
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Offsets in the kernel's seccomp_data. An argument's is that of its low half.
const (
	callNumber     = 0
	callArch       = 4
	firstArgument  = 16
	secondArgument = 24
)

const (
	// x32Calls is the first number of amd64's second table of system calls.
	x32Calls = 0x40000000
	// socketTypeMask parts a socket's type from its flags.
	socketTypeMask = 0xf
)

// auditArch returns seccomp's name for this architecture, or 0 where the
// filter would not hold: on one that is big-endian or has socketcall.
func auditArch() uint32 {
	switch runtime.GOARCH {
	case "amd64":
		return unix.AUDIT_ARCH_X86_64
	case "arm64":
		return unix.AUDIT_ARCH_AARCH64
	case "riscv64":
		return unix.AUDIT_ARCH_RISCV64
	}
	return 0
}

// restrictCalls denies this thread the sockets that Landlock does not govern, and the user's keyrings.
func (l launch) restrictCalls() error {
	permit, deny, absent := verdict(unix.SECCOMP_RET_ALLOW), failWith(unix.EACCES), failWith(unix.ENOSYS)
	var families, pairs filter
	if l.Network {
		families = slices.Concat(when(unix.AF_INET, permit), when(unix.AF_INET6, permit), when(unix.AF_NETLINK, permit))
	}
	if l.ABI >= abiUnixSockets {
		families = append(families, when(unix.AF_UNIX, permit)...)
		pairs = permit
	} else {
		// One of a pair of datagram sockets could send to any other.
		pairs = slices.Concat(load(secondArgument), mask(socketTypeMask), when(unix.SOCK_STREAM, permit), when(unix.SOCK_SEQPACKET, permit), deny)
	}
	native := slices.Concat(
		load(callNumber),
		jump(unix.BPF_JGE, x32Calls, absent),
		when(unix.SYS_SOCKET, slices.Concat(load(firstArgument), families, deny)),
		when(unix.SYS_SOCKETPAIR, slices.Concat(load(firstArgument), when(unix.AF_UNIX, pairs), deny)),
		// A ring can open sockets without a system call.
		when(unix.SYS_IO_URING_SETUP, absent),
		when(unix.SYS_KEYCTL, absent), when(unix.SYS_ADD_KEY, absent), when(unix.SYS_REQUEST_KEY, absent),
		permit,
	)
	code := slices.Concat(load(callArch), when(auditArch(), native), absent)
	program := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}

// A filter is part of a classic BPF program.
type filter []unix.SockFilter

func load(offset uint32) filter {
	return filter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

func mask(bits uint32) filter          { return filter{{Code: unix.BPF_ALU | unix.BPF_AND, K: bits}} }
func verdict(action uint32) filter     { return filter{{Code: unix.BPF_RET, K: action}} }
func failWith(errno unix.Errno) filter { return verdict(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

// when runs body, which must end in a verdict, if the loaded word equals a value.
func when(value uint32, body filter) filter { return jump(unix.BPF_JEQ, value, body) }

func jump(comparison uint16, value uint32, body filter) filter {
	return append(filter{{Code: unix.BPF_JMP | comparison, K: value, Jf: uint8(len(body))}}, body...)
}
