package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
)

// Fleet returns the workers that are on a bus now, by host and process.
func Fleet(b *bus.Bus) ([]*contracts.Worker, error) {
	replies, err := b.Survey(contracts.WorkersSubject)
	if err != nil {
		return nil, fmt.Errorf("asking for the workers: %w", err)
	}
	workers := make([]*contracts.Worker, len(replies))
	for i, reply := range replies {
		if workers[i], err = contracts.Decode[contracts.Worker](reply, contracts.WorkerFormat); err != nil {
			return nil, fmt.Errorf("a worker's answer: %w", err)
		}
	}
	slices.SortFunc(workers, func(a, b *contracts.Worker) int { return cmp.Or(cmp.Compare(a.Host, b.Host), a.PID-b.PID) })
	return workers, nil
}

// Serves reports whether any worker on a bus takes a pool's runs.
func Serves(b *bus.Bus, pool contracts.Pool) (bool, error) {
	workers, err := Fleet(b)
	return slices.ContainsFunc(workers, func(w *contracts.Worker) bool { return !w.Draining && slices.Contains(w.Pools, pool) }), err
}

// GPUs returns this machine's NVIDIA GPUs. Without nvidia-smi it has none.
func GPUs(ctx context.Context) ([]contracts.GPU, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	out, err := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu=memory.total,name", "--format=csv,noheader,nounits").Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("nvidia-smi: %w", err)
	}
	var gpus []contracts.GPU
	for line := range strings.Lines(string(out)) {
		if memory, name, ok := strings.Cut(line, ","); ok {
			mib, _ := strconv.Atoi(strings.TrimSpace(memory)) // A GPU that shares the host's memory says "[N/A]".
			gpus = append(gpus, contracts.GPU{Name: strings.TrimSpace(name), MemoryMiB: mib})
		}
	}
	return gpus, nil
}
