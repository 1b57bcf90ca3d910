package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// A command is an agent's program, run once for each turn with everything but its model turned off.
type command struct {
	path string
	keys []string
}

func findCommand(name string, getenv func(string) string, keyVariables ...string) (command, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return command{}, fmt.Errorf("install the %s command and log in, or name another model: %w", name, err)
	}
	c := command{path: path}
	for _, variable := range keyVariables {
		c.keys = append(c.keys, getenv(variable))
	}
	return c, nil
}

// An invocation is what a command is given. Prompts stay out of args, which are small and which other users can read.
type invocation struct {
	args  []string
	stdin string
	// files are written to a private folder, in which the command starts.
	files map[string]string
}

// run runs the command, and has read make a reply of its standard output. The commands report failures there too, so
// read is heard whatever the exit status. It returns errNoResult if the output says nothing.
func (c command) run(ctx context.Context, in invocation, read func(stdout string) (*Reply, error)) (*Reply, error) {
	dir, err := os.MkdirTemp("", "skillwright-model-")
	if err != nil {
		return nil, errorf(Outage, "%v", err)
	}
	defer os.RemoveAll(dir)
	for name, text := range in.files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return nil, errorf(Outage, "%v", err)
		}
	}

	bounded, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var stdout, stderr cappedBuffer
	cmd := exec.CommandContext(bounded, c.path, in.args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(in.stdin), &stdout, &stderr
	// A launcher passes SIGTERM on to the real program, which SIGKILL would leave running.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 2 * time.Second
	exit := cmd.Run()

	name := filepath.Base(c.path)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case bounded.Err() != nil:
		return nil, errorf(Outage, "%s did not answer in %v", name, callTimeout)
	case stdout.full:
		return nil, errorf(Malformed, "%s printed more than %d MiB", name, maxResponseBytes>>20)
	}
	reply, err := read(stdout.text.String())
	if errors.Is(err, errNoResult) {
		err = commandFailure(0, fmt.Sprintf("%v: %s", cmp.Or(exit, err), stderr.text.String()))
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.Message = name + ": " + excerpt(failure.Message, c.keys...)
	}
	return reply, err
}

var errNoResult = errors.New("no result")

// commandFailure classifies what a command reported, with the HTTP status behind it if that is known.
func commandFailure(status int, message string) *Error {
	kind, known := kindInWords(message)
	switch {
	case known:
	case status != 0:
		kind = kindOfStatus(status)
	case mentions(message, "rate limit", "usage limit", "too many requests"):
		kind = RateLimited
	case mentions(message, "login", "log in", "logged in", "api key", "unauthorized", "invalid_request_error",
		"not supported", "unknown option", "unexpected argument"):
		kind = Refused
	default:
		kind = Outage
	}
	return &Error{Kind: kind, Status: status, Message: message}
}

// A cappedBuffer fails once it would hold more than a response may, which closes the pipe of a runaway command.
type cappedBuffer struct {
	text strings.Builder
	full bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > maxResponseBytes {
		b.full = true
		return 0, errors.New("too much output")
	}
	return b.text.Write(p)
}

// transcript writes a conversation as the one prompt that a command takes. It has no closing words, so that a longer
// conversation only appends.
func transcript(messages []Message) string {
	var b strings.Builder
	b.WriteString("Write the assistant's next turn in this conversation, without the tags.\n")
	for _, m := range messages {
		// Text, which may come from a tool, must not be able to end its turn and speak as the user.
		text := strings.ReplaceAll(m.Text, "</turn", `<\/turn`)
		fmt.Fprintf(&b, "\n<turn role=%q>\n%s\n</turn>\n", m.Role, text)
	}
	return b.String()
}
