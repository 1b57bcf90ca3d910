package bus

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

var (
	errLost     = errors.New("the connection to NATS was lost")
	errNoRoom   = errors.New("a service is waiting for room")
	errDiskFull = errors.New("the embedded server could not write")
)

// Full reports whether the store refused a write for want of room. What it had acknowledged is kept.
func Full(err error) bool {
	return errors.Is(err, errNoRoom) || errors.Is(err, errDiskFull) || hasCode(err,
		server.JSInsufficientResourcesErr, server.JSAccountResourcesExceededErr, server.JSStorageResourcesExceededErr, server.JSStreamStoreFailedF)
}

// TooLarge reports whether a message was refused for its size.
func TooLarge(err error) bool {
	return errors.Is(err, nats.ErrMaxPayload) || hasCode(err, server.JSStreamMessageExceedsMaximumErr)
}

// Unavailable reports whether the store could not answer for now, as while it elects
// a leader. That is no fault of the request, which may yet have been carried out.
func Unavailable(err error) bool {
	if _, web := errors.AsType[*url.Error](err); web {
		return false // A model's server has timed out, not the store.
	}
	if api, ok := errors.AsType[*jetstream.APIError](err); ok && api.Code == http.StatusServiceUnavailable {
		return !Full(err) && !hasCode(err, server.JSNotEnabledErr, server.JSNotEnabledForAccountErr)
	}
	return hasCode(err, server.JSClusterNoPeersErrF, server.JSClusterNotLeaderErr, server.JSStreamOfflineErr, server.JSStreamTooManyRequests) ||
		slices.ContainsFunc([]error{
			context.DeadlineExceeded, nats.ErrTimeout, nats.ErrNoResponders,
			jetstream.ErrNoStreamResponse, jetstream.ErrNoHeartbeat, jetstream.ErrConsumerLeadershipChanged, jetstream.ErrServerShutdown,
		}, func(target error) bool { return errors.Is(err, target) })
}

func hasCode(err error, codes ...server.ErrorIdentifier) bool {
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, server.ErrorIdentifier(api.ErrorCode))
}

// explain says what the server's words for a full store mean.
func explain(err error) error {
	if !Full(err) {
		return err
	}
	return fmt.Errorf("the store is full: %w. Nothing that it has accepted is lost: free some disk or raise JetStream's limit, and try again", err)
}

// Persist repeats a request while the store is unavailable, for long enough to see an election out. It must be safe to repeat.
func Persist[T any](ctx context.Context, request func() (T, error)) (T, error) {
	return backoff.Retry(ctx, func() (T, error) {
		result, err := request()
		if err != nil && !Unavailable(err) {
			err = backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithBackOff(pauses()), backoff.WithMaxElapsedTime(patience))
}

// pauses returns the waits between tries. They are spread, so that a fleet does not come back all at once.
func pauses() backoff.BackOff {
	return &backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, RandomizationFactor: 0.5, Multiplier: 1.5, MaxInterval: 2 * time.Second}
}

// sleep waits, unless ctx ends first.
func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
