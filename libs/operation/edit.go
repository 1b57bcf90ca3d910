package operation

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// editedPaths returns the files named by an editing tool's arguments or by the patch among them.
func editedPaths(args string) []string {
	var paths []string
	for key, v := range gjson.Parse(args).ForEach {
		switch key.Str {
		case "file_path", "filePath", "path", "notebook_path", "target_file":
			return []string{strings.ReplaceAll(v.Str, `\`, "/")}
		case "input", "patch", "patchText", "command":
			paths = append(paths, patchedFiles(v.Str)...)
		}
	}
	return paths
}

func patchedFiles(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		if _, file, ok := strings.Cut(line, " File: "); ok && strings.HasPrefix(line, "*** ") {
			files = append(files, path.Clean(strings.TrimSpace(file)))
		}
	}
	return files
}

// writtenFiles returns the files that a text utility changes, given those that its
// output is redirected to. Other programs' output is a log of their work, not an edit.
func writtenFiles(op Op, redirected []string) []string {
	var files []string
	switch {
	case op.Name == "tee":
		files = operands(op.Words)
	case (op.Name == "sed" || op.Name == "perl") && slices.ContainsFunc(op.Words, isInPlace):
		// The first operand is the program to apply.
		files = operands(op.Words)
		files = files[min(1, len(files)):]
	case len(redirected) == 0 || !utilities[op.Name]:
		return nil
	}
	return slices.DeleteFunc(append(files, redirected...), isDevice)
}

func isDevice(file string) bool { return strings.HasPrefix(file, "/dev/") }

func isInPlace(flag string) bool {
	return strings.HasPrefix(flag, "-i") || strings.HasPrefix(flag, "-pi") || flag == "--in-place"
}
