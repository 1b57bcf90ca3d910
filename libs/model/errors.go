package model

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/skillwright/skillwright/contracts"
)

// An ErrorKind says what could cure an error.
type ErrorKind string

// The kinds of error.
const (
	// Outage is a server that is down, overloaded or too slow. Trying again may help.
	Outage ErrorKind = "outage"
	// RateLimited is a request that came too soon. Waiting helps.
	RateLimited ErrorKind = "rate limited"
	// Refused is a bad key, an empty balance, an unknown model or a bad request. A person must change something.
	Refused ErrorKind = "refused"
	// Overflow is a conversation that does not fit the model's context. A shorter one may.
	Overflow ErrorKind = "context overflow"
	// Malformed is a reply that cannot be used: empty, cut off, or not what was asked for.
	Malformed ErrorKind = "malformed reply"
)

// An Error is a call of a model that gave no answer.
type Error struct {
	Kind ErrorKind
	// Message says what happened, in the server's words where it gave any.
	Message string
	// Status is the HTTP status of a failed response, or zero.
	Status int
	// RetryAfter is how long the server asked us to wait, or zero.
	RetryAfter time.Duration
	// Usage is what the failed call is known to have cost.
	Usage contracts.Usage
}

func (e *Error) Error() string {
	if e.Status != 0 {
		return fmt.Sprintf("model: %s (HTTP %d): %s", e.Kind, e.Status, e.Message)
	}
	return fmt.Sprintf("model: %s: %s", e.Kind, e.Message)
}

func errorf(kind ErrorKind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// charge returns err with spent added to its cost, if it is an *Error.
func charge(err error, spent contracts.Usage) error {
	failure, ok := errors.AsType[*Error](err)
	if !ok || spent == (contracts.Usage{}) {
		return err
	}
	charged := *failure
	charged.Usage = failure.Usage.Plus(spent)
	return &charged
}

// excerpt makes another program's words fit for an error: one short line, without the given keys.
func excerpt(text string, keys ...string) string {
	for _, key := range keys {
		// Shorter ones are the placeholders that local servers take, and would blank out parts of words.
		if len(key) >= 8 {
			text = strings.ReplaceAll(text, key, "[key]")
		}
	}
	return fmt.Sprintf("%.500s", strings.Join(strings.Fields(text), " "))
}
