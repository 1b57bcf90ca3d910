package skill

import (
	"errors"
	"io/fs"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/fault"
)

// memoryFiles are the files of a packed bundle.
type memoryFiles struct {
	files []file
	data  map[string][]byte
}

// newMemoryFiles checks b, which may have come from another process.
func newMemoryFiles(b contracts.Bundle) (*memoryFiles, error) {
	l := listing{bundle: b.Folder}
	data := make(map[string][]byte, len(b.Files))
	for _, f := range b.Files {
		if !fs.ValidPath(f.Path) || f.Path == "." {
			return nil, fault.Of(f.Path, errors.New("not a clean path within the bundle"))
		}
		if _, ok := data[f.Path]; ok {
			return nil, fault.Of(f.Path, errors.New("listed twice in the bundle"))
		}
		data[f.Path] = f.Data
		if err := l.add(file{path: f.Path, size: int64(len(f.Data)), executable: f.Executable}); err != nil {
			return nil, err
		}
	}
	return &memoryFiles{files: l.sorted(), data: data}, nil
}

func (m *memoryFiles) list() ([]file, error) { return m.files, nil }

func (m *memoryFiles) stat(rel string) (file, error) {
	i, ok := search(m.files, rel)
	if !ok {
		return file{}, fault.Of(rel, fs.ErrNotExist)
	}
	return m.files[i], nil
}

func (m *memoryFiles) read(f file) ([]byte, error) { return m.data[f.path], nil }

func (*memoryFiles) name(rel string) string { return rel }
