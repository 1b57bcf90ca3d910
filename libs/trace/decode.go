package trace

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/sourcegraph/conc"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/fault"
)

// partSize is how many bytes of a transcript are read before it is asked to hand over
// what is settled. It bounds memory, and so also how far back a rewind can reach.
const partSize = 8 << 20

// Decode yields the traces in one stream, which may be gzip. Like [Read], it
// yields each problem as an [*fault.Error] and goes on. Problems and made-up ids use name.
func Decode(name string, r io.Reader) iter.Seq2[*contracts.Trace, error] {
	return func(yield func(*contracts.Trace, error) bool) {
		stem, _ := splitName(name)
		d := decoder{file: name, names: newNamer(stem), yield: func(r result) bool { return yield(r.trace, r.err) }}
		d.decode(name, r)
		d.finish()
	}
}

// A decoder turns the records of a file, and of the files that belong to it, into results.
type decoder struct {
	file  string
	names *namer
	yield func(result) bool
	// onlyUses says that traces of no skill are not wanted, and so need not be held.
	onlyUses bool

	// transcript is of format, and has been given pending bytes since it last handed anything over.
	transcript transcript
	format     *format
	pending    int
	// cutter is that of a session which is not yet complete. It, uses and names belong to cutting while that runs.
	cutter  *cutter
	uses    []*use
	cutting conc.WaitGroup

	// recognised says that some record was of a known format. Until then problems
	// are held, so that a file of another kind is one problem and not one a line.
	recognised bool
	held       []result
	yielded    bool
	stopped    bool
}

func (d *decoder) decode(file string, r io.Reader) {
	text, err := openText(r)
	if err != nil {
		d.report(result{err: &fault.Error{File: file, Line: 1, Err: err}})
		return
	}
	s := scanner{file: file, in: newWindow(text)}
	defer s.in.release()
	if _, err := s.in.skipSpace(); errors.Is(err, io.EOF) && file == d.file && d.transcript == nil {
		d.report(result{err: &fault.Error{File: file, Line: 1, Err: errEmpty}})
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
		d.report(result{err: err, live: errors.Is(err, errCutShort) && len(s.in.data) == 0})
		if bad++; bad == maxBadRecords {
			d.report(result{err: &fault.Error{File: file, Line: s.in.line, Err: errBadRecords}})
			return
		}
	}
}

// take hands a record to its format.
func (d *decoder) take(rec record, file string) error {
	f := d.format
	if f == nil || f.continues == nil || !f.continues(rec) {
		f = recognise(rec)
	}
	if f == nil {
		if d.transcript != nil {
			return nil
		}
		return &fault.Error{File: file, Line: rec.line, Err: unknownFormat()}
	}
	if f.open != nil && f != d.format {
		d.flush(true)
		d.transcript, d.format = f.open(), f
		d.held = slices.DeleteFunc(d.held, func(r result) bool { return errors.Is(r.err, errUnknownFormat) })
	}
	for _, r := range d.held {
		d.send(r)
	}
	d.recognised, d.held = true, nil

	var err error
	if f.open != nil {
		err = d.gather(rec)
	} else {
		err = d.convert(f, rec, file)
	}
	if err != nil {
		return &fault.Error{File: file, Line: rec.line, Err: fmt.Errorf("%s: %w", f.name, err)}
	}
	return nil
}

func (d *decoder) convert(f *format, rec record, file string) error {
	d.collect()
	t, err := f.convert(rec, d.names)
	if err != nil {
		return err
	}
	Redact(t)
	d.deliver(result{trace: t}, file, rec.line)
	return nil
}

func (d *decoder) gather(rec record) error {
	if d.pending += len(rec.raw()); d.pending > partSize {
		d.flush(false)
	}
	return d.transcript.add(rec)
}

// flush has what the transcript hands over cut into traces. That takes about as long as
// reading it did, so the two overlap: the traces are yielded by the next flush, or at the end.
func (d *decoder) flush(end bool) {
	var sessions []session
	if d.pending = 0; d.transcript != nil && !d.stopped {
		sessions = d.transcript.take(end)
	}
	d.collect()
	if !end {
		d.cutting.Go(func() { d.cut(sessions) })
		return
	}
	d.cut(sessions)
	d.collect()
}

func (d *decoder) cut(sessions []session) {
	for _, s := range sessions {
		if d.cutter == nil {
			d.cutter = newCutter(d.names, d.onlyUses)
		}
		if d.uses = append(d.uses, d.cutter.cut(s)...); !s.partial {
			d.cutter = nil
		}
	}
}

// collect waits for the cutting that is under way, and yields its traces.
func (d *decoder) collect() {
	d.cutting.Wait()
	for _, u := range d.uses {
		d.deliver(u.result, d.file, 1)
	}
	d.uses = nil
}

// finish yields what can be known only at the end of the input.
func (d *decoder) finish() {
	d.flush(true)
	if len(d.held) > 0 {
		// Damage says more than an unknown record does: it may be what hides the format.
		damage := slices.IndexFunc(d.held, func(r result) bool {
			return !errors.Is(r.err, errUnknownFormat) && !errors.Is(r.err, errBadRecords) && !errors.Is(r.err, errEmpty)
		})
		problem := d.held[max(damage, 0)]
		problem.foreign = damage < 0
		d.send(problem)
	}
	if !d.yielded {
		d.send(result{err: &fault.Error{File: d.file, Line: 1, Err: errNoTraces}, foreign: true})
	}
}

// deliver is the one way out for a trace, so none escapes the limit. The trace has been redacted.
func (d *decoder) deliver(r result, file string, line int) {
	if len(r.trace.Events) > maxEvents {
		d.send(result{err: &fault.Error{File: file, Line: line, Err: errEvents}})
		return
	}
	r.trace.Format = contracts.TraceFormat
	d.send(r)
}

func (d *decoder) report(problem result) {
	if d.recognised {
		d.send(problem)
	} else {
		d.held = append(d.held, problem)
	}
}

func (d *decoder) send(r result) {
	d.yielded = true
	d.stopped = d.stopped || !d.yield(r)
}
