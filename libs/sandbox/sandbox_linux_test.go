package sandbox

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// TestMain lets this binary stand in for a program in the sandbox, and for a worker.
func TestMain(m *testing.M) {
	switch flag.Parse(); flag.Arg(0) {
	case "dial":
		if _, err := net.Dial(flag.Arg(1), flag.Arg(2)); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
	case "work":
		cmd := exec.Command("sh", "-c", "sleep 60 & echo started; wait")
		cmd.Stdout = os.Stdout
		kill, err := Start(cmd)
		if err != nil {
			panic(err)
		}
		defer kill()
		_ = cmd.Wait()
	default:
		m.Run()
	}
}

func open(t *testing.T, p Policy) *Sandbox {
	t.Helper()
	if err := Available(); err != nil {
		t.Skip(err)
	}
	s, err := New(p)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func run(t *testing.T, s *Sandbox, argv ...string) (string, error) {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = s.grants.Writable[0]
	if err := s.Confine(cmd); err != nil {
		t.Fatal(err)
	}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// folder returns a new folder that holds some files, each of which says "secret".
func folder(t *testing.T, files ...string) string {
	t.Helper()
	dir := Resolve(t.TempDir())
	for _, file := range files {
		path := filepath.Join(dir, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("secret"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// eachABI runs a test as on the oldest kernel that is accepted, and as on this one.
func eachABI(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	if err := Available(); err != nil {
		t.Skip(err)
	}
	actual := landlockABI
	defer func() { landlockABI = actual }()
	for _, abi := range []int{abiTruncate, actual()} {
		landlockABI = func() int { return abi }
		t.Run(fmt.Sprint("abi", abi), test)
	}
}

func TestFiles(t *testing.T) {
	eachABI(t, func(t *testing.T) { //nolint:thelper // It is the test itself.
		home, skill := folder(t, "key", "src/key", "bin/tool", ".tool/bin/tool", ".tool/lib/data", ".tool/credentials"), folder(t, "file")
		prefix := folder(t, "bin/tool", "share/data", "share/state/key")
		t.Setenv("HOME", home)
		t.Setenv("PATH", strings.Join([]string{home, home + "/bin", home + "/.tool/bin", prefix + "/bin", os.Getenv("PATH")}, ":"))
		s := open(t, Policy{Writable: []string{folder(t)}, Readable: []string{skill}, Private: []string{prefix + "/share/state"}})
		for script, allowed := range map[string]bool{
			"mkdir d && echo x >d/f && mv d/f $TMPDIR && echo x >~/f >/dev/null": true,
			"cat $2/file $1/bin/tool $1/.tool/lib/data $3/share/data":            true,
			"cat $1/key":                    false,
			"cat $1/src/key":                false,
			"cat $1/.tool/credentials":      false,
			"cat $3/share/state/key":        false,
			"ls $1":                         false,
			"ln -s $1/key soft && cat soft": false,
			"ln $1/key hard":                false,
			"ln $2/file second":             false,
			"cat /proc/$PPID/root/$1/key":   false,
			"wc -c </proc/$PPID/environ":    false,
			"echo x >$1/new":                false,
			"echo x >>$2/file":              false,
			"truncate -s 0 $2/file":         false,
			"rm $2/file":                    false,
			"echo x >>$1/.tool/bin/tool":    false,
			"echo x >../beside":             false,
		} {
			out, err := run(t, s, "sh", "-c", script, "sh", home, skill, prefix)
			denied := strings.Contains(out, "ermission denied") || strings.Contains(out, "cross-device")
			if (err == nil) != allowed || denied == allowed {
				t.Errorf("%s: %v, %s; want allowed = %t", script, err, out, allowed)
			}
		}
	})
}

func TestSockets(t *testing.T) {
	eachABI(t, func(t *testing.T) { //nolint:thelper // It is the test itself.
		self, _ := os.Executable()
		addresses := [][2]string{{"tcp", "127.0.0.1:0"}, {"udp", "127.0.0.1:0"}, {"unix", folder(t) + "/s"}, {"unixgram", folder(t) + "/s"}, {"unix", "@" + folder(t)}}
		for _, address := range addresses {
			kind, at := address[0], listen(t, address[0], address[1])
			for _, network := range []bool{false, true} {
				s := open(t, Policy{Writable: []string{folder(t)}, Readable: []string{self}, Network: network})
				out, err := run(t, s, self, "dial", kind, at)
				if want := network && !strings.HasPrefix(kind, "unix"); (err == nil) != want || !want && !strings.Contains(out, "permi") {
					t.Errorf("%s %s with network = %t: %v, %s", kind, at, network, err, out)
				}
			}
		}
	})
}

func listen(t *testing.T, kind, address string) string {
	t.Helper()
	if kind == "udp" || kind == "unixgram" {
		conn, err := net.ListenPacket(kind, address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		return conn.LocalAddr().String()
	}
	listener, err := net.Listen(kind, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener.Addr().String()
}

func TestOutsideProcessesCannotBeSignalled(t *testing.T) {
	if landlockABI() < abiScopes {
		t.Skip("this kernel cannot scope signals")
	}
	out, err := run(t, open(t, Policy{Writable: []string{folder(t)}}), "sh", "-c", "kill -0 "+strconv.Itoa(os.Getpid()))
	if err == nil || !strings.Contains(out, "not permitted") {
		t.Errorf("kill gave %v, %s", err, out)
	}
}

func TestEnvironment(t *testing.T) {
	t.Setenv("SOME_NEW_KEY", "secret")
	t.Setenv("HTTPS_PROXY", "http://user:secret@proxy.invalid")
	t.Setenv("HTTP_PROXY", "http://proxy.invalid")
	out, err := run(t, open(t, Policy{Writable: []string{folder(t)}, Network: true}), "printenv", "SOME_NEW_KEY", "HTTPS_PROXY", "HTTP_PROXY")
	if want := "http://proxy.invalid\n"; out != want {
		t.Errorf("printenv gave %q, %v; want %q", out, err, want)
	}
}

func TestAFolderThatHoldsKeysIsRefused(t *testing.T) {
	open(t, Policy{})
	dir := folder(t, "home/key")
	t.Setenv("HOME", dir+"/home")
	if _, err := New(Policy{Writable: []string{dir}}); err == nil || !strings.Contains(err.Error(), "would expose "+dir+"/home") {
		t.Errorf("New gave %v", err)
	}
}

func TestToolchainsWork(t *testing.T) {
	s := open(t, Policy{Writable: []string{folder(t)}})
	for program, script := range map[string]string{
		"git":     "git init -q && echo x >f && git add f && git -c user.name=a -c user.email=a@example.com commit -qm ok && git log --format=%s",
		"python3": "python3 -c 'import asyncio, subprocess, tempfile; tempfile.mkstemp(); asyncio.run(asyncio.sleep(0)); subprocess.run([\"echo\", \"ok\"])'",
		"go":      `go mod init m 2>/dev/null && printf 'package m\nimport "testing"\nfunc TestA(t *testing.T) { t.TempDir() }' >a_test.go && go test . | cut -c1-2`,
	} {
		t.Run(program, func(t *testing.T) {
			if _, err := exec.LookPath(program); err != nil || program == "go" && testing.Short() {
				t.Skip("not installed, or slow")
			}
			if out, err := run(t, s, "sh", "-c", script); err != nil || out != "ok\n" {
				t.Errorf("%v, %s", err, out)
			}
		})
	}
}

func TestCommandsDieWithAKilledWorker(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	self, _ := os.Executable()
	worker := exec.Command(self, "work")
	worker.Stdout = w
	if err := worker.Start(); err != nil {
		t.Fatal(err)
	}
	w.Close()
	_ = r.SetReadDeadline(time.Now().Add(30 * time.Second))
	line, _ := bufio.NewReader(r).ReadString('\n')
	_ = worker.Process.Kill()
	_ = worker.Wait()
	// The pipe ends only when the last process that holds it has.
	if _, err := io.ReadAll(r); line != "started\n" || err != nil {
		t.Errorf("the command printed %q, and then: %v", line, err)
	}
}
