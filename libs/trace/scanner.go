package trace

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A scanner cuts a stream of JSON into records. A record is a value at the top
// level, as in JSON Lines, or an element of a list of runs. Such a list is at
// the top level or directly inside an envelope, and is never held whole.
type scanner struct {
	file    string
	in      *window
	decoder jsontext.Decoder
	place   place
	items   int
	// lost says that damage was skipped, and the end of the list perhaps with it.
	lost bool
}

// A place says what is around the next record.
type place int

const (
	atTop place = iota
	inList
	inEnvelope
)

// next returns the next record, an *Error for one that is damaged, or io.EOF.
func (s *scanner) next() (record, error) {
	for {
		indent, err := s.in.skipSpace()
		if err != nil {
			return record{}, s.end(err)
		}
		var rec record
		switch c := s.in.data[0]; {
		case s.place != atTop && c == ',':
			s.in.consume(1)
		case s.place != atTop && c == ']':
			err = s.leaveList()
		case s.place == atTop && c == '[' && !s.atMessages():
			s.in.consume(1)
			s.place = inList
		case s.place == atTop && c != '[' && c != '{':
			err = errNotJSON
		default:
			rec, err = s.scan()
		}
		if err != nil {
			return record{}, s.skipDamage(err, indent)
		}
		if rec.data != nil {
			return rec, nil
		}
	}
}

// scan consumes one value. If that is an envelope, it stops inside its list and returns no data.
func (s *scanner) scan() (record, error) {
	d := s.restart("")
	rec := record{line: s.in.line}
	for {
		kind, tokens := d.StackIndex(min(d.StackDepth(), 1))
		atName := d.StackDepth() == 1 && kind == '{' && tokens%2 == 0
		token, err := d.ReadToken()
		switch {
		case err != nil:
			return record{}, err
		case d.StackDepth() > maxNesting:
			return record{}, errNesting
		case d.StackDepth() == 0:
			rec.data = s.in.data[:d.InputOffset()]
			s.in.consume(len(rec.data))
			if s.place != atTop {
				s.items++
				rec.item = s.items
			}
			return rec, nil
		case atName:
			rec.names = append(rec.names, token.String())
		case s.place == atTop && d.StackDepth() == 2 && token.Kind() == '[' && opensEnvelope(rec.names):
			s.in.consume(int(d.InputOffset()))
			s.place = inEnvelope
			return record{}, nil
		}
	}
}

// opensEnvelope reports whether the last of an object's names is that of a list of runs.
func opensEnvelope(names []string) bool {
	return len(names) > 0 && slices.ContainsFunc(formats, func(f format) bool {
		return f.envelope != "" && f.envelope == names[len(names)-1]
	})
}

// atMessages reports whether the list ahead is one run's messages, and so a single record.
func (s *scanner) atMessages() bool {
	d := s.restart("")
	if _, err := d.ReadToken(); err != nil {
		return false
	}
	first, err := d.ReadValue()
	return err == nil && isMessage(record{data: first})
}

// leaveList consumes the bracket that ends a list, and what is left of its envelope.
func (s *scanner) leaveList() error {
	s.in.consume(1)
	left := s.place
	s.place = atTop
	if left != inEnvelope {
		return nil
	}
	// The rest of an object parses once it has been given a beginning.
	const beginning = `{"":[]`
	d := s.restart(beginning)
	if d.SkipValue() != nil {
		return errors.New("the object around the list of runs is damaged or cut short")
	}
	s.in.consume(int(d.InputOffset()) - len(beginning))
	return nil
}

// restart returns a decoder of prefix and then the unconsumed input.
func (s *scanner) restart(prefix string) *jsontext.Decoder {
	s.decoder.Reset(io.MultiReader(strings.NewReader(prefix), &lookahead{window: s.in}), lenient)
	return &s.decoder
}

// skipDamage describes a record that failed to scan, and moves on to the next
// line that can start one: it opens a bracket and is indented no further.
func (s *scanner) skipDamage(err error, indent int) error {
	s.lost = true
	if s.in.err != nil && !errors.Is(s.in.err, io.EOF) && errors.Is(err, s.in.err) {
		s.in.consume(len(s.in.data))
		return s.end(s.in.err)
	}
	problem := &Error{File: s.file, Line: s.in.line, Err: err}
	if errors.Is(err, errRecordSize) {
		problem.Err = errRecordSize
	} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset := min(int(syntax.ByteOffset), len(s.in.data))
		problem.Line, problem.Err = s.in.lineAt(offset), fmt.Errorf("invalid JSON: %w", syntax.Err)
		if errors.Is(err, io.ErrUnexpectedEOF) || offset == len(s.in.data) || s.in.data[offset] == '\n' || s.in.data[offset] == '\r' {
			problem.Err = errCutShort
		}
	}
	for {
		last := s.in.line
		s.in.skipLine()
		n, err := s.in.skipSpace()
		if err == nil && (n > indent || s.in.data[0] != '{' && s.in.data[0] != '[') {
			continue
		}
		if problem.Line > last {
			// The decoder ran on into the records that follow.
			problem.Line, problem.Err = last, errCutShort
		}
		return problem
	}
}

// end returns, once, what is wrong with the way the input ended, and from then on io.EOF.
func (s *scanner) end(err error) error {
	if errors.Is(err, io.EOF) {
		if s.place == atTop || s.lost {
			return io.EOF
		}
		err = errOpenList
	}
	s.place, s.in.err = atTop, io.EOF
	return &Error{File: s.file, Line: s.in.line, Err: err}
}
