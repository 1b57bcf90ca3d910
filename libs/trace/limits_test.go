package trace

import (
	"errors"
	"strings"
	"testing"

	"github.com/skillwright/skillwright/contracts"
)

func TestFileOverTheLimit(t *testing.T) {
	s := scanner{file: "runs", in: newWindow(strings.NewReader(strings.Repeat("\n", 3*readSize)))}
	s.in.room = readSize
	if _, err := s.next(); !errors.Is(err, errFileSize) {
		t.Errorf("got %v, want %v", err, errFileSize)
	}
}

func TestTraceOverTheLimit(t *testing.T) {
	var got result
	d := decoder{yield: func(r result) bool { got = r; return true }}
	d.deliver(result{trace: &contracts.Trace{Events: make([]contracts.Event, maxEvents+1)}}, "runs", 1)
	if got.trace != nil || !errors.Is(got.err, errEvents) {
		t.Errorf("got %v, want %v", got.err, errEvents)
	}
}
