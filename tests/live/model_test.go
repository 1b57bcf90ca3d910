package live_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// Each reply claims to have cost this much.
const inputTokens, outputTokens = 100, 10

// A move is one reply of the model: a call of a tool or, with no tool, the text that ends a turn.
type move struct {
	tool string
	args object
	text string
	// given, if set, makes the move from the request.
	given func(request string) move
}

// An object is part of a message in a vendor's protocol.
type object = map[string]any

// A protocol sends the move of that number as a vendor's API would.
type protocol func(w io.Writer, number int, m move)

// A turn is a request for a move, with the state of the world as it came.
type turn struct {
	request string
	pushed  bool
}

// A model is a server on loopback that plays a script. It is also the client's
// proxy, and refuses what is meant for any other host.
type model struct {
	*httptest.Server
	t        *testing.T
	protocol protocol
	script   []move
	pushed   func() bool

	mu    sync.Mutex
	turns []turn
}

func newModel(t *testing.T, p protocol, script []move, pushed func() bool) *model {
	t.Helper()
	m := &model{t: t, protocol: p, script: script, pushed: pushed}
	m.Server = httptest.NewServer(m)
	t.Cleanup(m.Close)
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || r.URL.Host != "" {
		m.t.Logf("refused %s %s", r.Method, r.RequestURI)
		http.Error(w, "not part of the script", http.StatusForbidden)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // The client has hung up.
	}
	w.Header().Set("Content-Type", "text/event-stream")
	m.mu.Lock()
	defer m.mu.Unlock()
	number, next := len(m.turns), move{text: "Nothing to add."}
	// A request that offers no tools is for a title or the like, and takes no move.
	if gjson.GetBytes(body, "tools.0").Exists() {
		m.turns = append(m.turns, turn{string(body), m.pushed()})
		if number < len(m.script) {
			next = m.script[number]
		}
		if next.given != nil {
			next = next.given(string(body))
		}
	}
	m.protocol(w, number, next)
}

// played returns the turns so far. Turn n+1 shows what came of move n.
func (m *model) played() []turn {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.turns
}

// send writes a server-sent event, which is named after its type if it has one.
func send(w io.Writer, event object) {
	if name, ok := event["type"]; ok {
		fmt.Fprintf(w, "event: %s\n", name)
	}
	fmt.Fprintf(w, "data: %s\n\n", encode(event))
}

func encode(o object) string {
	data, err := json.Marshal(o)
	if err != nil {
		panic(err)
	}
	return string(data)
}
