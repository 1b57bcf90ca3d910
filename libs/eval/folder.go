package eval

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
	"github.com/skillwright/skillwright/libs/tools"
)

// dirVariable tells set-up and check commands where the task file is.
const dirVariable = "TASKS_DIR"

// A folder is the work folder of one run, as set-up and checks see it. Their shell is
// confined as the run's is, since they may execute what it wrote, but it can also read beside the task file.
type folder struct {
	root  *os.Root
	shell *tools.Box
	// prelude precedes each command.
	prelude string
}

// newFolder returns an empty folder. The caller closes it.
func newFolder(ctx context.Context, spec *contracts.RunSpec, tasksDir string) (*folder, error) {
	quoted, err := syntax.Quote(tasksDir, syntax.LangBash)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "skillwright-eval-")
	if err != nil {
		return nil, err
	}
	f := &folder{prelude: "set -e; export " + dirVariable + "=" + quoted + "; "}
	if f.root, err = os.OpenRoot(dir); err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	f.shell, err = tools.Open(ctx, tools.Config{
		Workdir: dir, Sandbox: !spec.NoSandbox, Network: spec.Network, Readable: slices.Concat(spec.Readable, []string{tasksDir}),
	})
	if err != nil {
		return nil, errors.Join(err, f.root.Close(), os.Remove(dir))
	}
	return f, nil
}

// close removes the folder. What a run has made impossible to remove does not change its result.
func (f *folder) close() {
	_ = f.shell.Close()
	_ = f.root.Close()
	_ = os.RemoveAll(f.root.Name())
}

// setUp brings the folder to where a task begins.
func (f *folder) setUp(ctx context.Context, t *task) error {
	for _, file := range t.files {
		mode := fs.FileMode(0o644)
		if file.Executable {
			mode = 0o755
		}
		if err := f.root.MkdirAll(path.Dir(file.Path), 0o755); err != nil {
			return err
		}
		if err := f.root.WriteFile(file.Path, file.Data, mode); err != nil {
			return err
		}
	}
	for _, command := range t.setups {
		if result, err := f.run(ctx, command); err != nil {
			return err
		} else if result.Failed {
			return fmt.Errorf("`%s`: %s", brief(command), brief(result.Text))
		}
	}
	return nil
}

func (f *folder) run(ctx context.Context, command string) (operation.Result, error) {
	args, err := contracts.Marshal(map[string]string{"command": f.prelude + command})
	if err != nil {
		return operation.Result{}, err
	}
	return f.shell.Call(ctx, operation.Shell, args)
}
