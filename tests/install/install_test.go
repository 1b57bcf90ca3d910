// Package install checks what `go install MODULE@VERSION` demands, and a build in a clone does not.
package install

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

func TestTheModuleCanBeInstalledFromAURL(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	mod, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		t.Fatal(err)
	}
	if len(mod.Replace)+len(mod.Exclude) > 0 {
		t.Error("go install refuses a module whose go.mod has a replace or an exclude")
	}
	// One file with a name that some system forbids keeps the whole module from being fetched.
	err = zip.CreateFromVCS(io.Discard, module.Version{Path: mod.Module.Mod.Path, Version: "v0.0.1"}, root, "HEAD", "")
	if _, ok := errors.AsType[*zip.UnrecognizedVCSError](err); ok {
		t.Skip("this is no git checkout")
	} else if err != nil {
		t.Error(err)
	}
}
