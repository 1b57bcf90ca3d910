package trace

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// attachCompanions gives each source the other files of its session.
func attachCompanions(sources []*source) {
	oldSubagents := map[string]map[string][]string{} // by folder
	for _, s := range sources {
		folder := filepath.Dir(s.path)
		switch stem, ext := splitName(s.path); {
		case s.err != nil:
		case ext == ".jsonl" && !strings.HasPrefix(stem, "agent-"):
			if oldSubagents[folder] == nil {
				oldSubagents[folder] = subagentsBySession(folder)
			}
			s.before = slices.Concat(oldSubagents[folder][stem], subagentsIn(filepath.Join(folder, stem, "subagents")))
		case strings.HasSuffix(s.path, requestSuffix):
			if response := strings.TrimSuffix(s.path, requestSuffix) + responseSuffix; exists(response) {
				s.after = []string{response}
			}
		case filepath.Base(s.path) == "trajectory.json":
			s.after, s.outcome = continuationsIn(folder), trialOutcome(folder)
		}
	}
}

func subagentsIn(folder string) []string {
	var files []string
	for file, err := range walk(folder) {
		if _, ext := splitName(file); err == nil && ext == ".jsonl" {
			files = append(files, file)
		}
	}
	return files
}

// subagentsBySession finds the subagents that older versions of Claude Code keep beside the sessions. Only their lines say whose they are.
func subagentsBySession(folder string) map[string][]string {
	files := map[string][]string{}
	entries, _ := os.ReadDir(folder) // a session can be read without its folder
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "agent-") {
			continue
		}
		file := filepath.Join(folder, entry.Name())
		peek(file, func(_ *format, rec record) {
			if id := rec.str("sessionId"); rec.flag("isSidechain") {
				files[id] = append(files[id], file)
			}
		})
	}
	return files
}

// continuationsIn returns the files in which Harbor goes on with a trajectory after each summary of its context.
func continuationsIn(folder string) []string {
	var files []string
	for {
		next := filepath.Join(folder, "trajectory.cont-"+strconv.Itoa(len(files)+1)+".json")
		if !exists(next) {
			return files
		}
		files = append(files, next)
	}
}

// peek shows the first record of a known format in a file of JSON Lines, if it comes early. Problems are left for the decoder to report.
func peek(path string, show func(*format, record)) {
	const bookkeeping = 200 // lines that may come first
	if _, ext := splitName(path); ext != ".jsonl" || isSpecial(path) {
		return
	}
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	text, err := openText(file)
	if err != nil {
		return
	}
	s := scanner{file: path, in: newWindow(text)}
	defer s.in.release()
	for range bookkeeping {
		rec, err := s.next()
		if err != nil {
			return
		}
		if f := recognise(rec); f != nil {
			show(f, rec)
			return
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
