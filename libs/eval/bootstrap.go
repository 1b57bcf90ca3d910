package eval

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// MinTasks is the fewest tasks that give intervals. With fewer, one arm would win them all by chance more than 1 time in 20.
	MinTasks = 6

	resamples = 2000
	// tail is the number of resamples beyond each end of a 95% interval.
	tail = resamples / 40
)

// An Estimate is a figure, with its 95% interval if there is one.
type Estimate struct {
	Value    float64   `json:"value"`
	Interval *Interval `json:"interval,omitzero"`
}

// An Interval holds the middle 95% of a figure's values over resampled tasks.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A bootstrap holds samples of tasks, drawn with replacement. Tasks are drawn, and not runs, because the runs
// of one task are not independent. Every figure uses the same samples, which is what pairs the arms.
type bootstrap struct {
	whole   []int
	samples [][]int
}

func newBootstrap(tasks int, seed uint64) *bootstrap {
	b := &bootstrap{whole: make([]int, tasks)}
	for i := range b.whole {
		b.whole[i] = i
	}
	if tasks < MinTasks {
		return b
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for range resamples {
		sample := make([]int, tasks)
		for i := range sample {
			sample[i] = random.IntN(tasks)
		}
		b.samples = append(b.samples, sample)
	}
	return b
}

// estimate returns a figure of all the tasks, or nil if it is undefined. A sample
// in which it is undefined could lie anywhere, and so counts against both ends of the interval.
func (b *bootstrap) estimate(figure func(sample []int) float64) *Estimate {
	e := &Estimate{Value: figure(b.whole)}
	if !finite(e.Value) {
		return nil
	}
	var values []float64
	for _, sample := range b.samples {
		if v := figure(sample); !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	slices.Sort(values)
	if skip := tail - (resamples - len(values)); skip >= 0 {
		if low, high := values[skip], values[len(values)-1-skip]; finite(low) && finite(high) {
			e.Interval = &Interval{low, high}
		}
	}
	return e
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// A column holds the fractions of one measure in one arm, by task.
type column []fraction

// of returns the measure of a sample of tasks.
func (c column) of(sample []int) float64 {
	var over, under float64
	for _, i := range sample {
		over, under = over+c[i].over, under+c[i].under
	}
	return over / under
}
