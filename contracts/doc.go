// Package contracts holds what crosses a process boundary: the Go type and the
// JSON Schema of every message and file format, and the names of the subjects.
// It imports nothing else of Skillwright.
package contracts
