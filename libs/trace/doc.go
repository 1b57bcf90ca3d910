// Package trace reads recorded agent runs, in whichever format their tools
// wrote them, as [contracts.Trace] values with their secrets redacted.
//
// A file goes through stages, each of which streams. It is decompressed and
// decoded to UTF-8 (text.go). The scanner cuts the text into records, which are
// JSON values, and finds its way back to the next one after damage (scanner.go).
// Each record is then handed to the importer of the first format that recognises
// it (decode.go). An importer either converts the record to a trace, or gathers
// records into sessions (draft.go), which are cut into one trace for each use of
// a skill (cut.go). A format is one entry in the table in format.go.
//
// Whatever the format, a trace's events are in the order in which they began,
// a tool event holds its call's result, and its Args are a compact JSON object
// without duplicate names. What a benchmark expected the agent to do is never read.
package trace
