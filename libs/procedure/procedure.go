// Package procedure reads what a skill's text tells an agent to do: its steps,
// their conditions and loops, the commands they name, and the rules that follow.
//
// It reads by cues of wording and layout, with no model, and it is cautious. A
// stated rule can block an agent, so a command is required only where the text
// plainly requires it. One that is offered as an example, a choice or a remedy
// is kept as optional, and what no tool call can show is left to the prompts.
package procedure

import (
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/skill"
)

// A Procedure is the reading of one skill.
type Procedure struct {
	Steps []*Step
	// Rules are stated, and have no ids yet.
	Rules []contracts.Rule
	// Clauses are all the skill's clauses, with the directive ones marked.
	Clauses []contracts.Clause
	// Commands holds, by operation, the first way in which the text writes it.
	Commands map[string]Command

	skill   *skill.Skill
	catalog *operation.Catalog
	// read holds the reading of each entry that has been weighed as a step.
	read map[reading]*stepReader
}

// A Step is one step, and what its text asks for.
type Step struct {
	contracts.Step
	// Clauses are the ids of all its clauses.
	Clauses []string
	// When is the sentence that says when the step applies, or "" if it always does.
	When    string
	Actions []Action
	Work    Work
	// Asks says that the step waits for the user's answer before its action of index AsksBefore.
	Asks       bool
	AsksBefore int
	// Exit is the sentence that says when to stop after this step, other than on failure.
	Exit string
	// ExitsOtherwise says that it has no condition of its own, as in "If not, stop", and only denies what the step wants.
	ExitsOtherwise bool
	// StopsOnFailure says that a failed command ends the run; otherwise it may be tried again, Retries times if that is not 0.
	StopsOnFailure bool
	Retries        int
	Loop           *Loop

	// needsConsent says that what it asks the user for is a go-ahead, and not a fact.
	needsConsent bool
	// restricts says that it turns some requests down.
	restricts bool
	// precedesChanges says that its commands come before changes that need not be checked again.
	precedesChanges bool
	// mends says that it asks for a repair of what its commands find.
	mends bool
	// deeds are the operations that it calls by a verb, as in "Commit the change".
	deeds []string
}

// Work is what a step needs done besides running its commands.
type Work uint8

// The kinds of work.
const (
	// NoWork: the commands or the question are the whole step.
	NoWork Work = iota
	// Telling: it only tells the user something.
	Telling
	// Studying: it reads or thinks, as far as the text shows.
	Studying
	// Changing: it changes files.
	Changing
)

// A Loop leads from a step back to itself or an earlier one.
type Loop struct {
	// To is an index into Procedure.Steps.
	To int
	// When is the sentence that asks for it.
	When string
	// OnFailure says that it is taken when a command of the step fails.
	OnFailure bool
}

// An Action is one thing to run, for which the text may offer several commands.
type Action struct {
	Options []Command
	// Needs matches the calls that count as doing it.
	Needs    []contracts.Pattern
	Optional bool
	Clause   string
}

// A Command is a call that the text names.
type Command struct {
	operation.Op
	// Tool is the tool to call, and Text the shell command as written.
	Tool, Text string
	// Literal says that Text can be run as it stands.
	Literal bool
	// Path is that of the document which an edit changes, as written. Its Words hold only the name.
	Path string
	// Adds says that the edit adds to it.
	Adds bool
}

// Read reads a skill.
func Read(s *skill.Skill, catalog *operation.Catalog) *Procedure {
	p := &Procedure{skill: s, catalog: catalog, Commands: map[string]Command{}, read: map[reading]*stepReader{}}
	chosen := p.choose()
	p.readSteps(chosen.entries)
	// A use of the skill may have nothing to do with a procedure that is only one of several.
	if chosen.binding {
		p.stateSteps()
	}
	p.stateSharedChecks(chosen.peers)
	p.stateSentences()
	p.stateLooseChecks(chosen)
	inStep := map[string]bool{}
	for _, step := range p.Steps {
		inStep[step.Clause] = true
	}
	for c := range s.Clauses() {
		clause := c.Clause
		clause.Directive = inStep[c.ID] || isDirective(c)
		p.Clauses = append(p.Clauses, clause)
	}
	return p
}

// CallsOnlyTools reports whether the steps name tools, and no command or edit.
func (p *Procedure) CallsOnlyTools() bool {
	var actions []Action
	for _, step := range p.Steps {
		actions = append(actions, step.Actions...)
	}
	return len(actions) > 0 && !slices.ContainsFunc(actions, func(a Action) bool { return !a.isTool() })
}

// Required returns the actions that every run performs, in order.
func (p *Procedure) Required() []*Action {
	var actions []*Action
	for _, step := range p.Steps {
		for i := range step.Actions {
			if step.When == "" && !step.Actions[i].Optional {
				actions = append(actions, &step.Actions[i])
			}
		}
	}
	return actions
}

// Command returns the command or the declared tool that a line of an author's own names.
func (p *Procedure) Command(line string) (Command, bool) {
	commands := commandsOf(p.catalog, line, "run ")
	// One word with an underscore is a tool's name, unless it is that of a script.
	isTool := len(commands) == 0 || commands[0].Tool == operation.Shell && strings.Contains(line, "_") && !operation.IsScript(line)
	if isTool && !strings.Contains(line, " ") {
		return Command{Op: operation.Op{Name: operation.OfTool(line)}, Tool: line}, line != ""
	}
	if len(commands) != 1 {
		return Command{}, false
	}
	p.remember(commands)
	return commands[0], true
}
