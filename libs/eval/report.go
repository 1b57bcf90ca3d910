package eval

import (
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// A Report is the account of an evaluation. Its figures rest on the tasks
// that have no error in any arm, so that all arms are measured on the same ones.
type Report struct {
	Skill       string  `json:"skill"`
	Model       string  `json:"model"`
	Temperature float64 `json:"temperature"`
	// Scored counts those tasks, and ModelGraded the ones among them that have a check which Grader grades.
	Scored      int    `json:"scored"`
	ModelGraded int    `json:"model_graded"`
	Grader      string `json:"grader,omitzero"`
	Repeats     int    `json:"repeats"`
	Seed        uint64 `json:"seed"`
	// Reused counts the runs that were taken from the log.
	Reused int         `json:"reused"`
	Arms   []ArmReport `json:"arms"`
	// ProgramsReport is nil unless the machine was scored.
	*ProgramsReport
	// Verdict is nil unless the skill and the machine were both scored.
	Verdict *Verdict     `json:"verdict,omitzero"`
	Tasks   []TaskReport `json:"tasks"`
	// Errors holds the runs that have no score.
	Errors []*contracts.EvalResult `json:"errors"`
}

// Figures holds the measures that are defined. Tokens per solved task are not where none was solved, nor are flips with one run.
type Figures map[Measure]*Estimate

// An ArmReport is the account of one arm.
type ArmReport struct {
	Arm     contracts.Arm `json:"arm"`
	Figures Figures       `json:"figures"`
	// Difference is the machine's figure less this arm's, and Ratio the machine's over this arm's.
	Difference Figures `json:"difference,omitempty"`
	Ratio      Figures `json:"ratio,omitempty"`
}

// A TaskReport is the account of one task.
type TaskReport struct {
	ID          string `json:"id"`
	ModelGraded bool   `json:"model_graded"`
	// Solved counts runs by arm. It is empty for a task with an error.
	Solved map[contracts.Arm]int `json:"solved,omitempty"`
}

// A table holds the columns of an arm.
type table map[Measure]column

func (e *Evaluation) report(trials []*trial) *Report {
	r := &Report{Skill: e.plan.Machine.Spec.Name, Model: e.plan.Spec.Model, Temperature: e.plan.Temperature, Repeats: e.plan.Repeats, Seed: e.plan.Seed}
	runs, spoilt := make(map[*task]map[contracts.Arm][]*contracts.EvalResult), make(map[*task]bool)
	for _, t := range trials {
		if runs[t.task] == nil {
			runs[t.task] = make(map[contracts.Arm][]*contracts.EvalResult)
		}
		runs[t.task][t.arm] = append(runs[t.task][t.arm], t.result)
		if t.result.Error != "" {
			r.Errors, spoilt[t.task] = append(r.Errors, t.result), true
		}
	}

	tables := make(map[contracts.Arm]table)
	for _, arm := range e.arms {
		tables[arm.name] = make(table)
	}
	var driven [][]*contracts.EvalResult
	for _, t := range e.plan.Suite.tasks {
		account := TaskReport{ID: t.ID, ModelGraded: slices.ContainsFunc(t.checks, func(c check) bool { return c.Expect != "" })}
		if !spoilt[t] {
			account.Solved = make(map[contracts.Arm]int)
			for arm, results := range runs[t] {
				fractions := measure(e.plan.Machine, results, len(t.audits) > 0)
				tables[arm].add(fractions)
				account.Solved[arm] = int(fractions[Success].over)
				if arm == contracts.ArmMachine {
					driven = append(driven, results)
				}
			}
			if r.Scored++; account.ModelGraded {
				r.ModelGraded, r.Grader = r.ModelGraded+1, e.plan.GraderName
			}
		}
		r.Tasks = append(r.Tasks, account)
	}
	r.compare(tables)
	r.ProgramsReport = reportPrograms(e.plan.Machine.Spec.Programs, e.plan.Shared, driven)
	return r
}

func (t table) add(fractions map[Measure]fraction) {
	for _, name := range Measures() {
		t[name] = append(t[name], fractions[name])
	}
}

// compare works out the figures of each arm, and sets the machine against the others.
func (r *Report) compare(tables map[contracts.Arm]table) {
	b := newBootstrap(r.Scored, r.Seed)
	figures := func(figure func(name Measure, sample []int) float64) Figures {
		all := make(Figures)
		for _, name := range Measures() {
			if e := b.estimate(func(sample []int) float64 { return figure(name, sample) }); e != nil {
				all[name] = e
			}
		}
		return all
	}
	compiled := tables[contracts.ArmMachine]
	for _, arm := range Arms() {
		own := tables[arm]
		if own == nil {
			continue
		}
		account := ArmReport{Arm: arm, Figures: figures(func(name Measure, s []int) float64 { return own[name].of(s) })}
		if compiled != nil && arm != contracts.ArmMachine {
			account.Difference = figures(func(name Measure, s []int) float64 { return compiled[name].of(s) - own[name].of(s) })
			account.Ratio = figures(func(name Measure, s []int) float64 { return compiled[name].of(s) / own[name].of(s) })
		}
		if arm == contracts.ArmSkill && len(account.Difference) > 0 {
			r.Verdict = verdictOf(account.Difference)
		}
		r.Arms = append(r.Arms, account)
	}
}

// A Verdict names the measures in which the machine is better, or worse, than the skill's
// text by an interval that excludes 0. It looks at few, since among many one would differ by chance.
type Verdict struct {
	Better []Measure `json:"better"`
	Worse  []Measure `json:"worse"`
}

func verdictOf(difference Figures) *Verdict {
	v := new(Verdict)
	for _, name := range []Measure{Success, Compliance, Breaches, TokensPerSolved, Flips} {
		e := difference[name]
		if e == nil || e.Interval == nil || e.Interval.Low <= 0 && 0 <= e.Interval.High {
			continue
		}
		if moreIsBetter := name == Success || name == Compliance; moreIsBetter == (e.Interval.Low > 0) {
			v.Better = append(v.Better, name)
		} else {
			v.Worse = append(v.Worse, name)
		}
	}
	return v
}
