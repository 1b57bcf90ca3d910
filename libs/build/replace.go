package build

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/skillwright/skillwright/contracts"
)

// replace puts a new folder in the place of dir, which is resolved.
func replace(dir string, files []contracts.File) error {
	old, err := os.Stat(dir)
	exists := err == nil
	if exists && inside(resolve("."), old) {
		return errPinned
	}
	staged := tempName(dir)
	if err := os.MkdirAll(staged, 0o777); err != nil {
		if exists {
			return errPinned
		}
		return err
	}
	if err := fill(staged, files); err != nil {
		return errors.Join(err, os.RemoveAll(staged))
	}
	if exists {
		_ = os.Chmod(staged, old.Mode()) // Some file systems have no modes.
	}
	if os.Rename(staged, dir) == nil {
		return nil
	}
	if now, err := os.Lstat(dir); err != nil || !now.IsDir() || swap(staged, dir) != nil {
		return errors.Join(errPinned, os.RemoveAll(staged))
	}
	// What was swapped out is surveyed again, in case a file was saved there meanwhile.
	if inv, err := survey(staged); err == nil {
		remove(staged, inv.built)
	}
	_ = os.Remove(staged)
	return nil
}

func fill(dir string, files []contracts.File) error {
	for _, f := range files {
		name := filepath.Join(dir, f.Path)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(name, f.Data, mode(f)); err != nil {
			return err
		}
	}
	return nil
}

// amend turns dir into the build file by file. Old files go before the manifest
// changes and new ones come after, so an interruption leaves none unlisted.
func amend(dir string, old inventory, files []contracts.File) error {
	kept := make(map[string]bool, len(files))
	for _, f := range files {
		kept[f.Path] = true
	}
	remove(dir, slices.DeleteFunc(old.built, func(name string) bool { return kept[name] }))
	for _, f := range files {
		if err := writeFile(filepath.Join(dir, f.Path), f.Data, mode(f)); err != nil {
			return err
		}
	}
	return nil
}

// remove deletes the named files of dir, and the folders that this leaves empty.
func remove(dir string, names []string) {
	for _, name := range names {
		for name != "." && os.Remove(filepath.Join(dir, name)) == nil {
			name = path.Dir(name)
		}
	}
}

// writeFile replaces a file at once, so that a reader or a crash finds the old one or the new.
func writeFile(name string, data []byte, perm fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(tempName(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), name)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

func mode(f contracts.File) fs.FileMode {
	if f.Executable {
		return 0o777
	}
	return 0o666
}

// tempName returns an unused name beside name. It is hidden, so a skill that holds it leaves it out.
func tempName(name string) string {
	return filepath.Join(filepath.Dir(name), ".skillwright-"+rand.Text())
}

// resolve returns the absolute path of name, with links followed if it exists.
func resolve(name string) string {
	if abs, err := filepath.Abs(name); err == nil {
		name = abs
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

// inside reports whether the resolved path is dir or lies below it.
func inside(name string, dir fs.FileInfo) bool {
	for previous := ""; name != previous; previous, name = name, filepath.Dir(name) {
		if info, err := os.Stat(name); err == nil && os.SameFile(info, dir) {
			return true
		}
	}
	return false
}
