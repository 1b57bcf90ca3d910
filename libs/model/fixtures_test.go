package model_test

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/model"
)

const (
	key = "not-a-real-key-0123456789"
	// verdict has its properties out of alphabetical order.
	verdict = `{"type":"object","properties":{"why":{"type":"string"},"ok":{"type":"boolean"}},"required":["why","ok"],"additionalProperties":false}`
	passed  = `{"why":"green","ok":true}`
)

var lookUp = model.Tool{
	Name:        "get_order",
	Description: "Looks up where an order is.",
	Schema:      jsontext.Value(`{"type":"object","properties":{"id":{"type":"string"}},"required":["id"],"additionalProperties":false}`),
}

func user(text string) []model.Message { return []model.Message{{Role: model.User, Text: text}} }

func greeting() *model.Request { return &model.Request{Messages: user("Hello")} }

func question() *model.Request {
	return &model.Request{System: "Judge.", Messages: user("Did it pass?"), Schema: jsontext.Value(verdict)}
}

func errand() *model.Request {
	return &model.Request{System: "Help.", Messages: user("Where is W1?"), Tools: []model.Tool{lookUp}}
}

// afterCall is errand one turn later.
func afterCall(args string) *model.Request {
	r := errand()
	r.Messages = append(r.Messages,
		model.Message{Role: model.Assistant, Calls: []model.Call{{ID: "a", Name: lookUp.Name, Args: jsontext.Value(args)}}},
		model.Message{Role: model.ToolResult, CallID: "a", Text: "Lisbon"})
	return r
}

func tokens(in, out int64) contracts.Usage {
	return contracts.Usage{InputTokens: in, OutputTokens: out}
}

// A response is one canned answer. Its status is 200 unless given.
type response struct {
	status int
	header map[string]string
	body   string
}

func message(members string) response { return finished("stop", members) }

func finished(reason, members string) response {
	return response{body: `{"choices":[{"finish_reason":"` + reason + `","message":{` + members + `}}],` +
		`"usage":{"prompt_tokens":10,"completion_tokens":2}}`}
}

func says(text string) response { return message(`"content":` + strconv.Quote(text)) }

func calls(arguments string) response {
	return finished("tool_calls", `"content":null,"tool_calls":[{"id":"a","function":{"name":"get_order","arguments":`+arguments+`}}]`)
}

func fails(status int, text string) response {
	return response{status: status, body: `{"error":{"message":` + strconv.Quote(text) + `}}`}
}

// A server gives its responses in order, repeats the last, and keeps the requests.
type server struct {
	mu       sync.Mutex
	requests []*http.Request
	bodies   []string
	// props answers a GET, and probes are the URLs asked for.
	props  response
	probes []string
}

func serve(t *testing.T, name string, responses ...response) (model.Model, *server) {
	t.Helper()
	s := new(server)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.probes = append(s.probes, r.URL.String())
			w.WriteHeader(cmp.Or(s.props.status, http.StatusNotFound))
			_, _ = io.WriteString(w, s.props.body)
			return
		}
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		next := responses[min(len(s.bodies), len(responses)-1)]
		s.requests, s.bodies = append(s.requests, r), append(s.bodies, string(body))
		s.mu.Unlock()
		for name, value := range next.header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(cmp.Or(next.status, http.StatusOK))
		_, _ = io.WriteString(w, next.body)
	}))
	t.Cleanup(listener.Close)
	return open(t, name, listener.URL), s
}

func serveOpenAI(t *testing.T, responses ...response) (model.Model, *server) {
	t.Helper()
	return serve(t, "openai/m", responses...)
}

// sent returns what the nth request held at a gjson path.
func (s *server) sent(n int, path string) gjson.Result { return gjson.Get(s.bodies[n], path) }

func open(t *testing.T, name, url string) model.Model {
	t.Helper()
	m, err := model.Open(name, env{"OPENAI_BASE_URL": url + "/v1", "OPENAI_API_KEY": key, "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": key}.get)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

type env map[string]string

func (e env) get(name string) string { return e[name] }

func complete(t *testing.T, m model.Model, r *model.Request) *model.Reply {
	t.Helper()
	reply, err := m.Complete(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func ask(t *testing.T, m model.Model, r *model.Request) string {
	t.Helper()
	value, _, err := model.Ask(t.Context(), m, r, nil)
	if err != nil {
		t.Fatal(err)
	}
	return string(value)
}

// failure expects r to fail with an error of the given kind.
func failure(t *testing.T, m model.Model, r *model.Request, kind model.ErrorKind) model.Error {
	t.Helper()
	_, err := m.Complete(t.Context(), r)
	return ofKind(t, err, kind)
}

func ofKind(t *testing.T, err error, kind model.ErrorKind) model.Error {
	t.Helper()
	got, ok := errors.AsType[*model.Error](err)
	if !ok || got.Kind != kind {
		t.Fatalf("error = %v, want kind %q", err, kind)
	}
	return *got
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is not in:\n%s", part, text)
	}
}
