package main

import (
	"fmt"
	"path/filepath"
	"unicode/utf8"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/client"
)

// A buildAccount is what the build command reports. All but Stored is about the folder.
type buildAccount struct {
	Name        string `json:"name"`
	States      int    `json:"states"`
	Rules       int    `json:"rules"`
	StatedRules int    `json:"stated_rules"`
	MinedRules  int    `json:"mined_rules"`
	Traces      struct {
		Read int `json:"read"`
		// The other counts are of distinct traces.
		Distinct   int `json:"distinct"`
		Good       int `json:"good"`
		Conforming int `json:"conforming"`
		Fitting    int `json:"fitting"`
		// Contrary counts those that succeeded although they break a stated rule.
		Contrary int `json:"contrary"`
	} `json:"traces"`
	Operations      []contracts.Operation `json:"operations"`
	programsAccount `json:",inline"`
	Findings        []contracts.Finding `json:"findings"`
	Uncovered       int                 `json:"uncovered_clauses"`
	Report          string              `json:"report"`
	Stored          *client.Result      `json:"stored"`
	Model           *assistAccount      `json:"model,omitzero"`
}

func newBuildAccount(dir string, c *build.Contents, traces *gathered, stored *client.Result) *buildAccount {
	a := &buildAccount{
		Name:       c.Machine.Name,
		States:     len(c.Machine.States),
		Rules:      len(c.Machine.Rules),
		Operations: c.Machine.Operations,
		Findings:   c.Review.Check.Findings,
		Uncovered:  len(c.Review.Check.Uncovered),
		Report:     filepath.Join(dir, build.ReportFile),
		Stored:     stored,
	}
	for _, r := range c.Machine.Rules {
		a.StatedRules += one(r.Origin == contracts.OriginStated)
	}
	a.MinedRules, a.programsAccount = a.Rules-a.StatedRules, newProgramsAccount(c.Machine)
	a.Traces.Read, a.Traces.Distinct = traces.read, traces.set.Len()
	runs := &c.Review.Synopsis
	a.Traces.Good, a.Traces.Conforming, a.Traces.Fitting, a.Traces.Contrary = runs.Good, runs.Conforming, runs.Fitting, runs.Contrary
	return a
}

func one(counts bool) int {
	if counts {
		return 1
	}
	return 0
}

func (a *buildAccount) print(p printer) {
	p.linef("%s: %s, %s (%d stated, %d mined)", a.Name, count(a.States, "state"), count(a.Rules, "rule"), a.StatedRules, a.MinedRules)
	if t := a.Traces; t.Read > 0 {
		repeats := ""
		if t.Distinct < t.Read {
			repeats = fmt.Sprintf(", %d distinct", t.Distinct)
		}
		p.linef("%s read%s: %d good, %d conforming, %d fitting the graph", count(t.Read, "trace"), repeats, t.Good, t.Conforming, t.Fitting)
	}
	if n := a.Traces.Contrary; n > 0 {
		p.linef("nothing was learned from %s with a stated rule broken; if a rule misreads the text, turn it off in %s", count(n, "successful run"), contracts.ConfigFile)
	}

	width := 0
	for _, op := range a.Operations {
		width = max(width, utf8.RuneCountInString(op.Name))
	}
	for _, op := range a.Operations {
		p.linef("  %-*s  %-7s  %s", width, op.Name, op.Effect, op.Reason)
	}
	a.programsAccount.print(p)

	for _, f := range a.Findings {
		if f.Severity != contracts.SeverityNote {
			p.linef("%s: %s [%s]", f.Severity, f.Message, f.Code)
		}
	}
	if a.Uncovered > 0 {
		p.linef("nothing covers %s; the report lists which", count(a.Uncovered, "clause"))
	}
	if a.Model != nil {
		a.Model.print(p)
	}
	if a.Stored.Archived > a.Traces.Distinct {
		p.linef("the stored version also counts %s from the archive", count(a.Stored.Archived-a.Traces.Distinct, "other trace"))
	}
	printOutcome(p, a.Stored)
	p.linef("report: %s", a.Report)
}
