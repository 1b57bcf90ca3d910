package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-colorable"
	"github.com/spf13/cobra"
)

// working says what a command is doing, on the last line of the terminal, until it does something else or prints its result.
// It is cheap enough to be called for each trace. In a pipe, and under --json, it does nothing.
func working(cmd *cobra.Command, format string, args ...any) {
	if line, ok := cmd.ErrOrStderr().(*statusLine); ok {
		line.set(fmt.Sprintf(format, args...))
	}
}

// rest takes away what working has shown, before a result or a question.
func rest(cmd *cobra.Command) {
	if line, ok := cmd.ErrOrStderr().(*statusLine); ok {
		line.clear()
	}
}

// openStatusLine lets working be seen, if a person is looking.
func openStatusLine(cmd *cobra.Command) {
	if asJSON, _ := cmd.Flags().GetBool("json"); !asJSON && watched() && os.Getenv("TERM") != "dumb" {
		cmd.SetErr(&statusLine{terminal: colorable.NewColorableStderr()})
	}
}

// redraw is the time between two drawings of a status line. Work that takes less shows none.
const redraw = 200 * time.Millisecond

const (
	eraseLine = "\r\x1b[K"
	// A line that has wrapped could not be erased.
	wrapOff, wrapOn = "\x1b[?7l", "\x1b[?7h"
)

// A statusLine is a terminal whose last line tells what is going on, and for how long. What is written to it goes above that line.
type statusLine struct {
	terminal io.Writer

	mu    sync.Mutex
	text  string
	since time.Time
	// next is the coming drawing, or nil when there is nothing to show.
	next  *time.Timer
	drawn bool
}

func (s *statusLine) set(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.text = text; s.next == nil {
		s.since, s.next = time.Now(), time.AfterFunc(redraw, s.draw)
	}
}

func (s *statusLine) draw() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		return
	}
	text := strings.Join(strings.Fields(printable(s.text)), " ")
	fmt.Fprintf(s.terminal, "%s%s[%v] %s%s", eraseLine, wrapOff, time.Since(s.since).Truncate(time.Second), text, wrapOn)
	s.drawn = true
	s.next.Reset(redraw)
}

func (s *statusLine) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.erase(); s.next != nil {
		s.next.Stop()
		s.next = nil
	}
}

func (s *statusLine) Write(lines []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase()
	return s.terminal.Write(lines)
}

func (s *statusLine) erase() {
	if s.drawn {
		fmt.Fprint(s.terminal, eraseLine)
		s.drawn = false
	}
}
