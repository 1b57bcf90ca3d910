package model_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skillwright/skillwright/libs/model"
)

// flaky fails a number of times, and then answers. Each try costs one token.
type flaky struct {
	err             model.Error
	failures, tries int
}

func (f *flaky) Complete(context.Context, *model.Request) (*model.Reply, error) {
	if f.tries++; f.tries > f.failures {
		return &model.Reply{Text: "Hi", Usage: tokens(1, 0)}, nil
	}
	return nil, &model.Error{Kind: f.err.Kind, RetryAfter: f.err.RetryAfter, Usage: tokens(1, 0)}
}

func TestRetriesAreBoundedByKind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for kind, want := range map[model.ErrorKind]int{
			model.RateLimited: 6, model.Outage: 4, model.Malformed: 2, model.Refused: 1, model.Overflow: 1,
		} {
			m := &flaky{err: model.Error{Kind: kind}, failures: 99}
			err := failure(t, model.Retrying(m), greeting(), kind)
			equal(t, string(kind), m.tries, want)
			equal(t, "usage", err.Usage, tokens(int64(want), 0))
		}
	})
}

func TestRetriesWaitAsAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		m := &flaky{err: model.Error{Kind: model.RateLimited, RetryAfter: 7 * time.Second}, failures: 2}
		equal(t, "usage", complete(t, model.Retrying(m), greeting()).Usage, tokens(3, 0))
		equal(t, "wait", time.Since(start), 14*time.Second)
	})
}

func TestQuirkRetryAfterOfDays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		m := &flaky{err: model.Error{Kind: model.RateLimited, RetryAfter: 48 * time.Hour}, failures: 1}
		complete(t, model.Retrying(m), greeting())
		equal(t, "wait", time.Since(start), time.Minute)
	})
}

func TestADeadlineEndsTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		m := &flaky{err: model.Error{Kind: model.Outage, RetryAfter: time.Minute}, failures: 1}
		if _, err := model.Retrying(m).Complete(ctx, greeting()); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("error = %v", err)
		}
	})
}
