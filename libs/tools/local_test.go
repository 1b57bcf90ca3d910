//go:build unix

package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/libs/sandbox"
)

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := sandbox.Resolve(t.TempDir())
	for name, text := range files {
		path := filepath.Join(dir, name)
		must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)))
	}
	return dir
}

func openSandboxed(t *testing.T, c Config) *Box {
	t.Helper()
	if err := sandbox.Available(); err != nil {
		t.Skip(err)
	}
	c.Sandbox = true
	return open(t, c)
}

func TestShell(t *testing.T) {
	converse(t, openSandboxed(t, Config{Workdir: folder(t, map[string]string{"sub/f": "in sub"})}), []exchange{
		{"shell", `{"command": "echo out; echo err >&2"}`, "out\nerr\n"},
		{"Bash", `{"command": "true", "description": "nothing"}`, "(no output)"},
		{"bash", `{"command": "echo exit code 9; exit 3"}`, "failed: Exit code 3\nexit code 9\n"},
		{"shell", `{"command": "kill -9 $$"}`, "failed: Exit code 137\n"},
		{"shell", `{"command": ["printf", "%s", "it's $HOME"]}`, "it's $HOME"},
		{"exec_command", `{"cmd": "cat f", "workdir": "sub"}`, "in sub"},
		{"shell", `{"cmd": "printf first", "command": "printf second"}`, "first"},
		{"shell", `{"command": "sleep 60", "timeout": 50}`, "failed: Exit code 124\nStopped after 50ms.\n"},
		{"shell", `{"command": "seq 500000"}`, "1\n2\n…bytes left out)…499999\n500000\n"},
		{"shell", `{"command": "printf '\\377'"}`, "\uFFFD"},
		{"shell", `{"command": "a=` + strings.Repeat("x", 200_000) + `; printf ${#a}"}`, "200000"},
		{"shell", `{"command": "true", "workdir": "sub/f"}`, "failed: …is not a folder"},
		{"shell", `{"command": 1}`, "failed: Error: command is required…"},
		{"shell", `{"command": "true", "command": "false"}`, "failed: Error: the arguments must be one JSON object"},
		{"shell", `[]`, "failed: Error: the arguments must be one JSON object"},
	})
}

func TestOwnKeysAreKeptBackWithoutASandbox(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "ours")
	t.Setenv("DEPLOY_TOKEN", "theirs")
	converse(t, open(t, Config{Workdir: t.TempDir()}), []exchange{{"shell", `{"command": "printf %s $OPENAI_API_KEY $DEPLOY_TOKEN"}`, "theirs"}})
}

func TestWhatACallStartsEndsWithIt(t *testing.T) {
	for name, rest := range map[string]string{"exit": "true", "cancel": "wait"} {
		t.Run(name, func(t *testing.T) {
			dir := folder(t, nil)
			must(t, syscall.Mkfifo(dir+"/pipe", 0o600))
			b := openSandboxed(t, Config{Workdir: dir})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			outcome := make(chan error)
			go func() {
				_, err := b.Call(ctx, "shell", jsontext.Value(`{"command": "exec 3>pipe; (sleep 20; echo alive >&3) & echo >&3; `+rest+`"}`))
				outcome <- err
			}()
			pipe, err := os.Open(dir + "/pipe")
			must(t, err)
			defer pipe.Close()
			_, err = pipe.Read(make([]byte, 1))
			must(t, err)
			if name == "cancel" {
				cancel()
			}
			if err := <-outcome; errors.Is(err, context.Canceled) != (name == "cancel") || isNotSent(err) {
				t.Errorf("Call gave %v", err)
			}
			if late, err := io.ReadAll(pipe); len(late) > 0 || err != nil {
				t.Errorf("a process outlived the call: %q, %v", late, err)
			}
		})
	}
}

func TestFileTools(t *testing.T) {
	dir := folder(t, map[string]string{"a.go": "one\ntwo\ntwo\n", "sub/b.go": "Two", "sub/c.txt": "two", "bin": "two\x00", ".git/d.go": "two"})
	must(t, syscall.Mkfifo(dir+"/pipe", 0o600))
	converse(t, openSandboxed(t, Config{Workdir: dir}), []exchange{
		{"read", `{"filePath": "a.go"}`, "<path>a.go</path>\n<type>file</type>\n<content>\n1: one\n2: two\n3: two\n\n(End of file - total 3 lines)\n</content>"},
		{"Read", `{"file_path": "` + dir + `/a.go", "offset": 2, "limit": 1}`, "…<content>\n2: two\n\n(Showing lines 2-2 of 3. Use offset=3 to continue.)…"},
		{"read", `{"path": "a.go", "offset": 9}`, "failed: …past the end…"},
		{"read", `{"path": "missing"}`, "failed: Error: that path does not exist. The work folder has: …"},
		{"read", `{"path": "bin"}`, "failed: …binary file"},
		{"read", `{"path": "pipe"}`, "failed: …not a regular file"},
		{"list", `{"path": "pipe"}`, "failed: …not a folder"},
		{"LS", `{"ignore": ["*.go", "p*"]}`, ".git/\nbin\nsub/"},
		{"Glob", `{"pattern": "**/*.go"}`, "a.go\nsub/b.go"},
		{"glob", `{"pattern": "*.go"}`, "a.go"},
		{"glob", `{"pattern": "` + dir + `/sub/*.{txt,md}"}`, "sub/c.txt"},
		{"glob", `{"pattern": "*.go", "path": "sub"}`, "sub/b.go"},
		{"glob", `{"pattern": "["}`, "failed: …not a valid pattern"},
		{"grep", `{"pattern": "^two$"}`, "a.go:2: two\na.go:3: two\nsub/c.txt:1: two"},
		{"Grep", `{"pattern": "two", "-i": true, "glob": "*.go", "output_mode": "count"}`, "a.go:2\nsub/b.go:1"},
		{"grep", `{"pattern": "two", "path": "a.go", "output_mode": "files_with_matches"}`, "a.go"},
		{"grep", `{"pattern": "three", "include": "*.go"}`, "No matches found"},
		{"edit", `{"filePath": "a.go", "oldString": "two", "newString": "2"}`, "failed: …occurs 2 times…"},
		{"write", `{"file_path": "log", "content": "one"}`, "Wrote…"},
		{"edit", `{"file_path": "log", "old_string": "", "new_string": "two"}`, "Wrote…"},
		{"edit", `{"file_path": "fresh", "old_string": "a", "new_string": "b"}`, "failed: Error: that path does not exist…"},
		{"edit", `{"file_path": "fresh", "old_string": "", "new_string": "one"}`, "Wrote 3 bytes…"},
		{"glob", `{"path": ".", "pattern": "nope/*.go"}`, "failed: Error: that path does not exist…"},
		{"shell", `{"command": "cat log"}`, "one\ntwo"},
		{"MultiEdit", `{"file_path": "a.go", "edits": [{"old_string": "one", "new_string": "1"}, {"old_string": "six", "new_string": "6"}]}`, "failed: …not in the file"},
		{"Edit", `{"file_path": "a.go", "old_string": "two", "new_string": "2", "replace_all": true}`, "Wrote…"},
		{"Write", `{"file_path": "new/dir/f", "content": "made"}`, "Wrote 4 bytes to new/dir/f"},
		{"write", `{"file_path": "a.go"}`, "failed: …content is required…"},
		{"shell", `{"command": "cat a.go new/dir/f"}`, "one\n2\n2\nmade"},
	})
}

