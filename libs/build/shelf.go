package build

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/folder"
	"github.com/skillwright/skillwright/libs/store"
)

// A shelf is the folder of plain files that mirrors one stored skill, for commands that do not open the store:
//
//	current.json            which version is current; written last
//	current/                that version, as a build
//	versions/<digest>.json  the machine of each version
type shelf string

func shelves(home string) string { return filepath.Join(home, "skills") }

func shelfOf(home string, skill contracts.SkillKey) shelf {
	return shelf(filepath.Join(shelves(home), string(skill)))
}

func (s shelf) path(name string) string { return filepath.Join(string(s), name) }
func (s shelf) pointer() string         { return s.path("current.json") }
func (s shelf) build() string           { return s.path("current") }
func (s shelf) versions() string        { return s.path("versions") }

func (s shelf) machine(version contracts.Digest) string {
	return filepath.Join(s.versions(), string(version)+".json")
}

// current returns nil for a shelf that has not been filled.
func (s shelf) current() (*contracts.Current, error) {
	data, err := os.ReadFile(s.pointer())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	current, err := contracts.Decode[contracts.Current](data, contracts.CurrentFormat)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.pointer(), err)
	}
	return current, nil
}

// Shelve brings a skill's plain files under home up to date with the store.
func Shelve(ctx context.Context, st *store.Store, home string, skill contracts.SkillKey) error {
	s := shelfOf(home, skill)
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	// The store is read under the lock, so an older version never lands on a newer.
	lock := flock.New(s.path("lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	current, version, err := st.Current(ctx, skill)
	if current == nil {
		return err
	}
	if shelved, _ := s.current(); shelved != nil && *shelved == *current {
		return nil
	}

	contents, err := load(ctx, st, version)
	if err != nil {
		return err
	}
	if err := s.addVersions(ctx, st, current.Newest()); err != nil {
		return err
	}
	if contents.Zip == nil && version.Parent != "" { // Most versions have the text of the one before.
		contents.Zip = zipIn(s.build(), contents.Source.Bundle)
	}
	if err := Write(s.build(), contents); err != nil {
		return err
	}
	return writeJSON(s.pointer(), current)
}

// FirstZip returns the compressed bundle on a skill's shelf if that is of the same files, and otherwise nil.
// For a skill's first version, it is what compressing them with no workload gives.
func FirstZip(home string, skill contracts.SkillKey, source contracts.Bundle) *contracts.Zip {
	return zipIn(shelfOf(home, skill).build(), source)
}

// addVersions writes the machines of a version and its ancestors, the oldest
// first, so that one which is there vouches for all before it.
func (s shelf) addVersions(ctx context.Context, st *store.Store, digest contracts.Digest) error {
	if _, err := os.Stat(s.machine(digest)); digest == "" || err == nil {
		return nil
	}
	version, err := st.Version(ctx, digest)
	if err != nil {
		return err
	}
	if err := s.addVersions(ctx, st, version.Previous()); err != nil {
		return err
	}
	spec, err := st.Machine(ctx, version.Machine)
	if err != nil {
		return err
	}
	return writeJSON(s.machine(digest), spec)
}

// load reads the contents of a version that has passed the gate.
func load(ctx context.Context, st *store.Store, v *contracts.Version) (c Contents, err error) {
	if c.Source, err = st.Source(ctx, v.Source); err != nil {
		return c, err
	}
	if c.Machine, err = st.Machine(ctx, v.Machine); err != nil {
		return c, err
	}
	if v.Zip != "" {
		if c.Zip, err = st.Zip(ctx, v.Zip); err != nil {
			return c, err
		}
	}
	c.Review, err = st.Review(ctx, v.Review)
	return c, err
}

func writeJSON(name string, value any) error {
	data, err := contracts.MarshalIndent(value)
	if err != nil {
		return err
	}
	return folder.WriteFile(name, data, 0o666)
}
