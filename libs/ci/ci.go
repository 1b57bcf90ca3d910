// Package ci writes what check and replay found in the formats that CI systems
// read: SARIF 2.1.0, for annotations on the source, and JUnit XML, for a list of tests.
//
// Both are views of one [Report], so they cannot disagree about what failed.
package ci

import (
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

const toolName = "skillwright"

// A Report is the outcome of one command.
type Report struct {
	// Suite names the command and, if it has one, its subject.
	Suite string
	Cases []Case
	// Problems are the inputs that could not be judged.
	Problems []error
}

// A Case is one skill, machine or run. It fails if one of its findings is an error.
type Case struct {
	Name     string
	Findings []Finding
}

// A Finding is a message about a line of a file.
type Finding struct {
	// Rule is the same in every run, so that a CI system can follow a finding from one commit to the next.
	// Title says it in words.
	Rule, Title string
	Severity    contracts.Severity
	// File is absolute, or relative to the working directory. Line counts from 1.
	File    string
	Line    int
	Message string
}

// firstError returns the finding that fails the case, or nil.
func (c *Case) firstError() *Finding {
	i := slices.IndexFunc(c.Findings, func(f Finding) bool { return f.Severity == contracts.SeverityError })
	if i < 0 {
		return nil
	}
	return &c.Findings[i]
}
