package bus

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sourcegraph/conc"

	"github.com/skillwright/skillwright/contracts"
)

// run calls work on an embedded bus in dir, and fails the test if it fails.
func run(t *testing.T, dir string, work func(context.Context, *Bus) error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := Run(ctx, Config{Dir: dir}, work); err != nil {
		t.Error(err)
	}
}

func request() *contracts.BuildRequested {
	return &contracts.BuildRequested{Header: contracts.NewHeader("skill"), Source: contracts.DigestOf(nil)}
}

// answering returns a compiler that answers a request once job has succeeded.
func answering(job func(context.Context) error) []Handler {
	return []Handler{Handle("compiler", func(ctx context.Context, m *contracts.BuildRequested) (contracts.Message, error) {
		return &contracts.JobFinished{Header: m.Next()}, job(ctx)
	})}
}

// ask publishes a request and waits for its answer.
func ask(ctx context.Context, b *Bus) error {
	m := request()
	watch, err := b.Watch(ctx, m.Header, contracts.TopicJobFinished)
	if err != nil {
		return err
	}
	defer watch.Close()
	if err := b.Publish(ctx, m); err != nil {
		return err
	}
	_, err = watch.Next(ctx)
	return err
}

func queued(ctx context.Context, b *Bus) (uint64, error) {
	stream, err := b.js.Stream(ctx, eventStream)
	if err != nil {
		return 0, err
	}
	return stream.CachedInfo().State.Msgs, nil
}

func TestFailingHandlers(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		job    func(call int32) error
		calls  int32
		reason string
	}{
		"recovers": {calls: 2, job: func(call int32) error {
			if call == 1 {
				return errors.New("not yet")
			}
			return nil
		}},
		"keeps failing": {calls: maxTries, reason: "out of ink", job: func(int32) error { return errors.New("out of ink") }},
		"panics":        {calls: 1, reason: "panic: torn", job: func(int32) error { panic("torn") }},
		"outlasts the ack wait": {calls: 1, job: func(int32) error {
			time.Sleep(ackWait + time.Second)
			return nil
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var calls atomic.Int32
			run(t, t.TempDir(), func(ctx context.Context, b *Bus) error {
				handlers := answering(func(context.Context) error { return test.job(calls.Add(1)) })
				err := b.ServeWhile(ctx, handlers, func(ctx context.Context) error { return ask(ctx, b) })
				if dead, ok := errors.AsType[*contracts.DeadLetterError](err); ok && dead.Letter.Reason == test.reason {
					return nil
				} else if test.reason != "" {
					t.Errorf("got %v, want a dead letter that says %q", err, test.reason)
				}
				return err
			})
			if calls.Load() != test.calls {
				t.Errorf("the handler was called %d times, want %d", calls.Load(), test.calls)
			}
		})
	}
}

func TestInvalidMessageIsKeptAndBlocksNothing(t *testing.T) {
	t.Parallel()
	run(t, t.TempDir(), func(ctx context.Context, b *Bus) error {
		watch, err := b.Watch(ctx, contracts.Header{Correlation: "bad"})
		if err != nil {
			return err
		}
		defer watch.Close()
		const secret = "correct-horse-9"
		invalid := `{"id":"bad","password":"` + secret + `","padding":"` + strings.Repeat("x", 1000<<10) + `"}`
		if _, err := b.js.Publish(ctx, contracts.TopicBuildRequested.Subject("skill"), []byte(invalid)); err != nil {
			return err
		}
		if err := b.ServeWhile(ctx, answering(context.Cause), func(ctx context.Context) error {
			if _, err := watch.Next(ctx); err == nil || !strings.Contains(err.Error(), `missing properties: ["source"]`) {
				t.Errorf("the sender heard %v", err)
			}
			return ask(ctx, b)
		}); err != nil {
			return err
		}

		dead, err := b.DeadLetters(ctx)
		if err != nil {
			return err
		}
		letter, err := dead.Get(ctx, 1)
		if err != nil {
			return err
		}
		if letter.Truncated || !strings.HasPrefix(string(letter.Data), `{"id":"bad"`) || !strings.HasSuffix(string(letter.Data), `xx"}`) {
			t.Errorf("the letter holds %d bytes, truncated: %v", len(letter.Data), letter.Truncated)
		}
		msg, err := dead.stream.GetMsg(ctx, 1)
		if err != nil {
			return err
		}
		if strings.Contains(string(letter.Data), secret) {
			t.Error("the letter keeps a secret")
		}
		return contracts.Validate("dead-letter", msg.Data)
	})
}

