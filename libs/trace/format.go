package trace

import (
	"fmt"
	"strings"

	"github.com/skillwright/skillwright/contracts"
)

// formats are tried on each record in this order, so the more specific come first.
var formats = []format{
	nativeFormat, claudeFormat, codexFormat, geminiFormat, openCodeFormat, atifFormat, otelFormat,
	tauFormat, tau2Format, anthropicFormat, chatFormat, hexisFormat,
}

// A format is one way of recording runs. Exactly one of convert and open is set.
type format struct {
	name string
	// envelope names the member of a top-level object that lists the records, if the format has one.
	envelope   string
	recognises func(record) bool
	// convert is for a format in which a record is one trace.
	convert func(record, *namer) (*contracts.Trace, error)
	// open is for a format in which a session spans many records, or may use several skills.
	open func() transcript
	// continues recognises the records that are of the format only within one of its transcripts.
	continues func(record) bool
	// ancestry returns the names under which a session's first record is also known in the copies of that session.
	ancestry func(record) []string
}

// A transcript gathers records into sessions. A file that holds one may also
// hold records that no format recognises: clients add kinds of line all the time.
type transcript interface {
	add(record) error
	// take hands over, and forgets, what later records are unlikely to change. At the end of the input it hands over the rest.
	take(end bool) []session
}

// A result is a trace or a problem.
type result struct {
	trace *contracts.Trace
	err   error
	// origin identifies the record that a trace begins in, in whichever file it was copied to.
	origin string
	// foreign says that the problem is all there is to the file: it is sound, but holds no traces.
	foreign bool
	// live says that the problem is only that the last record is not yet complete.
	live bool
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
