package skill

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/skillwright/skillwright/libs/fault"
)

// Find returns the skills at or under path, sorted, each in a form that [Load]
// takes. A Markdown file gives itself. A folder gives every folder within six
// levels that has a SKILL.md, nested subskills too, and none is not an error.
//
// Links are followed, and a folder with several names is reported by its shallowest.
// Builds, .git and node_modules are passed over. The search fails with
// [ErrLimit] beyond 2,000 folders, not counting skills and what is in them.
func Find(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fault.Of(path, err)
	}
	if !info.IsDir() {
		if _, _, err := locate(path); err != nil {
			return nil, err
		}
		return []string{path}, nil
	}
	f := finder{seen: map[string]bool{}}
	if err := f.search(filepath.Clean(path)); err != nil {
		return nil, err
	}
	slices.Sort(f.skills)
	return f.skills, nil
}

// A finder gathers skills from one or more folders, visiting none twice.
type finder struct {
	seen   map[string]bool // by place.target
	skills []string
}

// A place is a folder that is yet to be searched.
type place struct {
	path    string // as the user would write it
	target  string // absolute, with links resolved
	depth   int
	inSkill bool
}

// search goes breadth first, so that each folder is met at its least depth.
func (f *finder) search(top string) error {
	target, err := resolve(top)
	if err != nil {
		return fault.Of(top, err)
	}
	strays := 0 // folders that belong to no skill
	for queue := []place{{path: top, target: target}}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		if f.seen[p.target] {
			continue
		}
		f.seen[p.target] = true
		children, err := os.ReadDir(p.target)
		if err != nil {
			if p.depth == 0 {
				return fault.Of(top, err)
			}
			continue // No client can load what it may not read.
		}
		if _, ok := entryAmong(children); ok {
			f.skills = append(f.skills, p.path)
			p.inSkill = true
		}
		if !p.inSkill {
			if strays++; strays > maxSearchFolders {
				return limitError(top, 0, "more than %d folders hold no skill; name a folder closer to the skills", maxSearchFolders)
			}
		}
		if p.depth < maxSearchDepth {
			queue = append(queue, p.subfolders(children)...)
		}
	}
	return nil
}

// subfolders returns those of p's children that may hold skills, links last.
// Unlike a bundle, a search enters hidden folders: clients keep skills in them.
func (p place) subfolders(children []fs.DirEntry) []place {
	var folders, links []place
	for _, child := range children {
		name := child.Name()
		isLink := child.Type()&fs.ModeSymlink != 0
		if name == ".git" || name == "node_modules" || !child.IsDir() && !isLink {
			continue
		}
		sub := place{path: filepath.Join(p.path, name), target: filepath.Join(p.target, name), depth: p.depth + 1, inSkill: p.inSkill}
		if isBuild(sub.target) {
			continue
		}
		if !isLink {
			folders = append(folders, sub)
		} else if target, err := filepath.EvalSymlinks(sub.target); err == nil && isDir(target) {
			// What lies behind a link is no part of the skill that holds the link.
			sub.target, sub.inSkill = target, false
			links = append(links, sub)
		}
	}
	return append(folders, links...)
}

// resolve returns the one name of a file that may have several.
func resolve(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
