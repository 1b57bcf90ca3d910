package trace

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/libs/fault"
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
	// lastLine is the last that was read ahead to its end. Doing so for each record on a line would take quadratic time.
	lastLine int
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

// next returns the next record, an *fault.Error for one that is damaged, or io.EOF.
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
		if rec.exists() {
			return rec, nil
		}
	}
}

// scan consumes one value. If that is an envelope, it stops inside its list and returns no value.
func (s *scanner) scan() (record, error) {
	// Most records are one line. Others, and those that are damaged, first have their end found by the slower decoder.
	const longLine = 4 << 20
	ahead := s.in.data
	if s.place == atTop && s.in.line != s.lastLine {
		ahead, s.lastLine = s.in.peekLine(longLine), s.in.line
	}
	v, ok := s.in.outliner.outline(ahead)
	if !ok || v.kind() != '{' || s.place == atTop && isEnvelope(func(name string) bool { return v.get(name).kind() == '[' }) {
		end, err := s.measure()
		if end == 0 || err != nil {
			return record{}, err
		}
		if v, ok = s.in.outliner.outline(s.in.data[:end]); !ok {
			return record{}, errNesting
		}
	}
	rec := record{value: v, line: s.in.line}
	s.in.consume(len(v.raw()))
	if s.place != atTop {
		s.items++
		rec.item = s.items
	}
	return rec, nil
}

// measure returns the length of the value ahead. If that turns out to be an envelope, it enters the list and returns 0.
func (s *scanner) measure() (int, error) {
	d := s.restart("")
	if s.place != atTop || d.PeekKind() != '{' {
		err := d.SkipValue()
		return int(d.InputOffset()), err
	}
	if _, err := d.ReadToken(); err != nil {
		return 0, err
	}
	for {
		token, err := d.ReadToken()
		if err != nil || token.Kind() == '}' {
			return int(d.InputOffset()), err
		}
		if name := token.String(); d.PeekKind() == '[' && isEnvelope(func(list string) bool { return list == name }) {
			_, err := d.ReadToken()
			s.in.consume(int(d.InputOffset()))
			s.place = inEnvelope
			return 0, err
		}
		if err := d.SkipValue(); err != nil {
			return 0, err
		}
	}
}

// isEnvelope reports whether an object has a list under a name that some format gives to its runs.
func isEnvelope(hasList func(name string) bool) bool {
	return slices.ContainsFunc(formats, func(f format) bool { return f.envelope != "" && hasList(f.envelope) })
}

// atMessages reports whether the list ahead is one run's messages, and so a single record.
func (s *scanner) atMessages() bool {
	d := s.restart("")
	if _, err := d.ReadToken(); err != nil {
		return false
	}
	first, err := d.ReadValue()
	return err == nil && isMessage(first)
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
	problem := &fault.Error{File: s.file, Line: s.in.line, Err: err}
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
	return &fault.Error{File: s.file, Line: s.in.line, Err: err}
}
