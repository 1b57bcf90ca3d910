// Package modeltest serves a scripted model to tests, over the same protocol as a real one.
package modeltest

import (
	"cmp"
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/libs/model"
)

// Serve starts an OpenAI-compatible server on loopback that lasts as long as the test, and returns the value for
// OPENAI_BASE_URL. Each request is passed to answer, which is called concurrently if requests are. It is the request
// as a model sees it: System ends with the text of the schema, if there is one.
//
// A [*model.Error] from answer reaches the client with the same kind, and any other error as an outage.
func Serve(tb testing.TB, answer func(*model.Request) (*model.Reply, error)) (baseURL string) {
	tb.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		var body request
		if err := json.UnmarshalRead(r.Body, &body); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		reply, err := answer(body.decode())
		if err != nil {
			fail(w, err)
			return
		}
		respond(w, http.StatusOK, encode(reply))
	})
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	return server.URL + "/v1"
}

func fail(w http.ResponseWriter, err error) {
	failure, ok := errors.AsType[*model.Error](err)
	if !ok {
		failure = &model.Error{Kind: model.Outage, Message: err.Error()}
	}
	status := http.StatusServiceUnavailable
	switch failure.Kind {
	case model.Malformed:
		respond(w, http.StatusOK, encode(&model.Reply{Usage: failure.Usage}))
		return
	case model.RateLimited:
		status = http.StatusTooManyRequests
	case model.Refused:
		status = http.StatusBadRequest
	case model.Overflow:
		status = http.StatusRequestEntityTooLarge
	}
	w.Header().Set("Retry-After-Ms", strconv.FormatInt(failure.RetryAfter.Milliseconds(), 10))
	respond(w, status, map[string]string{"error": cmp.Or(failure.Message, string(failure.Kind))})
}

func respond(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body, jsontext.AllowInvalidUTF8(true)) // Tests kill clients in mid-request.
}
