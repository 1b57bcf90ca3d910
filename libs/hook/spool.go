package hook

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/redact"
)

// A line is one line of a use's log. The first has Trace, without events, and Key if the skill is stored.
type line struct {
	Trace        *contracts.Trace        `json:"trace,omitzero"`
	Key          contracts.SkillKey      `json:"key,omitzero"`
	Event        *contracts.Event        `json:"event,omitzero"`
	Intervention *contracts.Intervention `json:"intervention,omitzero"`
	Firing       *contracts.Firing       `json:"firing,omitzero"`
}

// A recording is the trace in a log.
type recording struct {
	contracts.Trace
	key contracts.SkillKey
}

// readLog reads a use's log. A line that a killed hook left half written is passed over.
func readLog(name string) (*recording, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	r := new(recording)
	for text := range bytes.Lines(data) {
		var l line
		switch err := json.Unmarshal(text, &l, jsontext.AllowDuplicateNames(true)); {
		case err != nil:
		case l.Trace != nil:
			r.Trace, r.key = *l.Trace, l.Key
		case l.Event != nil:
			r.Events = append(r.Events, *l.Event)
		case l.Intervention != nil:
			r.Interventions = append(r.Interventions, *l.Intervention)
		case l.Firing != nil:
			r.Firings = append(r.Firings, *l.Firing)
		}
	}
	return r, nil
}

// Spool returns the folder in which the traces of finished uses wait to be published. It
// holds a folder for each skill, named by its key or, for a given build, by the key of its name.
func Spool(home string) string { return filepath.Join(home, "hooks", "spool") }

// spool turns a use's log into a trace in the spool, and removes the use's files. A use that made no call leaves nothing.
func (s *session) spool(log string) error {
	r, err := readLog(log)
	if err != nil {
		return err
	}
	if r.ID != "" && slices.ContainsFunc(r.Events, func(e contracts.Event) bool { return e.Kind == contracts.EventTool }) {
		// A secret may have stood bare before an event named it.
		var secrets redact.Memory
		for _, e := range r.Events {
			secrets.Apply(e.Text + " " + string(e.Args) + " " + e.Result)
		}
		for i := range r.Events {
			conceal(&secrets, &r.Events[i])
		}
		for i := range r.Firings {
			concealFiring(&secrets, &r.Firings[i])
		}
		data, err := contracts.Marshal(r.Trace)
		if err != nil {
			return err
		}
		dir := filepath.Join(Spool(s.Home), string(cmp.Or(r.key, contracts.NameKey(r.Skill))))
		staged := log + ".trace"
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(staged, append(data, '\n'), 0o600)); err != nil {
			return err
		}
		if err := os.Rename(staged, filepath.Join(dir, contracts.DigestOf(data).Short()+".jsonl")); err != nil {
			return err
		}
	}
	stem := strings.TrimSuffix(log, logFile)
	return errors.Join(history(stem).remove(), os.RemoveAll(stem+machineFile), os.Remove(log))
}

// spoolAll spools every log in the session, whatever its state says.
func (s *session) spoolAll() error {
	s.Uses = nil
	files, err := os.ReadDir(s.dir)
	for _, f := range files {
		if strings.HasSuffix(f.Name(), logFile) {
			err = errors.Join(err, s.spool(s.path(f.Name())))
		}
	}
	return err
}

// Sweep ends the sessions that have had no event for some time, since not every client says when one is over.
func Sweep(home string, idle time.Duration) error {
	dirs, err := os.ReadDir(sessions(home))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, dir := range dirs {
		s := &session{Hook: &Hook{Home: home}, dir: filepath.Join(sessions(home), dir.Name())}
		if info, statErr := os.Stat(s.path("state.json")); statErr != nil || time.Since(info.ModTime()) < idle {
			continue
		}
		if lockErr := s.acquire(lockWait); lockErr != nil {
			err = errors.Join(err, lockErr)
			continue
		}
		err = errors.Join(err, s.end(), s.lock.Close())
	}
	return err
}

// Spooled returns the files in the spool, by the name of their folder.
func Spooled(home string) (map[contracts.SkillKey][]string, error) {
	files, err := fs.Glob(os.DirFS(Spool(home)), "*/*.jsonl")
	spooled := map[contracts.SkillKey][]string{}
	for _, file := range files {
		key, _, _ := strings.Cut(file, "/")
		spooled[contracts.SkillKey(key)] = append(spooled[contracts.SkillKey(key)], filepath.Join(Spool(home), file))
	}
	return spooled, err
}
