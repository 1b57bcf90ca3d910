package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/sandbox"
)

const (
	defaultTimeout = 2 * time.Minute
	maxTimeout     = 10 * time.Minute
	// lingering is how long what a shell left running may hold its output open.
	lingering = 250 * time.Millisecond
	// maxArgument is below the size that Linux allows one argument.
	maxArgument = 100 << 10
	// timedOut and signalled are the statuses of timeout(1) and of shells.
	timedOut, signalled = 124, 128
)

// ownKeys are the prefixes of the variables that no command gets, even without a sandbox.
var ownKeys = []string{"SKILLWRIGHT_", "OPENAI_API_KEY=", "ANTHROPIC_API_KEY=", "ANTHROPIC_AUTH_TOKEN="}

func (w *workspace) shell(ctx context.Context, args arguments) (operation.Result, error) {
	script, err := scriptOf(args)
	if err != nil {
		return failure(err), nil
	}
	limit := defaultTimeout
	if ms := args.get("timeout", "timeout_ms").Int(); ms > 0 {
		limit = time.Duration(min(ms, maxTimeout.Milliseconds())) * time.Millisecond
	}
	dir := from(w.dir, args.get("workdir").Str)
	if !exists(dir + "/.") {
		return failure(fmt.Errorf("%s is not a folder", dir)), nil
	}
	cmd, err := w.command(w.withSkillScripts(script), dir)
	if err != nil {
		return operation.Result{}, &NotSentError{err}
	}
	return run(ctx, cmd, limit)
}

// scriptOf returns a call's command, which is a script or a vector of arguments.
func scriptOf(args arguments) (string, error) {
	command := args.get("command", "cmd", "script")
	script := command.Str
	if command.IsArray() {
		var words []string
		for _, word := range command.Array() {
			words = append(words, quote(word.String()))
		}
		script = strings.Join(words, " ")
	}
	if strings.TrimSpace(script) == "" {
		return "", errors.New("command is required, and must be a string")
	}
	if strings.ContainsRune(script, 0) {
		return "", errors.New("a command cannot hold a NUL character")
	}
	return script, nil
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// command returns the shell that runs a script, confined if the workspace is.
func (w *workspace) command(script, dir string) (*exec.Cmd, error) {
	cmd := exec.Command("bash", "-c", script)
	if cmd.Err != nil {
		return nil, fmt.Errorf("the shell tool needs bash: %w", cmd.Err)
	}
	if len(script) > maxArgument {
		cmd.Args[2], cmd.Stdin = `eval "$(cat)"`, strings.NewReader(script)
	}
	cmd.Dir, cmd.Env = dir, []string{"PWD=" + dir, "GIT_TERMINAL_PROMPT=0"}
	if w.skill != "" {
		cmd.Env = append(cmd.Env, skillVariable+"="+w.skill)
	}
	if w.confined {
		return cmd, w.sandbox.Confine(cmd)
	}
	cmd.Env = append(slices.DeleteFunc(os.Environ(), isOwnKey), cmd.Env...)
	return cmd, nil
}

func isOwnKey(entry string) bool {
	return slices.ContainsFunc(ownKeys, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
}

// run runs a command and all that it starts, for a limited time.
func run(ctx context.Context, cmd *exec.Cmd, limit time.Duration) (operation.Result, error) {
	var out output
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &out, &out, lingering
	kill, err := sandbox.Start(cmd)
	if err != nil {
		return operation.Result{}, &NotSentError{err}
	}
	defer kill()
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	stop := context.AfterFunc(bounded, func() {
		kill()
		_ = cmd.Process.Kill() // The shell may have left its group, or be dead already.
	})
	err = cmd.Wait()
	killed := !stop()
	switch state := cmd.ProcessState; {
	case state == nil:
		return operation.Result{}, err
	case state.Success():
		// The guards of efsm-v1 machines compare with these words.
		return operation.Result{Text: cmp.Or(out.String(), "(no output)")}, nil
	case killed && ctx.Err() != nil:
		return operation.Result{}, fmt.Errorf("the command was stopped: %w", context.Cause(ctx))
	case killed:
		return exited(timedOut, fmt.Sprintf("Stopped after %s.\n%s", limit, &out)), nil
	default:
		return exited(exitCode(state), out.String()), nil
	}
}

// exited puts the code first, where no code that the output mentions can be taken for it.
func exited(code int, text string) operation.Result {
	return operation.Result{Text: fmt.Sprintf("Exit code %d\n%s", code, text), Failed: true}
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return signalled + int(status.Signal())
	}
	return state.ExitCode()
}
