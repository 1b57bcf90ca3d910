// Package model talks to language models: any OpenAI-compatible server, Anthropic, and the claude and codex commands.
//
// [Open] returns a model that makes one attempt a call. [Retrying] adds patience with outages, and [Ask] turns a reply
// into a value that is known to be valid, since no server can be trusted to have applied a schema.
// [Cached], [Budgeted] and [Redacting] wrap a model for work that is done again and again, such as a build.
//
// Three things hold for every provider. A failure is an [*Error], never an empty answer. Equal requests give equal
// bytes, and a longer conversation only appends to them, so that prompt caches hit. No key appears in an error.
package model

import (
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
)

const (
	defaultMaxTokens = 4096
	maxResponseBytes = 16 << 20
	// callTimeout leaves room for a long reply from a model on a CPU.
	callTimeout = 10 * time.Minute
)

// A Model completes conversations. It is safe for concurrent use.
type Model interface {
	// Complete returns the model's next turn, which has text, calls or both. It fails with an [*Error], or with the
	// context's error. It does not change r.
	Complete(ctx context.Context, r *Request) (*Reply, error)
}

// A Request is a conversation so far.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool
	// Schema is a JSON Schema of type object for the reply's text. Its properties are asked for in the order written.
	Schema jsontext.Value
	// Described says that the messages tell what the reply must hold. Schema is then not added to System, where it
	// would keep a server's cache from serving requests that differ only in how they end.
	Described bool `json:",omitzero"`
	// MaxTokens bounds the reply. Zero means 4096. The claude and codex commands ignore it.
	MaxTokens int
	// Temperature is zero for the likeliest reply. A model that takes none, as the two commands do not, keeps its own.
	Temperature float64 `json:",omitzero"`
}

// A Role says who a message is from.
type Role string

// The roles.
const (
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// A Message is one turn of a conversation.
type Message struct {
	Role Role
	Text string
	// Calls are those that an Assistant made.
	Calls []Call
	// CallID names the call that a ToolResult answers.
	CallID string
}

// A Tool is something that the model may call.
type Tool struct {
	Name, Description string
	// Schema is the JSON Schema of the arguments. A tool without one takes none.
	Schema jsontext.Value
}

// A Call is a model's wish to run a tool. In a [Reply], ID is new to the conversation and Args is a JSON object, but
// neither Name nor Args has been checked against the tools.
type Call struct {
	ID, Name string
	Args     jsontext.Value
}

// A Reply is a model's turn, without its reasoning.
type Reply struct {
	Text  string          `json:"text"`
	Calls []Call          `json:"calls,omitempty"`
	Usage contracts.Usage `json:"usage"`
}
