package trace

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// Decode yields the traces in one stream, which may be gzip. Like [Read], it
// yields each problem as an [*Error] and goes on. Problems and made-up ids use name.
func Decode(name string, r io.Reader) iter.Seq2[*contracts.Trace, error] {
	return func(yield func(*contracts.Trace, error) bool) {
		stem, _ := splitName(name)
		d := decoder{names: newNamer(stem), yield: func(r result) bool { return yield(r.trace, r.err) }}
		d.decode(name, r)
		d.finish(name)
	}
}

// A decoder turns the records of a file, and of the files that belong to it, into results.
type decoder struct {
	names *namer
	yield func(result) bool

	transcript transcript
	// recognised says that some record was of a known format. Until then problems
	// are held, so that a file of another kind is one problem and not one a line.
	recognised bool
	held       []error
	yielded    bool
	stopped    bool
}

func (d *decoder) decode(file string, r io.Reader) {
	text, err := openText(r)
	if err != nil {
		d.report(&Error{File: file, Line: 1, Err: err})
		return
	}
	s := scanner{file: file, in: newWindow(text)}
	if _, err := s.in.skipSpace(); errors.Is(err, io.EOF) && d.transcript == nil {
		d.report(&Error{File: file, Line: 1, Err: errEmpty})
	}
	for bad := 0; !d.stopped; {
		rec, err := s.next()
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil {
			if err = d.take(rec, file); err == nil {
				bad = 0
				continue
			}
		}
		d.report(err)
		if bad++; bad == maxBadRecords {
			d.report(&Error{File: file, Line: s.in.line, Err: errBadRecords})
			return
		}
	}
}

// take hands a record to its format.
func (d *decoder) take(rec record, file string) error {
	f := recognise(rec)
	if f == nil {
		if d.transcript != nil {
			return nil
		}
		return &Error{File: file, Line: rec.line, Err: unknownFormat()}
	}
	if f.open != nil && d.transcript == nil {
		d.transcript = f.open()
		d.held = slices.DeleteFunc(d.held, func(err error) bool { return errors.Is(err, errUnknownFormat) })
	}
	for _, err := range d.held {
		d.send(result{err: err})
	}
	d.recognised, d.held = true, nil

	var err error
	if f.open != nil {
		err = d.transcript.add(rec)
	} else {
		var t *contracts.Trace
		if t, err = f.convert(rec, d.names); err == nil {
			d.deliver(result{trace: t}, file, rec.line)
		}
	}
	if err != nil {
		return &Error{File: file, Line: rec.line, Err: fmt.Errorf("%s: %w", f.name, err)}
	}
	return nil
}

// finish yields what can be known only at the end of the input.
func (d *decoder) finish(file string) {
	if d.transcript != nil && !d.stopped {
		for _, use := range d.transcript.uses(d.names) {
			d.deliver(use, file, 1)
		}
	}
	if len(d.held) > 0 {
		// Damage says more than an unknown record does: it may be what hides the format.
		damage := slices.IndexFunc(d.held, func(err error) bool {
			return !errors.Is(err, errUnknownFormat) && !errors.Is(err, errBadRecords) && !errors.Is(err, errEmpty)
		})
		d.send(result{err: d.held[max(damage, 0)], foreign: damage < 0})
	}
	if !d.yielded {
		d.send(result{err: &Error{File: file, Line: 1, Err: errNoTraces}, foreign: true})
	}
}

// deliver is the one way out for a trace, so none escapes the limit or redaction.
func (d *decoder) deliver(r result, file string, line int) {
	if len(r.trace.Events) > maxEvents {
		d.send(result{err: &Error{File: file, Line: line, Err: errEvents}})
		return
	}
	r.trace.Format = contracts.TraceFormat
	Redact(r.trace)
	d.send(r)
}

func (d *decoder) report(err error) {
	if d.recognised {
		d.send(result{err: err})
	} else {
		d.held = append(d.held, err)
	}
}

func (d *decoder) send(r result) {
	d.yielded = true
	d.stopped = d.stopped || !d.yield(r)
}
