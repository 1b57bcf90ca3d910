package build

import (
	"os"
	"path/filepath"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/skill"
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

// IsOf reports whether the build in dir was made from a skill as it now is. Only
// the files that the compiler reads count: the entry and skillwright.yaml.
func IsOf(dir string, s *skill.Skill) (bool, error) {
	manifest, err := readManifest(dir)
	if err != nil {
		return false, err
	}
	for built, name := range map[string]string{manifest.Entry: s.Entry, contracts.ConfigFile: contracts.ConfigFile} {
		var digest contracts.Digest
		if data, err := s.ReadFile(name); err == nil {
			digest = contracts.DigestOf(data)
		}
		if manifest.Files[filepath.ToSlash(filepath.Join(SkillFolder, built))] != digest {
			return false, nil
		}
	}
	return true, nil
}

// SkillOf returns the copy of the skill in the build in dir.
func SkillOf(dir string) (*skill.Skill, error) {
	manifest, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	return skill.Load(filepath.Join(dir, SkillFolder, manifest.Entry))
}

// AnyStored reports whether a skill has ever been stored under home. It is much cheaper than List.
func AnyStored(home string) bool {
	_, err := os.Stat(shelves(home))
	return err == nil
}
