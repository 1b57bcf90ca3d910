package trace

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
)

// atifFormat is Harbor's Agent Trajectory Interchange Format.
var atifFormat = format{
	name:       "ATIF",
	recognises: func(rec record) bool { return strings.HasPrefix(rec.str("schema_version"), "ATIF-v") },
	open:       func() transcript { return new(atifSessions) },
}

type trajectory struct {
	ID      label      `json:"trajectory_id"`
	Session label      `json:"session_id"`
	Steps   []atifStep `json:"steps"`
	Totals  struct {
		Prompt     count `json:"total_prompt_tokens"`
		Completion count `json:"total_completion_tokens"`
	} `json:"final_metrics"`
	Subagents []trajectory `json:"subagent_trajectories"`
	Next      string       `json:"continued_trajectory_ref"`
}

type atifStep struct {
	Source    string  `json:"source"`
	Message   content `json:"message"`
	Copied    bool    `json:"is_copied_context"`
	ToolCalls []struct {
		ID        label          `json:"tool_call_id"`
		Name      string         `json:"function_name"`
		Arguments jsontext.Value `json:"arguments"`
	} `json:"tool_calls"`
	Observation struct {
		Results []struct {
			Call      label   `json:"source_call_id"`
			Content   content `json:"content"`
			Subagents []struct {
				ID label `json:"trajectory_id"`
			} `json:"subagent_trajectory_ref"`
		} `json:"results"`
	} `json:"observation"`
	Metrics tokenCount `json:"metrics"`
}

type atifSessions struct {
	series
	// continued says that the next trajectory goes on with the current session.
	continued bool
}

func (s *atifSessions) add(rec record) error {
	var t trajectory
	if err := rec.unmarshal(&t); err != nil {
		return err
	}
	if !s.continued {
		s.begin(string(cmp.Or(t.ID, t.Session)))
	}
	// The totals of a continuation include what came before.
	t.addTo(s.current(), !s.continued)
	s.continued = t.Next != ""
	return nil
}

func (t *trajectory) addTo(d *draft, useTotals bool) {
	// Some recorders write the system's text and the prompt again when the model is next called.
	said := map[string]bool{}
	restating := false
	for i := range t.Steps {
		s := &t.Steps[i]
		switch text := s.Message.message(); {
		case s.Copied:
		case s.Source == "system":
			restating, said[text] = said[text], true
		case s.Source == "user":
			if !restating || !said[text] {
				d.prompt(text, "")
			}
			said[text] = true
		default:
			d.say(text)
			t.addCalls(d, s)
			d.spend(s.Metrics.usage())
			restating, useTotals = false, useTotals && s.Metrics == tokenCount{}
		}
	}
	if useTotals {
		d.spend(contracts.Usage{InputTokens: int64(t.Totals.Prompt), OutputTokens: int64(t.Totals.Completion)})
	}
}

func (t *trajectory) addCalls(d *draft, s *atifStep) {
	// Ids are those of one step, and need not differ from another's.
	prefix := d.nextID() + ":"
	var open []string
	for _, c := range s.ToolCalls {
		if id := prefix + cmp.Or(string(c.ID), d.nextID()); d.call(call{id: id, name: c.Name, args: c.Arguments}) {
			open = append(open, id)
		}
	}
	results := s.Observation.Results
	var unnamed []string
	for _, r := range results {
		if i := slices.Index(open, prefix+string(r.Call)); i >= 0 {
			d.answer(answer{id: open[i], text: r.Content.text()})
			open = slices.Delete(open, i, i+1)
		} else {
			unnamed = append(unnamed, r.Content.text())
		}
	}
	// An agent that types several commands into a terminal sees one screen for them all.
	if len(results) == 1 {
		unnamed = slices.Repeat(unnamed, len(open))
	}
	for i := range min(len(open), len(unnamed)) {
		d.answer(answer{id: open[i], text: unnamed[i]})
	}
	for _, r := range results {
		for _, ref := range r.Subagents {
			t.addSubagent(d, ref.ID)
		}
	}
}

// addSubagent adds the calls and the tokens of a subagent whose trajectory is embedded, the first time that it is named.
func (t *trajectory) addSubagent(d *draft, id label) {
	i := slices.IndexFunc(t.Subagents, func(sub trajectory) bool { return sub.ID == id })
	if i < 0 {
		return
	}
	var sub draft
	t.Subagents[i].addTo(&sub, true)
	t.Subagents = slices.Delete(t.Subagents, i, i+1)
	var spent contracts.Usage
	for _, s := range callsOf(sub.done().steps, &spent) {
		d.events = append(d.events, s.event)
	}
	d.spend(spent)
}

// trialOutcome returns the verdict on the trajectory in a folder, which Harbor keeps in the trial around it, or nothing.
func trialOutcome(folder string) contracts.Outcome {
	if folder = absolute(folder); filepath.Base(folder) != "agent" {
		return ""
	}
	score, err := os.ReadFile(filepath.Join(folder, "..", "verifier", "reward.txt"))
	if err != nil {
		result, _ := os.ReadFile(filepath.Join(folder, "..", "result.json")) // a trial that was not verified has neither
		score = []byte(gjson.GetBytes(result, "verifier_result.rewards.reward").Raw)
	}
	var r reward
	if r.UnmarshalJSON([]byte(strings.TrimSpace(string(score)))) != nil {
		return ""
	}
	return r.outcome()
}
