package build

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/skillwright/skillwright/contracts"
)

// A Stored is a skill whose current version is kept as plain files.
type Stored struct {
	contracts.Skill
	Version contracts.Digest
	// Dir is that version's build.
	Dir string
}

// List returns the skills that are stored under home.
func List(home string) ([]Stored, error) {
	skills, versions, err := shelved(home)
	stored := make([]Stored, len(skills))
	for i, s := range skills {
		stored[i] = Stored{s, versions[s], shelfOf(home, s.Key()).build()}
	}
	return stored, err
}

// Versions returns all the versions of the skill, in the order of their digests.
func (s Stored) Versions() ([]contracts.Digest, error) {
	return shelf(filepath.Dir(s.Dir)).digests()
}

// digests returns the versions whose machines are on a shelf.
func (s shelf) digests() (all []contracts.Digest, _ error) {
	files, err := os.ReadDir(s.versions())
	for _, f := range files {
		if digest, ok := strings.CutSuffix(f.Name(), ".json"); ok {
			all = append(all, contracts.Digest(digest))
		}
	}
	return all, err
}

// AnyStored reports whether a skill has ever been stored under home. It is much cheaper than List.
func AnyStored(home string) bool {
	_, err := os.Stat(shelves(home))
	return err == nil
}
