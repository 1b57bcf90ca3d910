package hook

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/build"
	"github.com/skillwright/skillwright/libs/redact"
)

const stateFormat = "skillwright.hook-state/1"

// lockWait is how long an event waits for the others of its session, which parallel calls send at once.
const lockWait = 3 * time.Second

// forgotten is how long a session may be quiet before a new one clears it away.
const forgotten = 7 * 24 * time.Hour

// A session is one conversation of a client. Its folder holds:
//
//	lock            taken by each event
//	state.json      the state, which is small and is rewritten
//	N.log           the trace of use N, which only grows
//	N.seen          the tokens that use N has seen, which only grows
//	N.records       its calls on each key, which only grows
//	N.machine.json  the part of its machine that following needs
type session struct {
	*Hook
	state
	dir  string
	lock *flock.Flock
}

type state struct {
	Format string `json:"format"`
	Uses   []*use `json:"uses"`
	// Started counts the uses so far.
	Started int `json:"started"`
	// Prompt is the user's latest message, with which a use that starts now begins.
	Prompt string `json:"prompt,omitzero"`
	// Working lists the subagents and the commands that this turn has started in the background, for clients that do not tell at a stop.
	Working []string      `json:"working,omitempty"`
	Secrets redact.Memory `json:"secrets,omitempty"`
	// Latest is the digest of the latest prompt or finished call.
	Latest contracts.Digest `json:"latest,omitzero"`
}

func sessions(home string) string { return filepath.Join(home, "hooks", "sessions") }

// open locks the session of an event. It returns none where there is nothing to follow,
// and an error as well as a session if the state was damaged and has been given up.
func (h *Hook) open(e *event) (*session, error) {
	if len(h.Builds) == 0 && !build.AnyStored(h.Home) {
		return nil, nil
	}
	// The client's id is no name for a file.
	s := &session{Hook: h, dir: filepath.Join(sessions(h.Home), h.Client.name+"-"+contracts.DigestOf([]byte(e.session)).Short())}
	if err := s.acquire(lockWait); err != nil {
		return nil, err
	}
	return s, s.load()
}

func (s *session) acquire(wait time.Duration) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	s.lock = flock.New(s.path("lock"))
	if _, err := s.lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return fmt.Errorf("locking %s: %w", s.dir, err)
	}
	return nil
}

func (s *session) path(name string) string { return filepath.Join(s.dir, name) }

func (s *session) load() error {
	s.Format = stateFormat
	data, err := os.ReadFile(s.path("state.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return Sweep(s.Home, forgotten)
	}
	var loaded *state
	if err == nil {
		loaded, err = contracts.Decode[state](data, stateFormat)
	}
	if err != nil || slices.Contains(loaded.Uses, nil) {
		return errors.Join(fmt.Errorf("%s is damaged, so the session starts afresh", s.path("state.json")), s.spoolAll())
	}
	s.state = *loaded
	return nil
}

// repeats reports whether an event has just been handled, as it is twice where
// the hook is installed both for the user and for the project.
func (s *session) repeats(e *event) bool {
	if e.kind != prompted && (e.kind != finished || e.id == "") {
		if e.kind != invoked {
			s.Latest = ""
		}
		return false
	}
	previous := s.Latest
	s.Latest = contracts.DigestOf(fmt.Append(nil, e.text, e.id, e.args, e.result, e.failed))
	return s.Latest == previous
}

// save writes the state in place, which the lock makes safe. Renaming over a file would wait for the disk.
func (s *session) save() error {
	if s.dir == "" {
		return nil
	}
	for _, u := range s.Uses {
		if err := s.flush(u); err != nil {
			return err
		}
	}
	data, err := contracts.Marshal(s.state)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(s.path("state.json"), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Truncate(int64(len(data))), f.Close())
}

// close ends a use, and spools its trace.
func (s *session) close(u *use) error {
	s.Uses = slices.DeleteFunc(s.Uses, func(other *use) bool { return other == u })
	if err := s.flush(u); err != nil {
		return err
	}
	return s.spool(s.path(u.file(logFile)))
}

// end spools all the session's uses and removes it.
func (s *session) end() error {
	if err := s.spoolAll(); err != nil {
		return err
	}
	// Windows cannot remove a file that is open.
	err := errors.Join(s.lock.Close(), os.RemoveAll(s.dir))
	s.dir = ""
	return err
}
