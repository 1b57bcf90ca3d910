package contracts

// WorkerFormat is the value of Worker.Format.
const WorkerFormat = "skillwright.worker/1"

// The subjects on which live processes answer. No stream keeps their messages.
const (
	// WorkersSubject is answered by every worker, with a Worker.
	WorkersSubject = SubjectPrefix + "workers"
	// HolderPrefix and a run's id make the subject on which the process that has the run answers.
	HolderPrefix = SubjectPrefix + "run.holder."
)

// A Pool names the workers that share one queue of runs.
type Pool string

// PoolOf returns the pool that serves a model. Runs with no model have one too.
func PoolOf(model string) Pool {
	if model == "" {
		return "default"
	}
	return Pool(model)
}

// Token returns the pool's name, escaped as a skill's is.
func (p Pool) Token() string { return string(NameKey(string(p))) }

// Subject returns the subject of the pool's requests.
func (p Pool) Subject() string { return SubjectPrefix + string(TopicRunRequested) + "." + p.Token() }

// RunRequested asks a pool to carry a run on from the end of its journal.
type RunRequested struct {
	Header
	Run  RunID `json:"run" jsonschema:"pattern=^[A-Za-z0-9_-]+$,maxLength=64"`
	Pool Pool  `json:"pool"`
}

// Topic implements Message.
func (*RunRequested) Topic() Topic { return TopicRunRequested }

// A Worker is what an executor tells of itself.
type Worker struct {
	Format string   `json:"format"`
	Host   string   `json:"host"`
	PID    int      `json:"pid"`
	Pools  []Pool   `json:"pools"`
	Models []string `json:"models"`
	GPUs   []GPU    `json:"gpus"`
	// Slots is how many runs it takes at once, and Busy how many it has.
	Slots int `json:"slots"`
	Busy  int `json:"busy"`
	// Draining says that it takes no more.
	Draining bool `json:"draining"`
}

// A GPU is one of a worker's accelerators.
type GPU struct {
	Name string `json:"name"`
	// MemoryMiB is 0 if the driver does not tell.
	MemoryMiB int `json:"memory_mib"`
}