func TestFileToolsStayInBounds(t *testing.T) {
	outside, docs := folder(t, map[string]string{"key": "secret"}), folder(t, map[string]string{"page": "text"})
	dir := folder(t, map[string]string{"own": "mine"})
	for name, target := range map[string]string{"file": outside + "/key", "dir": outside, "dangling": outside + "/new", "doc": docs + "/page", "inner": dir + "/own"} {
		must(t, os.Symlink(target, filepath.Join(dir, name)))
	}
	const refused = "failed: …outside the work folder…"
	converse(t, openSandboxed(t, Config{Workdir: dir, Readable: []string{docs}}), []exchange{
		{"read", `{"path": "inner"}`, "…1: mine…"},
		{"read", `{"path": "doc"}`, "…1: text…"},
		{"read", `{"path": "` + outside + `/key"}`, refused},
		{"read", `{"path": "../` + filepath.Base(outside) + `/key"}`, refused},
		{"read", `{"path": "file"}`, refused},
		{"list", `{"path": "dir"}`, refused},
		{"glob", `{"pattern": "../*/key"}`, refused},
		{"glob", `{"pattern": "**/key"}`, "No files found"},
		{"grep", `{"pattern": "secret"}`, "No matches found"},
		{"write", `{"path": "dir/new", "content": ""}`, refused},
		{"write", `{"path": "dangling", "content": ""}`, "failed: …escapes…"},
		{"edit", `{"path": "doc", "old_string": "text", "new_string": ""}`, refused},
	})
	if entries, _ := os.ReadDir(outside); len(entries) != 1 {
		t.Errorf("the outside folder now holds %v", entries)
	}
}

func TestSkillScripts(t *testing.T) {
	skill := folder(t, map[string]string{"scripts/x.sh": "#!/bin/sh\nprintf 'skill %s;' \"$1\"", "scripts/own.sh": "printf skill", "notes.md": "note"})
	converse(t, openSandboxed(t, Config{Workdir: folder(t, map[string]string{"scripts/own.sh": "printf work"}), SkillDir: skill}), []exchange{
		{"shell", `{"command": "scripts/x.sh a && sh -e \"./scripts/x.sh\" notes.md"}`, "skill a;skill notes.md;"},
		{"shell", `{"command": "sh ${CLAUDE_SKILL_DIR}/scripts/x.sh $(cat notes.md)"}`, "skill note;"},
		{"shell", `{"command": "sh scripts/own.sh; echo ' ' scripts/x.sh"}`, "work  scripts/x.sh\n"},
		{"read", `{"path": "notes.md"}`, "…1: note…"},
		{"read", `{"path": "${CLAUDE_SKILL_DIR}/scripts/own.sh"}`, "…1: printf skill…"},
		{"write", `{"path": "${CLAUDE_SKILL_DIR}/notes.md", "content": ""}`, "failed: …cannot be written; give a path relative to the work folder"},
		{"shell", `{"command": "ls -R"}`, "…scripts:\nown.sh\n"},
	})
}

func TestConcurrentEditsAreAllKept(t *testing.T) {
	b := open(t, Config{Workdir: folder(t, map[string]string{"f": "end"})})
	t.Run("edit", func(t *testing.T) {
		for i := range 8 {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				t.Parallel()
				converse(t, b, []exchange{{"edit", `{"path": "f", "old_string": "end", "new_string": "+end"}`, "Wrote…"}})
			})
		}
	})
	converse(t, b, []exchange{{"read", `{"path": "f"}`, "…1: ++++++++end\n…"}})
}

func TestARefusalNamesTheWayOut(t *testing.T) {
	dir := folder(t, nil)
	t.Setenv("SKILLWRIGHT_HOME", dir+"/state")
	_, err := open(t, Config{Workdir: dir, Sandbox: true}).Call(t.Context(), "list", nil)
	if !isNotSent(err) || !strings.Contains(err.Error(), "--no-sandbox") {
		t.Errorf("Call gave %v", err)
	}
}
