// Package validator is the service that checks candidates, the first stage of the gate.
package validator

import (
	"context"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/gate"
	"github.com/skillwright/skillwright/libs/store"
)

const name = "validator"

// Handlers returns the service's subscriptions.
func Handlers(st *store.Store) []bus.Handler {
	return []bus.Handler{
		bus.Handle(name, func(ctx context.Context, m *contracts.CandidateProposed) (contracts.Message, error) {
			return gate.Check(ctx, st, m)
		}),
	}
}
