package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/skillwright/skillwright/libs/jsonfile"
)

// A File is where a client keeps its hooks. It may not exist.
type File struct {
	Client Client
	Path   string
}

// UserFile returns the client's file for the user with this home and environment.
func (c Client) UserFile(home string, getenv func(string) string) File {
	folder := cmp.Or(getenv(c.folderVar), filepath.Join(cmp.Or(getenv(c.homeVar), home), c.folder))
	return File{c, filepath.Join(folder, c.file)}
}

// ProjectFile returns the client's file for the project in dir.
func (c Client) ProjectFile(dir string) File {
	return File{c, filepath.Join(dir, c.folder, c.file)}
}

// HasFolder reports whether the file's folder exists, which for a user's file shows that the client is in use.
func (f File) HasFolder() bool {
	info, err := os.Stat(filepath.Dir(f.Path))
	return err == nil && info.IsDir()
}

// Install returns the change after which the client runs h once on each event that the hook needs.
func (f File) Install(h Hook) (Change, error) {
	if temporary(h.Binary) {
		return Change{}, fmt.Errorf("%s was made by `go run` and will be deleted: `go install` skillwright, and run that", h.Binary)
	}
	command, err := h.command(f.Client)
	if err != nil {
		return Change{}, err
	}
	return f.edit(h.Binary, func(e editor) error { return e.install(command) })
}

// Uninstall returns the change that removes the hook. The running binary counts as ours under any name.
func (f File) Uninstall(binary string) (Change, error) {
	return f.edit(binary, func(e editor) error {
		e.uninstall()
		return nil
	})
}

// Installed reports whether the file can be read and holds the hook.
func (f File) Installed(binary string) bool {
	change, err := f.Uninstall(binary)
	return err == nil && change.Action != Keep
}

func (f File) edit(binary string, apply func(editor) error) (Change, error) {
	before, err := os.ReadFile(f.Path)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return Change{}, err
	}
	doc, err := parse(string(before), f.Client.comments)
	if err != nil {
		return Change{}, jsonfile.At(f.Path, err)
	}
	e, unedited := editor{doc, f.Client, binary}, doc.String()
	if err := apply(e); err != nil {
		return Change{}, jsonfile.At(f.Path, err)
	}
	change := Change{File: f, Action: Update, before: string(before), after: doc.String()}
	switch {
	case change.after == unedited:
		change.Action, change.after = Keep, change.before
	case missing:
		change.Action = Create
	case e.vacant() && !isLink(f.Path):
		change.Action, change.after = Delete, ""
	}
	return change, nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
