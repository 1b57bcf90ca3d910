package skill

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/fault"
)

// A Report is what [Lint] has to say about one skill.
type Report struct {
	Path string `json:"path"`
	// Loaded is false if [Load] fails. The one finding then says why.
	Loaded      bool   `json:"loaded"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// Findings are in order of file and line. Each file is joined to Path, so a user can open it.
	Findings []contracts.Finding `json:"findings"`
	// Tokens is nil if the bundle could not be read.
	Tokens     *Tiers      `json:"tokens,omitzero"`
	References []Reference `json:"references,omitempty"`
}

// Lint checks the skill at path, which is as for [Load]. A finding is an error
// only if the skill is broken for its users; what merely limits the clients that
// it works in is a warning, and advice is a note. Lint is safe for concurrent use.
func Lint(path string) Report {
	s, err := Load(path)
	if err != nil {
		return Report{Path: path, Findings: []contracts.Finding{failure(path, err)}}
	}
	l := linter{Skill: s, findings: []contracts.Finding{}}
	report := Report{Path: path, Loaded: true, Name: s.Name, Description: s.Description}
	l.checkFile()
	l.checkFrontMatter()
	l.checkBody()
	list, err := s.files.list()
	if err == nil {
		report.References = l.checkReferences(list)
		report.Tokens, err = s.tiers(list)
	}
	if err != nil {
		l.findings = append(l.findings, failure(path, err))
	} else {
		l.checkSize(report.Tokens)
	}
	slices.SortStableFunc(l.findings, func(a, b contracts.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	report.Findings = l.findings
	return report
}

type linter struct {
	*Skill
	findings []contracts.Finding
}

// reportIn records a finding about a line of the bundle's file rel.
func (l *linter) reportIn(rel string, line int, c check, format string, args ...any) {
	l.findings = append(l.findings, c.finding(l.files.name(rel), line, fmt.Sprintf(format, args...)))
}

// report records a finding about a line of the entry.
func (l *linter) report(line int, c check, format string, args ...any) {
	l.reportIn(l.Entry, line, c, format, args...)
}

// failure turns an error of the reader into a finding, about path unless the error knows better.
func failure(path string, err error) contracts.Finding {
	c := unreadable
	switch {
	case errors.Is(err, ErrNoSkill), errors.Is(err, fs.ErrNotExist):
		c = noSkill
	case errors.Is(err, ErrNotText):
		c = notText
	case errors.Is(err, ErrLimit):
		c = overLimit
	}
	if e, ok := errors.AsType[*fault.Error](err); ok {
		return c.finding(e.File, max(e.Line, 1), e.Err.Error())
	}
	return c.finding(path, 1, err.Error())
}
