// Package compile turns a skill and the summary of its good runs into a machine, with no model.
//
// The text gives the steps and the stated rules (package procedure). The runs
// give further operations, data flow and the mined rules (package mine). This
// package lays both out as a graph that keeps the rules by construction: each
// call is preceded by the look-ups, guards and questions that its rules ask for.
//
// A machine is a function of the source and the summary alone. It is made
// afresh each time, so it can shrink as well as grow, and all the calls of one
// operation at one stage share one state.
package compile

import (
	"errors"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guardrail"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/mine"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/passage"
	"github.com/skillwright/skillwright/libs/procedure"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/skill"
	"github.com/skillwright/skillwright/libs/trace"
)

// A Summary is what the compiler keeps of some runs. It is valid for the source that it was made with.
type Summary = mine.Summary

// Version changes with each release that reads a text or summarises a run differently.
// Stored summaries are then made again, and the next build counts as the author's own change.
const Version = 4

// NewSummary returns the summary of no runs.
func NewSummary() *Summary { return mine.NewSummary() }

// A Draft is a skill whose text has been read. It is safe for concurrent use.
type Draft struct {
	skill     *skill.Skill
	folder    string
	config    contracts.Config
	catalog   *operation.Catalog
	procedure *procedure.Procedure
	topics    func() *procedure.Topics
	setting   mine.Setting
	// wording holds the amendments that apply once the graph is laid out.
	wording []contracts.Amendment
	// written holds the sources that a model wrote, by the name of their contract.
	written    map[string]string
	bank       Bank
	guardrails []contracts.Guardrail
	// outdated returns a test of whether the text on an operation has changed since a run. Either may be nil.
	outdated func(*contracts.Trace) func(op string) bool
	// judge is the machine of the text alone, which tells good runs from those that break a stated rule.
	judge *machine.Machine
}

// NewDraft reads a source. Its errors are faults in the author's files.
func NewDraft(source *contracts.Source) (*Draft, error) {
	// Every version is compressed, so a source that the compressor would refuse must not become one.
	if _, err := passage.PolicyOf(source.Bundle); err != nil {
		return nil, err
	}
	s, err := skill.Open(source.Bundle)
	if err != nil {
		return nil, err
	}
	d, err := read(s, source.Tools, source.Amendments...)
	if err != nil {
		return nil, err
	}
	d.folder = source.Bundle.Folder
	spec, err := d.Machine(NewSummary())
	if err != nil {
		return nil, err
	}
	d.judge, err = machine.New(spec)
	return d, err
}

// Text compiles a skill from its text and some tools alone.
func Text(s *skill.Skill, tools []contracts.Tool) (*contracts.Machine, error) {
	d, err := read(s, tools)
	if err != nil {
		return nil, err
	}
	d.folder = filepath.Base(s.Dir)
	return d.Machine(NewSummary())
}

// CheckConfig returns what is wrong with a skill's skillwright.yaml or its guardrails, as a *fault.Error, or nil.
func CheckConfig(s *skill.Skill) error {
	if _, err := s.ReadFile(contracts.ConfigFile); errors.Is(err, fs.ErrNotExist) {
		_, err := readGuardrails(s, contracts.ConfigGuardrails{}, configLines{})
		return err
	}
	d, err := read(s, nil)
	if err != nil || reflect.ValueOf(d.config.Zip).IsZero() {
		return err
	}
	bundle, err := s.Pack()
	if err == nil {
		_, err = passage.PolicyOf(bundle)
	}
	return err
}

func read(s *skill.Skill, tools []contracts.Tool, amendments ...contracts.Amendment) (*Draft, error) {
	config, lines, err := readConfig(s)
	if err != nil {
		return nil, err
	}
	d := &Draft{skill: s, config: config, catalog: operation.NewCatalog(tools, config.Tools)}
	d.procedure = procedure.Read(s, d.catalog)
	d.topics = sync.OnceValue(d.procedure.Topics)
	if err := d.applyConfig(lines); err != nil {
		return nil, err
	}
	if d.guardrails, err = readGuardrails(s, config.Guardrails, lines); err != nil {
		return nil, err
	}
	d.amend(amendments)
	d.setting, err = d.newSetting(tools)
	return d, err
}

