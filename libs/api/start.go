package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/worker"
)

const idempotencyKey = "Idempotency-Key"

// A runRequest is all that a client may say of a run. The rest is the grant's.
type runRequest struct {
	Skill string `json:"skill"`
	// Version is the current one by default.
	Version string                    `json:"version,omitzero"`
	Inputs  map[string]jsontext.Value `json:"inputs,omitempty"`
	Limits  wantedLimits              `json:"limits,omitzero"`
}

func (s *server) startRun(r *request) (any, error) {
	var want runRequest
	if err := r.decode(&want); err != nil {
		return nil, err
	}
	if want.Skill == "" {
		return nil, refusal(http.StatusBadRequest, `the body names no "skill"`)
	}
	name, spec, err := s.prepare(r.Context(), &want)
	if err != nil {
		return nil, err
	}
	run := contracts.NewRunID()
	if key := r.Header.Get(idempotencyKey); key != "" {
		// A client must not choose the id: to start a run that exists is to hand it to our pool, whatever its rights.
		data, err := contracts.Marshal([]any{key, want, s.Grant})
		if err != nil {
			return nil, err
		}
		run = contracts.RunID(contracts.DigestOf(data)[:24])
	}
	if err := s.runs.Start(r.Context(), run, name, spec); err != nil {
		return nil, err
	}
	j, err := s.runs.Open(r.Context(), run)
	if err != nil {
		return nil, err
	}
	r.w.Header().Set("Location", Prefix+"/runs/"+string(run))
	return j.Detail(), nil
}

// prepare returns the spec of the run that a client wants, and the name of its machine.
func (s *server) prepare(ctx context.Context, want *runRequest) (name string, spec *contracts.RunSpec, err error) {
	if spec, err = s.Grant.spec(want.Limits); err != nil {
		return "", nil, err
	}
	v, err := s.findVersion(ctx, want.Skill, cmp.Or(want.Version, currentVersion))
	if err != nil {
		return "", nil, err
	}
	m, err := s.machine(ctx, v.skill, v.Machine)
	if err != nil {
		return "", nil, err
	}
	var names []string
	for _, in := range inputsOf(m.Spec) {
		names = append(names, in.Name)
	}
	for given := range want.Inputs {
		if !slices.Contains(names, given) {
			return "", nil, refusal(http.StatusBadRequest, "%s has no input %q; its inputs are %q", m.Spec.Name, given, names)
		}
	}
	spec.Skill, spec.Version, spec.Machine, spec.Source, spec.Inputs = v.skill, v.Digest, v.Machine, v.Source, want.Inputs
	if _, err := worker.Begin(m, spec); err != nil {
		return "", nil, refusal(http.StatusBadRequest, "%v", err)
	}
	return m.Spec.Name, spec, nil
}

// A lastMachine is the one that was last used of a skill. A skill that learns leaves many behind that nobody asks for again.
type lastMachine struct {
	sync.Mutex
	digest  contracts.Digest
	machine *machine.Machine
}

func (s *server) machine(ctx context.Context, skill contracts.SkillKey, d contracts.Digest) (*machine.Machine, error) {
	last, _ := s.machines.Get(contracts.DigestOf([]byte(skill)), func() (*lastMachine, error) { return new(lastMachine), nil }) // That cannot fail.
	last.Lock()
	defer last.Unlock()
	if last.digest != d {
		spec, err := s.Store.Machine(ctx, d)
		if err != nil {
			return nil, err
		}
		m, err := machine.New(spec)
		if err != nil {
			return nil, err
		}
		last.digest, last.machine = d, m
	}
	return last.machine, nil
}