func TestMessageThatNoProcessFinishesIsBuried(t *testing.T) {
	t.Parallel()
	run(t, t.TempDir(), func(ctx context.Context, b *Bus) error {
		m := request()
		watch, err := b.Watch(ctx, m.Header, contracts.TopicJobFinished)
		if err != nil {
			return err
		}
		defer watch.Close()
		if err := b.Publish(ctx, m); err != nil {
			return err
		}
		for range maxDeliveries {
			msg, err := b.queues[Queue{"compiler", m.Topic()}].Next()
			if err != nil {
				return err
			}
			if err := msg.Nak(); err != nil {
				return err
			}
		}
		return b.ServeWhile(ctx, answering(context.Cause), func(ctx context.Context) error {
			if _, err := watch.Next(ctx); err == nil || !strings.Contains(err.Error(), "none finished") {
				t.Errorf("the sender heard %v", err)
			}
			return nil
		})
	})
}

func TestUnfinishedWorkGoesToTheNextProcess(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	started := make(chan struct{}, 1)
	serve := func(job func(context.Context) error, before func(context.Context, *Bus) error) {
		run(t, dir, func(ctx context.Context, b *Bus) error {
			handlers := answering(func(ctx context.Context) error { started <- struct{}{}; return job(ctx) })
			return b.ServeWhile(ctx, handlers, func(ctx context.Context) error {
				if err := before(ctx, b); err != nil {
					return err
				}
				select {
				case <-started:
					return nil
				case <-ctx.Done():
					return ctx.Err()
				}
			})
		})
	}
	serve(func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
		func(ctx context.Context, b *Bus) error { return b.Publish(ctx, request()) })
	serve(context.Cause, func(context.Context, *Bus) error { return nil })
	run(t, dir, func(ctx context.Context, b *Bus) error {
		n, err := queued(ctx, b)
		if n != 0 {
			t.Errorf("%d messages are left", n)
		}
		return err
	})
}

func TestGuestTakesOver(t *testing.T) {
	t.Parallel()
	for name, folder := range map[string]string{"short path": "b", "path too long for a socket": strings.Repeat("b", 120)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(t.TempDir(), folder)
			var guest conc.WaitGroup
			var roles []bool
			joined := make(chan struct{})
			visit := func(ctx context.Context, b *Bus) error {
				if roles = append(roles, b.Guest()); b.Guest() {
					err := b.Publish(ctx, request())
					close(joined)
					<-ctx.Done()
					return errors.Join(err, ctx.Err())
				}
				n, err := queued(ctx, b)
				if n != 1 {
					t.Errorf("the new host finds %d messages, want the guest's one", n)
				}
				return err
			}
			run(t, dir, func(ctx context.Context, _ *Bus) error {
				guest.Go(func() { run(t, dir, visit) })
				select {
				case <-joined:
				case <-ctx.Done():
				}
				return ctx.Err()
			})
			guest.Wait()
			if len(roles) != 2 || !roles[0] || roles[1] {
				t.Errorf("Guest() was %v, want true and then false", roles)
			}
			if info, err := os.Stat(dir); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
				t.Errorf("the folder is not private: %v, %v", info.Mode(), err)
			}
		})
	}
}

func TestFailedWorkIsNotRepeated(t *testing.T) {
	t.Parallel()
	calls, failure := 0, errors.New("bad input")
	err := Run(t.Context(), Config{Dir: t.TempDir()}, func(context.Context, *Bus) error { calls++; return failure })
	if !errors.Is(err, failure) || calls != 1 {
		t.Errorf("Run = %v after %d calls", err, calls)
	}
}

func TestServerThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "jetstream"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	err := Run(t.Context(), Config{Dir: dir}, func(context.Context, *Bus) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "not a directory") {
		t.Errorf("Run = %v", err)
	}
}

func TestADrainFinishesAJobThatWaitsForTheGate(t *testing.T) {
	t.Parallel()
	ctx, signal := context.WithCancel(t.Context())
	digest, outcomes := contracts.DigestOf(nil), make(chan Outcome, 2)
	candidate := contracts.Candidate{ID: "c", Version: contracts.Version{Format: contracts.VersionFormat, Source: digest, Machine: digest, Behaviour: digest}}
	config := Config{Dir: t.TempDir(), Drain: time.Minute, Observe: func(d Delivery) { outcomes <- d.Outcome }}
	err := Run(ctx, config, func(ctx context.Context, b *Bus) error {
		checked := make(chan struct{})
		handlers := append(answering(func(ctx context.Context) error {
			signal()
			time.Sleep(2 * grace)
			if err := b.Publish(ctx, &contracts.CandidateProposed{Header: contracts.NewHeader("skill"), Candidate: candidate}); err != nil {
				return err
			}
			select {
			case <-checked:
			case <-ctx.Done():
			}
			return ctx.Err()
		}), Handle("validator", func(context.Context, *contracts.CandidateProposed) (contracts.Message, error) {
			close(checked)
			return nil, nil
		}))
		return b.ServeWhile(ctx, handlers, func(ctx context.Context) error { return ask(ctx, b) })
	})
	if !errors.Is(err, context.Canceled) || len(outcomes) != 2 || <-outcomes != Handled || <-outcomes != Handled {
		t.Errorf("Run = %v, and not both messages were handled", err)
	}
}
