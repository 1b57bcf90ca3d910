package model_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/libs/model"
)

func TestOpenAIRequest(t *testing.T) {
	m, s := serve(t, "openai/org/m", says(passed))
	complete(t, m, question())
	equal(t, "path", s.requests[0].URL.Path, "/v1/chat/completions")
	equal(t, "key", s.requests[0].Header.Get("Authorization"), "Bearer "+key)
	equal(t, "settings", s.sent(0, "[model,temperature]").Raw, `["org/m",0]`)
	equal(t, "format", s.sent(0, "response_format").Raw,
		`{"type":"json_schema","json_schema":{"name":"reply","strict":true,"schema":`+verdict+`}}`)
}

func TestOnlyClosedSchemasAreStrict(t *testing.T) {
	closed := func(property string) string {
		return `{"type":"object","properties":{"a":` + property + `},"required":["a"],"additionalProperties":false}`
	}
	for schema, want := range map[string]bool{
		closed(`{"type":"array","items":` + verdict + `}`):    true,
		closed(`{"anyOf":[{"type":"null"},` + verdict + `]}`): true,
		closed(`{"type":["object","null"]}`):                  false,
		closed(`{"type":"array"}`):                            false,
		closed(`{}`):                                          false,
		`{"type":"object","properties":{"a":{"type":"string"}},"additionalProperties":false}`: false,
	} {
		m, s := serveOpenAI(t, says("{}"))
		complete(t, m, &model.Request{Messages: user("Hello"), Schema: jsontext.Value(schema)})
		equal(t, schema, s.sent(0, "response_format.json_schema.strict").Bool(), want)
	}
}

func TestALongerConversationOnlyAppends(t *testing.T) {
	m, s := serveOpenAI(t, says("Hi"))
	complete(t, m, errand())
	complete(t, m, errand())
	complete(t, m, afterCall(`{"id":"W1"}`))
	equal(t, "equal requests", s.bodies[0], s.bodies[1])
	contains(t, s.bodies[2], strings.TrimSuffix(s.bodies[0], "]}"))
}

func TestAFailureIsNeverAnAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		response response
		kind     model.ErrorKind
	}{
		"error with 200": {fails(200, "upstream is down"), model.Outage},
		"web page":       {response{body: "<html>Sign in</html>"}, model.Outage},
		"no choices":     {response{body: `{"choices":[]}`}, model.Outage},
		"body cut short": {response{header: map[string]string{"Content-Length": "99"}, body: "{"}, model.Outage},
		"redirect":       {response{status: 307, header: map[string]string{"Location": "/elsewhere"}}, model.Refused},
		"refusal":        {message(`"refusal":"No."`), model.Refused},
		"filter":         {finished("content_filter", `"content":"Hi"`), model.Refused},
		"token limit":    {finished("length", `"content":"1234"`), model.Malformed},
		"too large":      {says(strings.Repeat("x", 17<<20)), model.Malformed},
		"context":        {fails(400, "request (9000 tokens) exceeds the available context size"), model.Overflow},
	} {
		t.Run(name, func(t *testing.T) {
			m, s := serveOpenAI(t, c.response)
			failure(t, m, greeting(), c.kind)
			equal(t, "requests", len(s.bodies), 1)
		})
	}
}

func TestErrorsHoldNoKeys(t *testing.T) {
	m, _ := serveOpenAI(t, fails(401, "Incorrect API key: "+key))
	err := failure(t, m, greeting(), model.Refused)
	equal(t, "echoed", err.Error(), "model: refused (HTTP 401): Incorrect API key: [key]")

	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	err = failure(t, open(t, "openai/m", hangsUp.URL+"/?token=in-the-url"), greeting(), model.Outage)
	equal(t, "URL shown", strings.Contains(err.Error(), "in-the-url"), false)
}

func TestCancellingIsNotAnOutage(t *testing.T) {
	m, _ := serveOpenAI(t, says("Hi"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.Complete(ctx, greeting()); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

func TestOpenSaysWhatIsMissing(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for _, c := range []struct{ name, url, want string }{
		{"gpt-5", "", "use openai/NAME"},
		{"openai/", "", "use openai/NAME"},
		{"openai/m", "", "set OPENAI_API_KEY"},
		{"openai/m", "localhost:8089", "OPENAI_BASE_URL must be a URL"},
		{"anthropic/m", "", "set ANTHROPIC_API_KEY"},
		{"claude", "", "install the claude command"},
		{"codex/m", "", "install the codex command"},
	} {
		_, err := model.Open(c.name, env{"OPENAI_BASE_URL": c.url}.get)
		if err == nil {
			t.Fatalf("%s was opened", c.name)
		}
		contains(t, err.Error(), c.want)
	}
}