func (d *Draft) newSetting(tools []contracts.Tool) (mine.Setting, error) {
	setting := mine.Setting{
		Catalog:   d.catalog,
		Constants: map[string]bool{},
		Named: func(op string) bool {
			_, named := d.procedure.Commands[op]
			return named
		},
		Clause: func(op string, words ...string) string { return d.topics().Clause(op, words...) },
	}
	var texts []string
	for c := range d.skill.Clauses() {
		texts = append(texts, c.Text)
		for _, code := range c.Code {
			setting.Constants[code] = true
		}
	}
	for _, t := range tools {
		texts = append(texts, t.Name, t.Description)
	}
	phrase := func(text string) string { return " " + strings.Join(operation.Words(text), " ") + " " }
	all := sync.OnceValue(func() string { return phrase(strings.Join(texts, " ")) })
	setting.Mentions = func(text string) bool { return text == "" || strings.Contains(all(), phrase(text)) }
	for _, a := range d.procedure.Required() {
		matcher, err := operation.NewMatcher(a.Needs)
		if err != nil {
			return setting, err
		}
		setting.Required = append(setting.Required, matcher)
	}
	return setting, nil
}

// Concerns reports whether a trace can be a run of this skill.
func (d *Draft) Concerns(t *contracts.Trace) bool { return d.judge.Concerns(t) }

// Summarize adds a trace to a summary, if it is a good run of this skill.
func (d *Draft) Summarize(t *contracts.Trace, into *Summary) { d.summarize(t, t, into) }

// Borrow is Summarize for a run of another skill, which is judged as if it had been this one's.
func (d *Draft) Borrow(lent *contracts.Trace, into *Summary) {
	t := *lent
	t.Skill = ""
	d.summarize(&t, lent, into)
}

func (d *Draft) summarize(t, recorded *contracts.Trace, into *Summary) {
	if t.Outcome == contracts.OutcomeFailure || !d.Concerns(t) {
		return
	}
	if verdict := replay.Trace(d.judge, t); !verdict.Good() {
		return
	}
	setting := d.setting
	if d.outdated != nil {
		setting.Outdated = d.outdated(recorded)
	}
	into.Add(&setting, t, trace.Digest(t))
}

func (d *Draft) build(summary *Summary) (*builder, error) {
	lessons := summary.Learn(&d.setting)
	b, err := newBuilder(d, lessons, d.rules(lessons))
	if err != nil {
		return nil, err
	}
	b.layOut()
	return b, b.err
}

// Machine compiles the skill with what some runs teach.
func (d *Draft) Machine(summary *Summary) (*contracts.Machine, error) {
	b, err := d.build(summary)
	if err != nil {
		return nil, err
	}
	m := &contracts.Machine{
		Format: contracts.MachineFormat, Name: d.skill.Name, Description: d.skill.Description,
		Initial: b.states[0].ID, Fallback: fallback,
		Variables: b.variables, Rules: b.rules, Programs: b.programs, Operations: b.operations(), Clauses: slices.Clone(d.procedure.Clauses),
		Guardrails: slices.Clone(d.guardrails), Declined: guardrail.Declined(d.config.Guardrails),
	}
	if d.folder != m.Name {
		m.Folder = d.folder
	}
	for _, s := range b.states {
		m.States = append(m.States, s.state())
		if s.Kind == contracts.StateEnd {
			m.Terminals = append(m.Terminals, contracts.Terminal{ID: s.Terminal, Kind: s.Terminal})
		}
	}
	d.reword(m.States)
	m.Analysis = b.analysis(m)
	// A request in words is for a model to read.
	m.Variables[0].Optional = !slices.ContainsFunc(m.Analysis, func(k contracts.Marking) bool { return k.Mode == contracts.ModeAgentGuided })
	for _, step := range d.procedure.Steps {
		m.Steps = append(m.Steps, step.Step)
	}
	return m, nil
}
