// Package build writes and opens builds: folders that hold a machine, its report
// and a copy of its skill. A build depends on nothing but its contents. It holds
// no time, random id or absolute path, so it can be reviewed in git.
package build

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/replay"
	"github.com/skillwright/skillwright/libs/report"
)

// The names within a build.
const (
	MachineFile  = "machine.json"
	ReportFile   = "report.html"
	ManifestFile = "manifest.json"
	SkillFolder  = "skill"
)

// Contents is what a build is made from.
type Contents struct {
	Source  *contracts.Source
	Machine *contracts.Machine
	Review  *contracts.Review
}

// Is reports whether dir is a build, of this release or of another.
func Is(dir string) bool {
	data, err := os.ReadFile(filepath.Join(dir, ManifestFile))
	family, _ := path.Split(contracts.ManifestFormat)
	return err == nil && strings.HasPrefix(gjson.GetBytes(data, "format").Str, family)
}

func readManifest(dir string) (*contracts.Manifest, error) {
	name := filepath.Join(dir, ManifestFile)
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	manifest, err := contracts.Decode[contracts.Manifest](data, contracts.ManifestFormat)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return manifest, nil
}

// render returns the files of the build, the manifest first.
func (c Contents) render() ([]contracts.File, error) {
	spec, err := contracts.MarshalIndent(c.Machine)
	if err != nil {
		return nil, err
	}
	page, err := c.report()
	if err != nil {
		return nil, err
	}
	files := []contracts.File{{Path: ManifestFile}, {Path: MachineFile, Data: spec}, {Path: ReportFile, Data: page}}
	for _, f := range c.Source.Bundle.Files {
		// A source can come from the bus.
		if _, err := filepath.Localize(f.Path); err != nil || f.Path == "." {
			return nil, fmt.Errorf("the skill's file %q: %w", f.Path, fs.ErrInvalid)
		}
		f.Path = path.Join(SkillFolder, f.Path)
		files = append(files, f)
	}

	manifest := contracts.Manifest{
		Format: contracts.ManifestFormat,
		Name:   c.Machine.Name,
		Entry:  c.Source.Bundle.Entry,
		Traces: len(c.Review.Verdicts),
		Files:  make(map[string]contracts.Digest),
	}
	for _, f := range files[1:] {
		manifest.Files[f.Path] = contracts.DigestOf(f.Data)
	}
	files[0].Data, err = contracts.MarshalIndent(manifest)
	return files, err
}

// report lists the traces by id, so that the order in which they were read does not show.
func (c Contents) report() ([]byte, error) {
	m, err := machine.New(c.Machine)
	if err != nil {
		return nil, err
	}
	var verdicts []contracts.Verdict
	for _, digest := range slices.Sorted(maps.Keys(c.Review.Verdicts)) {
		verdicts = append(verdicts, c.Review.Verdicts[digest])
	}
	slices.SortStableFunc(verdicts, func(a, b contracts.Verdict) int { return cmp.Compare(a.ID, b.ID) })
	account := replay.Sum(m, verdicts)
	var page bytes.Buffer
	err = report.Render(&page, c.Machine, &c.Review.Check, &account)
	return page.Bytes(), err
}
