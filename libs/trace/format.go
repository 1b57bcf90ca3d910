package trace

import (
	"fmt"
	"strings"

	"github.com/skillwright/skillwright/contracts"
)

// formats are tried on each record in this order, so the more specific come first.
var formats = []format{nativeFormat, claudeFormat, tauFormat, tau2Format, chatFormat}

// A format is one way of recording runs. Exactly one of convert and open is set.
type format struct {
	name string
	// envelope names the member of a top-level object that lists the records, if the format has one.
	envelope   string
	recognises func(record) bool
	// convert is for a format in which a record is a whole run.
	convert func(record, *namer) (*contracts.Trace, error)
	// open is for a format in which a run spans many records.
	open func() transcript
}

// A transcript gathers the records of one session. A file that holds one may also
// hold records that no format recognises: clients add kinds of line all the time.
type transcript interface {
	add(record) error
	uses(*namer) []result
}

// A result is a trace or a problem.
type result struct {
	trace *contracts.Trace
	err   error
	// beginning identifies the first record of a transcript's trace, in whichever file it was copied to.
	beginning string
	// foreign says that the problem is all there is to the file: it is sound, but holds no traces.
	foreign bool
}

func recognise(rec record) *format {
	for i := range formats {
		if formats[i].recognises(rec) {
			return &formats[i]
		}
	}
	return nil
}

func unknownFormat() error {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return fmt.Errorf("%w; expected a trace of one of these: %s", errUnknownFormat, strings.Join(names, ", "))
}
