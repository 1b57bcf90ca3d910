package bus_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sourcegraph/conc"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/archive"
	"github.com/skillwright/skillwright/libs/client"
	"github.com/skillwright/skillwright/libs/zipwrite"
)

func adding(name, text string) string {
	return fmt.Sprintf("--- /dev/null\n+++ b/%s\n@@ -0,0 +1 @@\n+%s\n", name, text)
}

func (f *fleet) patch(diff string) (*client.Result, error) {
	return (&client.Request{Skill: upkeep, Traces: new(archive.Set)}).Patch(f.ctx, f.bus, f.store, &client.Change{Diff: diff})
}

func (f *fleet) files() contracts.Bundle {
	f.Helper()
	_, version := f.current()
	s, err := f.store.Source(f.ctx, version.Source)
	must(f, err)
	return s.Bundle
}

func TestPatchesAtOnceAllLandInOneLine(t *testing.T) {
	t.Parallel()
	withFleet(t, "", func(f *fleet) {
		f.build(skillText, nil)
		const patches = 6
		var requests atomic.Int32
		stop, err := f.bus.Overhear(contracts.TopicBuildRequested, func(contracts.Message) { requests.Add(1) })
		must(t, err)
		defer stop()
		var wg conc.WaitGroup
		for i := range patches {
			wg.Go(func() {
				if result, err := f.patch(adding(fmt.Sprintf("%d.md", i), "Note.")); err != nil || result.Status != client.Published {
					t.Errorf("patch %d: %+v, %v", i, result, err)
				}
			})
		}
		wg.Wait()
		if n := requests.Load(); n > patches {
			t.Errorf("the compiler was asked %d times: a patch that is overtaken has lost its place in the queue", n)
		}
		_, version := f.current()
		z, err := f.store.Zip(f.ctx, version.Zip)
		must(t, err)
		if files := f.files().Files; len(files) != 1+patches || len(z.Manifest.Files) != len(files) {
			t.Errorf("there are %d files, and %d are compressed", len(files), len(z.Manifest.Files))
		}

		// Learning keeps the text and its compression.
		f.publish(restarts(0, 8))
		if _, learned := f.current(); learned.Machine == version.Machine || learned.Zip != version.Zip {
			t.Errorf("got %+v after %+v", learned, version)
		}
	})
}

func TestAPatchOutlivesAFailedCompression(t *testing.T) {
	t.Parallel()
	withFleet(t, "", func(f *fleet) {
		f.build(skillText, nil)
		_, err := f.patch(adding("a.md", "A."))
		must(t, err)
		digest, version := f.current()
		// The stored state is damaged, in a way that makes the compressor panic.
		z, err := f.store.Zip(f.ctx, version.Zip)
		must(t, err)
		z.Manifest.Modules, z.Manifest.Files[1].Page.Loads = []contracts.ZipModule{{Path: "m.md"}}, []contracts.Load{{Module: "m.md"}}
		z.Packed = 1000
		version.Zip = f.put(z)
		_, err = f.store.Swap(f.ctx, digest, contracts.Current{Format: contracts.CurrentFormat, Skill: upkeep, Version: f.put(version)})
		must(t, err)

		result, err := f.patch(adding("b.md", "B."))
		must(t, err)
		if _, version := f.current(); result.Status != client.Published || version.Zip != "" || len(f.files().Files) != 3 {
			t.Errorf("got %+v and %+v", result, version)
		}
	})
}

func TestAPatchIsAppliedOnceOrNotAtAll(t *testing.T) {
	t.Parallel()
	withFleet(t, "", func(f *fleet) {
		f.build(skillText, nil)
		first, base := f.current()
		for diff, want := range map[string]string{
			"--- a/SKILL.md\n+++ b/SKILL.md\n@@ -1 +1 @@\n-x\n+y\n": "does not apply",
			adding("skillwright.yaml", "nonsense: 1"):               "cannot be compiled",
		} {
			_, err := f.patch(diff)
			if now, _ := f.current(); err == nil || !strings.Contains(err.Error(), want) || now != first {
				t.Errorf("got %v, want %q", err, want)
			}
		}

		m := &contracts.SkillPatched{Header: contracts.NewHeader(upkeep.Key()), Base: base.Source, Diff: adding("a.md", "A.")}
		_, err := f.patch(m.Diff)
		must(t, err)
		again, err := zipwrite.Patch(f.ctx, f.store, f.bus.Log(), m)
		if finished, ok := again.(*contracts.JobFinished); err != nil || !ok || finished.Rejection != nil {
			t.Errorf("a second delivery gave %+v, %v", again, err)
		}
	})
}
