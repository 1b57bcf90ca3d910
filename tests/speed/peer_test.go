//go:build unix

package speed

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkCheck times check on one skill of the corpus and on all fifty.
func BenchmarkCheck(b *testing.B) {
	needCorpus(b)
	skills := fiftySkills()
	for name, paths := range map[string][]string{"one": skills[:1], "fifty": skills} {
		b.Run(name, func(b *testing.B) {
			run := runner(b)
			for b.Loop() {
				run(append([]string{"check", "--json"}, paths...)...)
			}
		})
	}
}

// BenchmarkSkillsRef times the format's reference tool on the same skills. It reads only their front matter.
// Its command validates one skill a time, so the fifty are also given to its library in one process.
func BenchmarkSkillsRef(b *testing.B) {
	needCorpus(b)
	home, _ := os.UserHomeDir()
	bin := filepath.Join(cmp.Or(os.Getenv("SKILLWRIGHT_SKILLS_REF"), filepath.Join(home, ".cache", "skillwright", "skills-ref")), "bin")
	if _, err := os.Stat(bin); err != nil {
		b.Skip("skills-ref is not installed: run tests/speed/install-peer.sh")
	}
	run := func(b *testing.B, program string, args ...string) string {
		b.Helper()
		out, err := exec.CommandContext(b.Context(), filepath.Join(bin, program), args...).CombinedOutput()
		if err != nil && !strings.HasPrefix(string(out), "Validation failed") {
			b.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	skills := fiftySkills()
	const printValid = "import sys, pathlib, skills_ref\nfor p in sys.argv[1:]: skills_ref.validate(pathlib.Path(p)) or print(p)"
	validateAll := append([]string{"-c", printValid}, skills...)
	// One skill that it cannot read ends to-prompt.
	valid := strings.Fields(run(b, "python", validateAll...))
	each := func(command string, skills ...string) (lines [][]string) {
		for _, skill := range skills {
			lines = append(lines, []string{"agentskills", command, skill})
		}
		return lines
	}
	for name, lines := range map[string][][]string{
		"validate/one":        each("validate", skills[0]),
		"validate/fifty":      each("validate", skills...),
		"read-properties/one": each("read-properties", skills[0]),
		"library/fifty":       {append([]string{"python"}, validateAll...)},
		"to-prompt/valid":     {append([]string{"agentskills", "to-prompt"}, valid...)},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, line := range lines {
					run(b, line[0], line[1:]...)
				}
			}
		})
	}
}
