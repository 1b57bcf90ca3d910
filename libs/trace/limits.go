package trace

import "fmt"

// The limits on input. They are far above any real run, and keep a damaged or
// hostile file from exhausting memory or time.
const (
	maxFileSize   = 4 << 30   // bytes in one file, decompressed
	maxRecordSize = 128 << 20 // bytes in one run, or in one line of a transcript
	maxNesting    = 1000      // levels of JSON in one record
	maxEvents     = 1_000_000 // events in one trace
	maxBadRecords = 1000      // unreadable records in a row, after which a file is given up
)

var (
	errFileSize   = fmt.Errorf("the file is over the limit of %d GiB, decompressed; split it", maxFileSize>>30)
	errRecordSize = fmt.Errorf("the record is over the limit of %d MiB", maxRecordSize>>20)
	errNesting    = fmt.Errorf("the record is nested deeper than the limit of %d levels", maxNesting)
	errEvents     = fmt.Errorf("the trace is over the limit of %d events", maxEvents)
	errBadRecords = fmt.Errorf("the limit of %d unreadable records in a row is reached; the rest of the file is not read", maxBadRecords)
)
