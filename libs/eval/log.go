package eval

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
)

// A Log is a file of results, one a line, which only grows. Of two results of one run, the later counts.
type Log struct {
	file    *os.File
	results map[place]*contracts.EvalResult
}

// OpenLog opens or creates a log. It passes over a line that a crash cut short.
func OpenLog(path string) (*Log, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	l := &Log{file, make(map[place]*contracts.EvalResult)}
	if err := l.read(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return l, nil
}

func (l *Log) read() error {
	data, err := io.ReadAll(l.file)
	if err != nil || len(data) == 0 {
		return err
	}
	if gjson.GetBytes(data, "format").Str != contracts.EvalResultFormat {
		return errors.New("it holds something other than results: name another file")
	}
	for line := range bytes.Lines(data) {
		if r, err := contracts.Decode[contracts.EvalResult](line, contracts.EvalResultFormat); err == nil {
			l.results[placeOf(r)] = r
		}
	}
	if !bytes.HasSuffix(data, []byte("\n")) {
		_, err = l.file.WriteString("\n")
	}
	return err
}

// Forget makes every run count as not yet made. The file keeps its lines.
func (l *Log) Forget() { clear(l.results) }

// Close closes the file.
func (l *Log) Close() error { return l.file.Close() }

// scored returns the result of a run, or nil if there is none or it is an error.
func (l *Log) scored(p place) *contracts.EvalResult {
	if r := l.results[p]; r != nil && r.Trace != nil {
		return r
	}
	return nil
}

func (l *Log) append(r *contracts.EvalResult) error {
	data, err := contracts.Marshal(r)
	if err != nil {
		return err
	}
	if _, err := l.file.Write(append(data, '\n')); err != nil {
		return err
	}
	l.results[placeOf(r)] = r
	return l.file.Sync()
}

func placeOf(r *contracts.EvalResult) place { return place{r.Key, r.Arm, r.Repeat} }
