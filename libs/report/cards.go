package report

import (
	"cmp"
	"html/template"
	"maps"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/excerpt"
	"github.com/skillwright/skillwright/libs/rule"
)

const (
	maxCardRules   = 8
	maxCardClauses = 12
	maxCode        = 4000 // bytes of a prompt or a call
	// longPrompt is the length in bytes above which a prompt starts folded.
	longPrompt = 280
)

// cards renders a card for each of states: the clauses behind it, what it does, and where it leads.
func (s *source) cards(states []int) template.HTML {
	watching := s.rulesByOperation()
	var m markup
	for _, i := range states {
		st := &s.machine.States[i]
		k := s.kindOf(st)
		m.add(`<article class="card %" id="%" tabindex="-1"><h3>%<a href="#n%">%</a><span>%</span></h3>`, k.Name, stateAnchor(i), k.Icon(), i, breakable(st.ID), k.Name)
		// A state that quotes its step's clause need not name the step as well.
		if step := s.steps[st.Step]; step != nil && !slices.Contains(st.Clauses, step.Clause) {
			m.add(`<p class="quiet">Step %: %</p>`, step.Number, prose(step.Title))
		}
		for _, f := range s.findings[st.ID] {
			m.add(`<p class="alert %">%</p>`, string(f.Severity), prose(f.Message))
		}
		cited := first(maxCardClauses, st.Clauses)
		for _, q := range s.quotes(cited.Shown) {
			m.add("%", q.HTML())
		}
		if cited.More > 0 {
			m.add(`<p class="quiet">and %</p>`, count(cited.More, "more clause"))
		}
		m.add("<dl>")
		s.action(&m, st)
		if st.Call != nil {
			s.watchers(&m, first(maxCardRules, watching[st.Call.Operation]))
		}
		s.exits(&m, st)
		if st.Support != nil {
			fact(&m, "Seen in", count(st.Support.Runs, "good run"))
		}
		m.add("</dl></article>\n")
	}
	return m.html()
}

// action appends what a state does.
func (s *source) action(m *markup, st *contracts.State) {
	if st.Call != nil {
		m.add("<dt>Calls<dd><pre>%</pre>", excerpt.Start(describeCall(st.Call), maxCode))
		names(m, "Keeps", arrows(st.Call.Binds))
	}
	if st.Run != nil {
		m.add("<dt>Runs<dd>%", s.programLink(st.Run.Program).HTML())
		names(m, "With", arrows(st.Run.Args))
		names(m, "Keeps", arrows(st.Run.Binds))
	}
	if len(st.Set) > 0 {
		lines := make([]string, len(st.Set))
		for i, a := range st.Set {
			lines[i] = a.Var + " = " + a.To
		}
		m.add("<dt>Sets<dd><pre>%</pre>", excerpt.Start(strings.Join(lines, "\n"), maxCode))
	}
	if len(st.Prompt) > longPrompt {
		m.add(`<dt>Prompt<dd><details class="prompt"><summary>%</summary><pre>%</pre></details>`, excerpt.Start(st.Prompt, longPrompt/4), excerpt.Start(st.Prompt, maxCode))
	} else {
		fact(m, "Prompt", st.Prompt)
	}
	names(m, "Reads", st.Reads)
	names(m, "Writes", st.Writes)
	names(m, "Labels", st.Labels)
	for _, look := range st.Looks {
		fact(m, "Begins with", look.Tool+" "+string(look.Args))
	}
	names(m, "May use", st.Allow)
	fact(m, "Ends as", st.Terminal)
	names(m, "Returns", s.terminals[st.Terminal].Output)
}

// arrows lists names with where their values come from.
func arrows(from map[string]string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(from)) {
		lines = append(lines, name+" ← "+from[name])
	}
	return lines
}

func describeCall(c *contracts.Call) string {
	lines := []string{c.Tool}
	for _, name := range slices.Sorted(maps.Keys(c.Args)) {
		arg := c.Args[name]
		lines = append(lines, "  "+name+": "+cmp.Or(string(arg.Const), string(arg.Template), "${"+arg.Var+"}"))
	}
	return strings.Join(lines, "\n")
}

// exits appends a state's edges, in the order in which they are tried.
func (s *source) exits(m *markup, st *contracts.State) {
	if len(st.Edges) == 0 {
		return
	}
	m.add("<dt>Next<dd><ul>")
	for i, e := range st.Edges {
		switch {
		case e.If != "":
			m.add("<li>if <code>%</code> → ", e.If)
		case i > 0:
			m.add("<li>otherwise → ")
		default:
			m.add("<li>")
		}
		m.add("%", s.stateLink(e.To).HTML())
		if e.Inc != "" {
			m.add(", counting <code>%</code>", e.Inc)
		}
	}
	m.add("</ul>")
}

// watchers appends the rules that judge a state's call, given by their positions.
func (s *source) watchers(m *markup, rules capped[int]) {
	if len(rules.Shown) == 0 {
		return
	}
	m.add("<dt>Rules<dd><ul>")
	for _, i := range rules.Shown {
		m.add(`<li><a href="#%">%</a>`, ruleAnchor(i), prose(rule.Describe(&s.machine.Rules[i])))
	}
	if rules.More > 0 {
		m.add(`<li class="quiet">and %`, count(rules.More, "more rule"))
	}
	m.add("</ul>")
}

// rulesByOperation returns the positions of the rules that name each operation as the one they judge.
func (s *source) rulesByOperation() map[string][]int {
	rules := map[string][]int{}
	for i := range s.machine.Rules {
		for _, p := range s.machine.Rules[i].On {
			if list := rules[p.Operation]; len(list) == 0 || list[len(list)-1] != i {
				rules[p.Operation] = append(list, i)
			}
		}
	}
	return rules
}

func fact(m *markup, term, text string) {
	if text != "" {
		m.add("<dt>%<dd>%", term, prose(text))
	}
}

func names(m *markup, term string, list []string) {
	if len(list) == 0 {
		return
	}
	m.add("<dt>%<dd>", term)
	for _, name := range list {
		m.add("<code>%</code> ", name)
	}
}
