package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/eval"
)

// An evalAccount is what eval reports.
type evalAccount struct {
	*eval.Report
	// Results is the file that holds each run's result and trace.
	Results string `json:"results"`
}

// maxErrorsShown is the most kinds of error that the text lists.
const maxErrorsShown = 10

func resultLine(p eval.Progress) string {
	r, outcome := p.Result, "solved"
	line := fmt.Sprintf("%4d/%d  %-8s  %s, run %d", p.Done, p.Total, r.Arm, r.Task, r.Repeat)
	if r.Error != "" {
		return line + ": error: " + r.Error
	}
	if !r.Solved() {
		outcome = "not solved: " + r.Unmet[0]
	}
	if len(r.Breaches) > 0 {
		outcome += "; breach: " + r.Breaches[0]
	}
	tokens := r.Trace.Usage.Total()
	return fmt.Sprintf("%s (%s, %s): %s", line, count(int(tokens), "token"), time.Duration(r.Millis)*time.Millisecond, outcome)
}

func (a evalAccount) print(p printer) {
	p.linef("%s on %s: %d of %s scored, %s of each in each arm", a.Skill, a.Model, a.Scored, count(len(a.Tasks), "task"), count(a.Repeats, "run"))
	if a.Temperature > 0 {
		p.linef("replies were asked for at temperature %g", a.Temperature)
	}
	if a.Reused > 0 {
		p.linef("%s reused from earlier", count(a.Reused, "run"))
	}
	if a.ModelGraded > 0 {
		p.linef("success is model-graded, by %s, in %s", a.Grader, count(a.ModelGraded, "task"))
	}
	if a.Scored > 0 {
		a.printTable(p, "", false, func(arm eval.ArmReport) eval.Figures { return arm.Figures })
		a.printTable(p, "machine less", true, func(arm eval.ArmReport) eval.Figures { return arm.Difference })
		if a.Scored >= eval.MinTasks {
			p.linef("\nBrackets hold 95%% intervals, from a bootstrap over tasks.")
		}
	}
	a.printPrograms(p)
	if a.Verdict != nil {
		p.linef("\n%s", a.verdict())
	}
	a.printErrors(p)
	p.linef("\nresults and traces: %s", a.Results)
}

// printTable prints a row for each measure, and a column for each arm that has figures.
func (a evalAccount) printTable(p printer, corner string, signed bool, of func(eval.ArmReport) eval.Figures) {
	arms := slices.DeleteFunc(slices.Clone(a.Arms), func(arm eval.ArmReport) bool { return len(of(arm)) == 0 })
	if len(arms) == 0 {
		return
	}
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	row := func(head string, cell func(eval.ArmReport) string) {
		for _, arm := range arms {
			head += "\t" + cell(arm)
		}
		printer{table}.linef("%s", head)
	}
	row(corner, func(arm eval.ArmReport) string { return string(arm.Arm) })
	for _, name := range eval.Measures() {
		if name == eval.Breaches && a.Arms[0].Figures[name] == nil {
			continue // The task file has no audits.
		}
		style := styleOf(name)
		row(style.title+style.unit, func(arm eval.ArmReport) string { return style.text(of(arm)[name], signed) })
	}
	_ = table.Flush() // A strings.Builder takes all.
	p.linef("\n%s", strings.TrimRight(b.String(), "\n"))
}

func (a evalAccount) printPrograms(p printer) {
	if a.ProgramsReport == nil || len(a.Programs) == 0 {
		return
	}
	p.linef("\nprogram coverage: %.0f%% of tasks; cross-skill reuse: %.0f%%", 100*a.Coverage, 100*a.Reuse)
	for _, program := range a.Programs {
		shared := ""
		if len(program.SharedWith) > 0 {
			shared = "; shared with " + strings.Join(program.SharedWith, ", ")
		}
		p.linef("  %s: %s%s", program.Name, wordUses(program.Uses), shared)
	}
}

// A measureStyle says how a measure is shown.
type measureStyle struct {
	title, unit string
	scale       float64
	decimals    int
}

func styleOf(name eval.Measure) measureStyle {
	const percent = ", %"
	return map[eval.Measure]measureStyle{
		eval.Success:         {"success", percent, 100, 0},
		eval.Compliance:      {"stated rules kept", percent, 100, 0},
		eval.Conformance:     {"all rules kept", percent, 100, 0},
		eval.Breaches:        {"runs with a breach", percent, 100, 0},
		eval.TokensPerSolved: {"tokens per solved task", "", 1, 0},
		eval.Tokens:          {"tokens a run", "", 1, 0},
		eval.ModelCalls:      {"model calls a run", "", 1, 1},
		eval.ToolCalls:       {"tool calls a run", "", 1, 1},
		eval.Seconds:         {"seconds a run", "", 1, 1},
		eval.Flips:           {"flips of outcome", percent, 100, 0},
		eval.AlwaysSolved:    {"solved every time", percent, 100, 0},
		eval.PathSimilarity:  {"path similarity", "", 1, 2},
	}[name]
}

func (s measureStyle) text(e *eval.Estimate, signed bool) string {
	if e == nil {
		return "-"
	}
	number := func(v float64) string {
		if signed && v != 0 {
			return fmt.Sprintf("%+.*f", s.decimals, v*s.scale)
		}
		return fmt.Sprintf("%.*f", s.decimals, v*s.scale)
	}
	if e.Interval == nil {
		return number(e.Value)
	}
	return fmt.Sprintf("%s [%s, %s]", number(e.Value), number(e.Interval.Low), number(e.Interval.High))
}

func (a evalAccount) verdict() string {
	titles := func(names []eval.Measure) string {
		var all []string
		for _, name := range names {
			all = append(all, styleOf(name).title)
		}
		return strings.Join(all, ", ")
	}
	switch better, worse := titles(a.Verdict.Better), titles(a.Verdict.Worse); {
	case a.Scored < eval.MinTasks:
		return fmt.Sprintf("No gain from compiling is shown: it takes %d scored tasks to tell one from chance.", eval.MinTasks)
	case better == "" && worse == "":
		return "Compiling gained nothing that these tasks can show: the machine is within chance of the skill's text."
	case better == "":
		return fmt.Sprintf("Compiling gained nothing. The machine is worse than the skill's text in: %s.", worse)
	case worse == "":
		return fmt.Sprintf("The machine is better than the skill's text in: %s.", better)
	default:
		return fmt.Sprintf("The machine is better than the skill's text in: %s. It is worse in: %s.", better, worse)
	}
}

// printErrors lists each message once, with the first run that had it.
func (a evalAccount) printErrors(p printer) {
	if len(a.Errors) == 0 {
		return
	}
	p.linef("\n%s had errors, so no figure includes %s. The same command tries those runs again.",
		count(len(a.Errors), "run"), count(len(a.Tasks)-a.Scored, "task"))
	var firsts []*contracts.EvalResult
	times := make(map[string]int)
	for _, r := range a.Errors {
		if times[r.Error]++; times[r.Error] == 1 {
			firsts = append(firsts, r)
		}
	}
	for _, r := range firsts[:min(len(firsts), maxErrorsShown)] {
		p.linef("  %s, first of %s in the %s arm: %s", count(times[r.Error], "run"), r.Task, r.Arm, r.Error)
	}
	if more := len(firsts) - maxErrorsShown; more > 0 {
		p.linef("  and %s, which --json lists", count(more, "other error"))
	}
}
