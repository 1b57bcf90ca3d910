// Package usage counts, for each skill, its uses, their tokens and the steps that they skipped.
//
// It reads only plain files. A skill is compiled when its first use is seen,
// and of a use nothing is kept but its deviations, so transcripts can be streamed.
package usage

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/skillwright/skillwright/contracts"
)

// A Counter gathers the uses of skills. It is not safe for concurrent use.
type Counter struct {
	home      string
	installed []*account
	// Both maps are keyed by fold.
	byName map[string]*account
	others map[string]*Total
}

// NewCounter returns a counter for the skills at some paths, whose builds may be
// stored under home. Of several skills with one name, the first stands for all.
func NewCounter(home string, installed []string) *Counter {
	c := &Counter{home: home, byName: map[string]*account{}, others: map[string]*Total{}}
	for _, a := range iter.Map(installed, func(path *string) *account { return openAccount(*path) }) {
		if first := c.byName[fold(a.Name)]; first != nil {
			first.Namesakes = append(first.Namesakes, a.Path)
			continue
		}
		c.installed, c.byName[fold(a.Name)] = append(c.installed, a), a
	}
	// Some clients know a skill by its folder, which must not hide another's name.
	for _, a := range c.installed {
		for _, path := range append([]string{a.Path}, a.Namesakes...) {
			folder := fold(filepath.Base(path))
			c.byName[folder] = cmp.Or(c.byName[folder], a)
		}
	}
	return c
}

// fold returns a skill's name in lower case, and without the plugin in plugin:skill.
func fold(name string) string { return strings.ToLower(name[strings.LastIndexByte(name, ':')+1:]) }

// Add counts a trace as a use of the skill that it names.
func (c *Counter) Add(t *contracts.Trace) {
	name := fold(t.Skill)
	if a := c.byName[name]; a != nil {
		a.count(t)
		a.judge(c.home, t)
		return
	}
	if c.others[name] == nil {
		c.others[name] = &Total{Name: t.Skill}
	}
	c.others[name].count(t)
}

func (total *Total) count(t *contracts.Trace) {
	total.Uses++
	total.Spent = total.Spent.Plus(t.Usage)
}

// Report returns the account of the uses so far.
func (c *Counter) Report() *Report {
	r := &Report{Skills: iter.Map(c.installed, func(a **account) Skill { return (*a).report() })}
	slices.SortFunc(r.Skills, func(a, b Skill) int { return byUses(a.Total, b.Total) })
	for _, s := range r.Skills {
		if s.Uses == 0 {
			r.Unused.Names = append(r.Unused.Names, s.Name)
			r.Unused.Catalog += s.Tokens.Catalog
		}
	}
	for _, total := range c.others {
		r.NotInstalled = append(r.NotInstalled, *total)
	}
	slices.SortFunc(r.NotInstalled, byUses)
	return r
}

func byUses(a, b Total) int { return cmp.Or(cmp.Compare(b.Uses, a.Uses), cmp.Compare(a.Name, b.Name)) }
