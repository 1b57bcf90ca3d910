package model

import "context"

// MaxTemperature is the highest that every provider takes.
const MaxTemperature = 1

// Sampling returns a model that asks m for every reply at a temperature.
func Sampling(m Model, temperature float64) Model { return sampling{m, temperature} }

type sampling struct {
	Model
	temperature float64
}

func (m sampling) Complete(ctx context.Context, r *Request) (*Reply, error) {
	warmed := *r
	warmed.Temperature = m.temperature
	return m.Model.Complete(ctx, &warmed)
}
