package api

import (
	"bytes"
	"net/http"

	"github.com/sourcegraph/conc/pool"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/client"
	"github.com/skillwright/skillwright/libs/otlp"
	"github.com/skillwright/skillwright/libs/trace"
)

type traceList struct {
	// Total counts the whole archive.
	Total  int                `json:"total"`
	Traces []*contracts.Trace `json:"traces"`
}

func (s *server) listTraces(r *request) (any, error) {
	current, _, err := s.findSkill(r.Context(), r.PathValue("skill"))
	if err != nil {
		return nil, err
	}
	end, err := s.Store.End(r.Context(), current.Skill.Key())
	if err != nil {
		return nil, err
	}
	offset := r.number("offset", 0)
	traces, err := archive.Page(r.Context(), s.Store, current.Skill.Key(), offset, min(offset+r.number("limit", defaultLimit), end.Traces))
	return traceList{end.Traces, traces}, err
}

// A receipt says that traces are stored.
type receipt struct {
	Skill contracts.SkillKey `json:"skill"`
	// Accepted counts the distinct traces of the skill, and Others those of other skills, which are passed over.
	Accepted int `json:"accepted"`
	Others   int `json:"others"`
	// Result is what came of them, for a request that waits.
	Result *client.Result `json:"result,omitzero"`
}

func (s *server) addTraces(r *request) (any, error) {
	current, version, err := s.findSkill(r.Context(), r.PathValue("skill"))
	if err != nil {
		return nil, err
	}
	m, err := s.machine(r.Context(), current.Skill.Key(), version.Machine)
	if err != nil {
		return nil, err
	}
	var traces archive.Set
	got := receipt{Skill: current.Skill.Key()}
	if err := s.upload(r, func(body []byte) error {
		for t, err := range trace.Decode("body", bytes.NewReader(body)) {
			switch {
			case err != nil:
				return refusal(http.StatusBadRequest, "%v; nothing was stored", err)
			case !m.Concerns(t):
				got.Others++
			default:
				if err := traces.Add(t); err != nil {
					return err
				}
			}
		}
		return nil
	}); err != nil {
		return nil, err
	}

	if got.Accepted = traces.Len(); r.URL.Query().Get("wait") != "true" {
		return got, client.Send(r.Context(), s.Bus, s.Store, got.Skill, &traces)
	}
	got.Result, err = (&client.Request{Skill: current.Skill, Traces: &traces}).Publish(r.Context(), s.Bus, s.Store)
	return got, err
}

func (s *server) addSpans(r *request) (any, error) {
	current, _, err := s.findSkill(r.Context(), r.PathValue("skill"))
	if err != nil {
		return nil, err
	}
	// The reply is an ExportTraceServiceResponse with no field set.
	split, reply := otlp.SplitProtobuf, document{media: mediaProtobuf}
	if r.media() == mediaJSON {
		split, reply = otlp.SplitJSON, document{mediaJSON, []byte("{}")}
	} else if r.media() != mediaProtobuf {
		return nil, refusal(http.StatusUnsupportedMediaType, "the Content-Type of OTLP is %s or %s", mediaProtobuf, mediaJSON)
	}
	err = s.upload(r, func(body []byte) error {
		pieces, err := split(body)
		if err != nil {
			return refusal(http.StatusBadRequest, "the body is no export of OTLP: %v", err)
		}
		writes := pool.New().WithErrors().WithFirstError().WithMaxGoroutines(16)
		for _, p := range pieces {
			writes.Go(func() error { return s.Spans.Add(r.Context(), current.Skill.Key(), p.Trace, p.Root, p.Spans) })
		}
		return writes.Wait()
	})
	if bus.Full(err) {
		// After a 507, an exporter would drop its spans.
		err = refusal(http.StatusServiceUnavailable, "%v", err)
	}
	return reply, err
}

// upload hands a large body to use. Only a few are held at once.
func (s *server) upload(r *request, use func([]byte) error) error {
	select {
	case s.uploads <- struct{}{}:
		defer func() { <-s.uploads }()
	case <-r.Context().Done():
		return refusal(http.StatusServiceUnavailable, "the gateway is busy with other uploads; nothing was stored")
	}
	body, err := r.body(maxUpload)
	if err != nil {
		return err
	}
	return use(body)
}
