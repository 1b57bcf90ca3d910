package hook

import (
	"errors"
	"fmt"
	"os"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guardrail"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/rule"
)

// A use is one use of a skill, while it goes on.
type use struct {
	Number int `json:"number"`
	origin
	// Agent names the subagent that started it, whose own it then is.
	Agent string `json:"agent,omitzero"`
	// Stamps are those of the files that its machine was made from.
	Stamps   []stamp          `json:"stamps"`
	Progress machine.Progress `json:"progress"`
	// Events counts its events, and Calls the calls among them.
	Events int `json:"events"`
	Calls  int `json:"calls"`
	// Advised holds digests of the latest advice, which is not given twice.
	Advised []string `json:"advised,omitempty"`
	// Corrected says that the next call follows on something the hook said.
	Corrected bool `json:"corrected,omitzero"`
	Turn      turn `json:"turn"`
	// Guardrails is nil for a machine that has none.
	Guardrails *guardrail.State `json:"guardrails,omitzero"`

	m          *machine.Machine
	follower   *machine.Follower
	guardrails *guardrail.Run
	// unwritten holds the lines that its log does not have yet.
	unwritten []line
	notice    string
	over      bool
}

// The suffixes of a use's files.
const (
	logFile     = ".log"
	seenFile    = ".seen"
	recordsFile = ".records"
	machineFile = ".machine.json"
)

func (u *use) file(suffix string) string { return fmt.Sprint(u.Number, suffix) }

func (u *use) takeNotice() string {
	notice := u.notice
	u.notice = ""
	return notice
}

// prepare readies a use's follower. If the build or the skill has changed, it follows the whole run again with the new machine.
func (s *session) prepare(u *use) error {
	if u.follower != nil {
		return nil
	}
	if data, err := os.ReadFile(s.path(u.file(machineFile))); err == nil && isCurrent(u.Stamps) {
		if spec, err := contracts.Decode[contracts.Machine](data, contracts.MachineFormat); err == nil {
			if u.m, err = machine.New(spec); err == nil && u.m.CanResume(&u.Progress) {
				u.follower = u.m.Resume(u.Progress)
				s.history(u).answerFor(&u.follower.Ledger)
				u.resumeGuardrails()
				return nil
			}
		}
	}
	if err := s.flush(u); err != nil {
		return err
	}
	if err := s.loadMachine(u); err != nil {
		return err
	}
	recording, err := readLog(s.path(u.file(logFile)))
	if err != nil {
		return err
	}
	u.follower = u.m.Follow()
	u.resumeGuardrails()
	u.guardrails.Relearn(recording.Events)
	for i := range recording.Events {
		u.follower.Event(&recording.Events[i])
	}
	return s.history(u).remove()
}

func (s *session) history(u *use) history { return history(s.path(u.file(""))) }

// add records an event on which neither rules nor guardrails have a say.
func (u *use) add(e contracts.Event) {
	u.guardrails.Observe(&e)
	u.follow(e)
}

// follow records an event, and returns the rules that it broke. The caller tells the guardrails of it.
func (u *use) follow(e contracts.Event) []rule.Breach {
	if e.Kind == contracts.EventTool {
		u.Calls++
		if !e.Denied {
			e.Driven, u.Corrected = u.Corrected, false
		}
	}
	u.Events++
	u.unwritten = append(u.unwritten, line{Event: &e})
	return u.follower.Event(&e)
}

func (u *use) intervene(action contracts.Action, r *contracts.Rule) {
	u.Corrected = true
	u.unwritten = append(u.unwritten, line{Intervention: &contracts.Intervention{Event: u.Events, Action: action, Rule: r.ID}})
}

// flush appends to a use's files, and leaves in its progress only what must be read at each event.
func (s *session) flush(u *use) error {
	var log []byte
	for _, l := range u.unwritten {
		data, err := contracts.Marshal(l)
		if err != nil {
			return err
		}
		log = append(append(log, data...), '\n')
	}
	u.unwritten = nil
	if err := appendTo(s.path(u.file(logFile)), log); err != nil || u.follower == nil {
		return err
	}
	u.m.Rules.Trim(&u.follower.Ledger)
	err := s.history(u).drain(&u.follower.Ledger)
	u.Progress = u.follower.Progress
	if len(u.m.Guardrails.All) > 0 {
		u.Guardrails = &u.guardrails.State
	}
	return err
}

func appendTo(name string, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}
