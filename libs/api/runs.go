package api

import (
	"errors"
	"net/http"
	"slices"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/journal"
	"github.com/skillwright/skillwright/libs/report"
	"github.com/skillwright/skillwright/libs/store"
	"github.com/skillwright/skillwright/libs/worker"
)

// defaultLimit is the length of a list that is given none.
const defaultLimit = 100

type runList struct {
	// Total counts the runs that match, listed or not.
	Total int               `json:"total"`
	Runs  []journal.Account `json:"runs"`
}

func (s *server) listRuns(r *request) (any, error) {
	name, phase, limit := r.URL.Query().Get("name"), contracts.Phase(r.URL.Query().Get("phase")), r.number("limit", defaultLimit)
	var (
		list    runList
		entries []journal.Entry
		err     error
	)
	if name == "" && phase == "" {
		entries, list.Total, err = s.runs.Recent(r.Context(), limit)
	} else {
		entries, list.Total, err = s.runs.Find(r.Context(), limit, func(status *contracts.RunStatus) bool {
			return (name == "" || status.Name == name) && (phase == "" || status.Phase == phase)
		})
	}
	for _, e := range slices.Backward(entries) {
		list.Runs = append(list.Runs, e.Account())
	}
	return list, err
}

func (r *request) run() contracts.RunID { return contracts.RunID(r.PathValue("run")) }

func (s *server) getRun(r *request) (any, error) {
	j, err := s.runs.Open(r.Context(), r.run())
	if err != nil {
		return nil, err
	}
	return j.Detail(), nil
}

// A drawing is a machine's graph, as its report shows it.
type drawing struct {
	// HTML holds the state States[i] as the element with the id n<i>.
	HTML   string   `json:"html"`
	States []string `json:"states"`
}

func (s *server) getGraph(r *request) (any, error) {
	j, err := s.runs.Open(r.Context(), r.run())
	if err != nil {
		return nil, err
	}
	data, err := s.cached(r.Context(), "graph/"+string(j.Spec.Machine), func() ([]byte, error) {
		m, err := s.Store.Machine(r.Context(), j.Spec.Machine)
		if err != nil {
			return nil, err
		}
		html, err := report.Graph(m)
		if err != nil {
			return nil, err
		}
		d := drawing{HTML: string(html)}
		for _, state := range m.States {
			d.States = append(d.States, state.ID)
		}
		return contracts.Marshal(d)
	})
	return document{mediaJSON, data}, err
}

type answer struct {
	// Text answers a question, or is the result of a call that was in doubt.
	Text *string `json:"text,omitzero"`
	// Failed says that the call failed, and Again that it never took place and is to be made.
	Failed bool `json:"failed,omitzero"`
	Again  bool `json:"again,omitzero"`
	// Steps is the run's count when it asked. With it, an answer that is sent twice cannot reach a later question.
	Steps *int `json:"steps,omitzero"`
}

func (s *server) answerRun(r *request) (any, error) {
	var a answer
	if err := r.decode(&a); err != nil {
		return nil, err
	}
	if (a.Text != nil || a.Failed) == a.Again {
		return nil, refusal(http.StatusBadRequest, `give the answer as "text" or, for a call that never took place, "again": true`)
	}
	reply := journal.Answer{Failed: a.Failed, Again: a.Again}
	if a.Text != nil {
		reply.Text = *a.Text
	}
	return s.unpark(r, func(j *journal.Journal) error {
		if a.Steps != nil && *a.Steps != j.Status.Steps {
			return refusal(http.StatusConflict, "run %s has moved on to step %d", j.Run, j.Status.Steps)
		}
		if err := j.Awaits(reply); err != nil {
			return refusal(http.StatusConflict, "%v", err)
		}
		return j.Answer(r.Context(), reply)
	})
}

func (s *server) resumeRun(r *request) (any, error) {
	return s.unpark(r, func(j *journal.Journal) error {
		if phase := j.Status.Phase; phase != contracts.PhaseBlocked && phase != contracts.PhaseQueued {
			return refusal(http.StatusConflict, "run %s is neither blocked nor queued: it is %s", j.Run, phase)
		}
		return j.Unblock(r.Context())
	})
}

// unpark has queue write to the journal of a run that is within the grant, and asks the pool to take it up.
func (s *server) unpark(r *request, queue func(*journal.Journal) error) (any, error) {
	j, err := s.runs.Open(r.Context(), r.run())
	if err != nil {
		return nil, err
	}
	if err := s.Grant.admit(j.Spec); err != nil {
		return nil, err
	}
	if err := queue(j); errors.Is(err, store.ErrFenced) {
		return nil, refusal(http.StatusConflict, "someone else has come first")
	} else if err != nil {
		return nil, err
	}
	return journal.Account{Run: j.Run, RunStatus: journal.Redacted(j.Status)}, s.runs.Request(r.Context(), j)
}

func (s *server) cancelRun(r *request) (any, error) {
	j, err := s.runs.Cancel(r.Context(), r.run())
	if err != nil {
		return nil, err
	}
	return journal.Account{Run: j.Run, RunStatus: journal.Redacted(j.Status)}, nil
}

type fleet struct {
	Workers []*contracts.Worker `json:"workers"`
	Queues  []bus.Depth         `json:"queues"`
}

func (s *server) getFleet(r *request) (any, error) {
	workers, err := worker.Fleet(s.Bus)
	if err != nil {
		return nil, err
	}
	queues, err := s.Bus.Backlog(r.Context())
	return fleet{workers, queues}, err
}
