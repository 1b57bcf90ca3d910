package usage

import (
	"path/filepath"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/compile"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/skill"
)

// An account follows the uses of one installed skill.
type account struct {
	Skill
	// text is nil if the skill does not load, and machine until its first use. Problem says why either failed.
	text      *skill.Skill
	machine   *machine.Machine
	judgedBy  Judge
	deviating []contracts.Verdict
}

func openAccount(path string) *account {
	s, err := skill.Load(path)
	if err != nil {
		return &account{Skill: Skill{Total: Total{Name: filepath.Base(path)}, Path: path, Problem: err.Error()}}
	}
	return &account{Skill: Skill{Total: Total{Name: s.Name}, Path: path}, text: s}
}

func (a *account) judge(home string, t *contracts.Trace) {
	if a.machine == nil && a.Problem == "" {
		var err error
		if a.machine, a.judgedBy, err = machineOf(home, a.text); err != nil {
			a.Problem = err.Error()
		}
	}
	if a.machine == nil {
		return
	}
	if v := replay.Trace(a.machine, t); !v.Conforms {
		a.deviating = append(a.deviating, v)
	}
}

func (a *account) report() Skill {
	s := a.Skill
	if tiers := skill.Lint(a.Path).Tokens; tiers != nil {
		s.Tokens = *tiers
	}
	if a.machine == nil || len(a.machine.Spec.Rules) == 0 {
		return s
	}
	sum := replay.Sum(a.machine, a.deviating)
	stepless := slices.DeleteFunc(sum.Rules, func(t contracts.Tally) bool {
		return slices.ContainsFunc(a.machine.Spec.Rules, func(r contracts.Rule) bool { return r.ID == t.ID && r.Step != "" })
	})
	s.Conformance = &Conformance{JudgedBy: a.judgedBy, Conforming: a.Uses - len(a.deviating), Steps: sum.Steps, Rules: stepless}
	return s
}

// machineOf prefers a skill's stored build, which also knows its tools and its mined rules, to the machine of its text alone.
func machineOf(home string, s *skill.Skill) (*machine.Machine, Judge, error) {
	if m := storedMachine(home, s); m != nil {
		return m, JudgeBuild, nil
	}
	bundle, err := s.Pack()
	if err != nil {
		return nil, "", err
	}
	draft, err := compile.NewDraft(&contracts.Source{Bundle: bundle})
	if err != nil {
		return nil, "", err
	}
	spec, err := draft.Machine(compile.NewSummary())
	if err != nil {
		return nil, "", err
	}
	m, err := machine.New(spec)
	return m, JudgeText, err
}

// storedMachine returns nil if the skill was never built, has changed since, or its build is damaged.
func storedMachine(home string, s *skill.Skill) *machine.Machine {
	b, err := build.Open(home, string(build.Identify(s).Key()))
	if err != nil {
		return nil
	}
	if current, _ := build.IsOf(filepath.Dir(b.MachinePath), s); !current {
		return nil
	}
	m, err := machine.New(b.Machine)
	if err != nil {
		return nil
	}
	return m
}
