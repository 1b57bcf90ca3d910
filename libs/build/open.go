package build

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/folder"
	"github.com/skillwright/skillwright/libs/jsonfile"
	"github.com/skillwright/skillwright/libs/machine"
)

// A Build is a machine and the file it was read from.
type Build struct {
	Machine     *contracts.Machine
	MachinePath string
}

// Open opens a build folder, a machine file, or a skill that is stored under
// home. It reads only plain files. A stored skill is given by its name, its key
// or its folder, and may be followed by @ and the first digits of a version.
func Open(home, ref string) (*Build, error) {
	name, err := locate(home, ref)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	spec, err := machine.Decode(data)
	if err != nil {
		return nil, jsonfile.At(name, err)
	}
	return &Build{Machine: spec, MachinePath: name}, nil
}

// locate returns the path of the machine file that ref stands for.
func locate(home, ref string) (string, error) {
	if Is(ref) {
		_, err := readManifest(ref)
		return filepath.Join(ref, MachineFile), err
	}
	if info, err := os.Stat(ref); err == nil && !info.IsDir() {
		return ref, nil
	}
	name, err := locateStored(home, ref)
	if unknown(err) {
		return "", fmt.Errorf("%s is not a build folder, a machine file or a stored skill: `skillwright build` makes one", ref)
	}
	return name, err
}

// unknown reports whether err says that a reference fits no skill.
func unknown(err error) bool {
	e, ok := errors.AsType[*contracts.SkillError](err)
	return ok && len(e.Matches) == 0
}

func locateStored(home, ref string) (string, error) {
	skills, versions, err := shelved(home)
	if err != nil {
		return "", err
	}
	// A name may hold an @ itself, so the whole is tried first.
	skill, err := find(skills, ref)
	if err == nil {
		return filepath.Join(shelfOf(home, skill.Key()).build(), MachineFile), nil
	}
	at := strings.LastIndexByte(ref, '@')
	if at <= 0 || !unknown(err) {
		return "", err
	}
	if skill, err = find(skills, ref[:at]); err != nil {
		return "", err
	}
	s := shelfOf(home, skill.Key())
	all, err := s.digests()
	if err != nil {
		return "", err
	}
	var matches []string
	for _, version := range all {
		if strings.HasPrefix(string(version), ref[at+1:]) {
			matches = append(matches, s.machine(version))
		}
	}
	if len(matches) != 1 {
		return "", fmt.Errorf("%d versions of %s begin with %q; the current one is %s", len(matches), skill.Name, ref[at+1:], versions[skill].Short())
	}
	return matches[0], nil
}

// find takes ref for a name or a key and, failing that, for a path.
func find(skills []contracts.Skill, ref string) (contracts.Skill, error) {
	skill, err := contracts.FindSkill(skills, ref)
	if err != nil {
		if skill, err := contracts.FindSkill(skills, folder.Resolve(ref)); err == nil {
			return skill, nil
		}
	}
	return skill, err
}

// shelved returns the skills under home, and the current version of each.
func shelved(home string) ([]contracts.Skill, map[contracts.Skill]contracts.Digest, error) {
	folders, err := os.ReadDir(shelves(home))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	var skills []contracts.Skill
	versions := make(map[contracts.Skill]contracts.Digest)
	for _, entry := range folders {
		if !entry.IsDir() {
			continue
		}
		current, err := shelfOf(home, contracts.SkillKey(entry.Name())).current()
		if err != nil {
			return nil, nil, err
		}
		if current != nil {
			skills, versions[current.Skill] = append(skills, current.Skill), current.Version
		}
	}
	return skills, versions, nil
}
