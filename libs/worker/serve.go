package worker

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/libs/journal"
)

// recheck is how soon a pool looks again at a run that another process has.
const recheck = time.Second

// A Shift says which runs a worker takes, and how many.
type Shift struct {
	Pools  []contracts.Pool
	Models []string
	GPUs   []contracts.GPU
	// Slots is how many runs the worker has at once, over all its pools.
	Slots int
	// Drain is how long those runs may go on once the worker has been told to stop.
	Drain time.Duration
	// Ready, if set, is called when the worker has joined its pools.
	Ready func()
	// Turn, if set, is called when the worker takes a run up, and what it returns when it leaves the run.
	Turn func() (over func(contracts.Phase))
}

// Serve takes runs from the shift's pools until ctx ends or the bus fails. Then it drains: its runs
// get some time to end, and the rest are handed back between two tasks. No task is cut short.
func (w *Worker) Serve(ctx context.Context, link Link, shift Shift) error {
	if err := w.mend(ctx, link); err != nil {
		return err
	}
	var queues []*bus.Pool
	for _, pool := range shift.Pools {
		queue, err := link.Runs.Join(ctx, pool)
		if err != nil {
			return err
		}
		queues = append(queues, queue)
	}
	taking, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s := &server{Worker: w, Shift: shift, link: link, fail: stop, slots: make(chan struct{}, shift.Slots), handBack: make(chan struct{})}
	leave, err := link.Bus.Answer(contracts.WorkersSubject, func([]byte) []byte { return s.describe(taking.Err() != nil) })
	if err != nil {
		return err
	}
	defer leave()
	if shift.Ready != nil {
		shift.Ready()
	}

	for _, queue := range queues {
		s.running.Go(func() { s.takeFrom(taking, queue) })
	}
	<-taking.Done()
	defer time.AfterFunc(shift.Drain, func() { close(s.handBack) }).Stop()
	s.running.Wait()
	return context.Cause(taking)
}

// A server is a worker on one shift and one link.
type server struct {
	*Worker
	Shift
	link Link
	fail func(error)
	// slots holds a token for each run in hand. A request is kept only if it can be served at once.
	slots    chan struct{}
	busy     atomic.Int32
	handBack chan struct{}
	running  sync.WaitGroup
}

// takeFrom serves one pool. Pools that have requests take turns at the slots, and one that has none holds no slot.
func (s *server) takeFrom(ctx context.Context, queue *bus.Pool) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
			return
		case s.slots <- struct{}{}:
		}
		lease := queue.TakeWaiting(ctx)
		if lease == nil {
			<-s.slots
			if lease = s.await(ctx, queue); lease == nil {
				continue
			}
		}
		s.running.Go(func() {
			defer func() { <-s.slots }()
			if err := s.serve(ctx, lease); err != nil {
				s.fail(err)
			}
		})
	}
}

// await waits for an idle pool's next request, and takes a slot for it. If other
// pools have filled the slots meanwhile, it hands the request back and returns nil.
func (s *server) await(ctx context.Context, queue *bus.Pool) (lease *bus.Lease) {
	var err error
	for lease == nil && err == nil && ctx.Err() == nil {
		lease, err = queue.Take(ctx)
	}
	if lease != nil {
		select {
		case s.slots <- struct{}{}:
			return lease
		default:
			err = lease.Defer(0)
		}
	}
	if err != nil {
		s.fail(err)
	}
	return nil
}

// serve ends a lease. The request stays in its queue for as long as the run could need a worker.
func (s *server) serve(ctx context.Context, lease *bus.Lease) error {
	if ctx.Err() != nil {
		return lease.Defer(0)
	}
	s.busy.Add(1)
	defer s.busy.Add(-1)
	var status contracts.RunStatus
	if s.Turn != nil {
		over := s.Turn()
		defer func() { over(status.Phase) }()
	}
	status, err := s.drive(context.WithoutCancel(ctx), s.link, lease.Run, s.handBack)
	// A run's id is the correlation of all that follows from it.
	log := s.link.Bus.Log().With().Str("service", "executor").Str("run", string(lease.Run)).Str("correlation", string(lease.Run)).Logger()
	log.Info().Err(err).Str("phase", string(status.Phase)).Int("steps", status.Steps).Msg("turn over")
	switch {
	case errors.Is(err, journal.ErrNoRun):
		return lease.Finish()
	case errors.Is(err, ErrHeld):
		return lease.Defer(recheck)
	case err != nil && s.link.Bus.Connected():
		// One run's trouble must not stop the others.
		log.Warn().Err(err).Msg("putting the run back")
		return lease.Defer(recheck)
	case err != nil:
		return errors.Join(err, lease.Defer(0))
	case status.Phase == contracts.PhaseQueued:
		return lease.Defer(0)
	default:
		return lease.Finish()
	}
}

func (s *server) describe(draining bool) []byte {
	host, _ := os.Hostname() // A worker with no name is still worth listing.
	data, _ := contracts.Marshal(contracts.Worker{
		Format: contracts.WorkerFormat, Host: host, PID: os.Getpid(),
		Pools: s.Pools, Models: s.Models, GPUs: s.GPUs,
		Slots: s.Slots, Busy: int(s.busy.Load()), Draining: draining,
	}) // Strings and numbers can be encoded.
	return data
}
