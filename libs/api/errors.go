package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/journal"
	"github.com/skillwright/skillwright/libs/redact"
)

// errImpatient ends a request that has had its time.
var errImpatient = errors.New("the services did not answer within 2 minutes; what was sent may still take effect")

// A problem is the body of every reply whose status is 400 or more.
type problem struct {
	Error string `json:"error"`
}

// A statusError is a fault of the request, with the status that tells it.
type statusError struct {
	status  int
	message string
}

func (e *statusError) Error() string { return e.message }

func refusal(status int, format string, args ...any) error {
	return &statusError{status, fmt.Sprintf(format, args...)}
}

// Refuse answers a request with a problem.
func Refuse(w http.ResponseWriter, status int, message string) {
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	_ = writeJSON(w, status, problem{message}) // A string can be encoded.
}

func (s *server) fail(r *request, err error) {
	if errors.Is(err, context.Canceled) {
		err = cmp.Or(context.Cause(r.Context()), err)
	}
	status := s.statusOf(err)
	if status >= http.StatusInternalServerError && !errors.Is(err, context.Canceled) {
		s.Bus.Log().Error().Err(err).Str("route", r.Pattern).Int("status", status).Msg("a request failed")
	}
	Refuse(r.w, status, redact.Text(err.Error()))
}

func (s *server) statusOf(err error) int {
	if e, ok := errors.AsType[*statusError](err); ok {
		return e.status
	}
	switch {
	case errors.Is(err, journal.ErrNoRun):
		return http.StatusNotFound
	case bus.TooLarge(err):
		return http.StatusRequestEntityTooLarge
	case bus.Full(err):
		return http.StatusInsufficientStorage
	case errors.Is(err, errImpatient):
		return http.StatusGatewayTimeout
	case bus.Unavailable(err), errors.Is(err, context.Canceled), !s.Bus.Connected():
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}
