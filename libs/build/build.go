// Package build writes and opens builds: folders that hold a machine, its programs and
// guardrails, its report and its skill, compressed. A build depends on nothing but its contents. It holds
// no time, random id or absolute path, so it can be reviewed in git.
package build

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/compress"
	"github.com/skillwright/skillwright/libs/guardrail"
	"github.com/skillwright/skillwright/libs/report"
	"github.com/skillwright/skillwright/libs/store"
)

// The names within a build.
const (
	MachineFile   = "machine.json"
	ReportFile    = "report.html"
	ManifestFile  = "manifest.json"
	SkillFolder   = "skill"
	ProgramFolder = "programs"
)

// Contents is what a build is made from.
type Contents struct {
	// Source is nil for a machine alone, whose build then has no skill.
	Source  *contracts.Source
	Machine *contracts.Machine
	Review  *contracts.Review
	// Zip is the compressed bundle. If it is nil, the source is compressed afresh, for Workload.
	Zip      *contracts.Zip
	Workload contracts.Workload
}

// Is reports whether dir is a build, of this release or of another.
func Is(dir string) bool {
	data, err := os.ReadFile(filepath.Join(dir, ManifestFile))
	family, _ := path.Split(contracts.ManifestFormat)
	return err == nil && strings.HasPrefix(gjson.GetBytes(data, "format").Str, family)
}

// HasSkill reports whether dir is a build, and not one of a machine alone.
func HasSkill(dir string) bool {
	manifest, err := readManifest(dir)
	return Is(dir) && (err != nil || manifest.Entry != "") // Whoever reads a damaged one reports that.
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
	manifest := contracts.Manifest{Format: contracts.ManifestFormat, Name: c.Machine.Name, Traces: c.Review.Synopsis.Runs.Total(), Files: map[string]contracts.Digest{}}
	var compression *report.Compression
	var copied contracts.Bundle
	if c.Source != nil {
		if compression, err = c.compression(); err != nil {
			return nil, err
		}
		sealed, err := compress.Seal(c.Source.Bundle, compression.Zip)
		if err != nil {
			return nil, err
		}
		copied, manifest.Entry = compress.Output(c.Source.Bundle, compression.Zip).With(sealed), c.Source.Bundle.Entry
		manifest.Texts = slices.Compact([]contracts.Digest{c.Source.Bundle.Text(), cmp.Or(c.Source.Unpatched, c.Source.Bundle.Text())})
	}
	page, err := c.report(compression)
	if err != nil {
		return nil, err
	}
	files := []contracts.File{{Path: ManifestFile}, {Path: MachineFile, Data: spec}, {Path: ReportFile, Data: page}}
	add := func(folder string, f contracts.File) {
		// A source and a machine can come from the bus.
		if _, invalid := filepath.Localize(f.Path); invalid != nil || f.Path == "." {
			err = fmt.Errorf("the file %q of %s/: %w", f.Path, folder, fs.ErrInvalid)
		}
		f.Path = path.Join(folder, f.Path)
		files = append(files, f)
	}
	for _, p := range c.Machine.Programs {
		add(ProgramFolder, contracts.File{Path: p.Name + guardrail.Ext, Data: []byte(p.Source)})
	}
	for _, g := range c.Machine.Guardrails {
		add(contracts.GuardrailDir, contracts.File{Path: g.Name + guardrail.Ext, Data: []byte(g.Source)})
	}
	for _, f := range copied.Files {
		add(SkillFolder, f)
	}
	if err != nil {
		return nil, err
	}

	for _, f := range files[1:] {
		manifest.Files[f.Path] = contracts.DigestOf(f.Data)
	}
	files[0].Data, err = contracts.MarshalIndent(manifest)
	return files, err
}

// Report returns the report.html of a stored version.
func Report(ctx context.Context, st *store.Store, v *contracts.Version) ([]byte, error) {
	c, err := load(ctx, st, v)
	if err != nil {
		return nil, err
	}
	compression, err := c.compression()
	if err != nil {
		return nil, err
	}
	return c.report(compression)
}

func (c Contents) compression() (*report.Compression, error) {
	z, err := c.zip()
	if err != nil {
		return nil, fmt.Errorf("compressing the skill: %w", err)
	}
	return &report.Compression{Source: c.Source.Bundle, Zip: z}, nil
}

func (c Contents) report(compression *report.Compression) ([]byte, error) {
	var page bytes.Buffer
	err := report.Render(&page, c.Machine, c.Review, compression)
	return page.Bytes(), err
}
