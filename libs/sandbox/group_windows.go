package sandbox

import (
	"errors"
	"os/exec"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Start starts a command in a job of its own, which dies with this process.
// The caller must call kill, which ends the job, and may do so more than once.
func Start(cmd *exec.Cmd) (kill func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	closeJob := sync.OnceFunc(func() { _ = windows.CloseHandle(job) })
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		closeJob()
		return nil, err
	}
	var joined error
	held := cmd.Process.WithHandle(func(process uintptr) { joined = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	if errors.Join(held, joined) != nil {
		// The command has begun, so this is no failure to start: it alone can be ended.
		closeJob()
		return func() { _ = cmd.Process.Kill() }, nil
	}
	return closeJob, nil
}
