package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/libs/ci"
)

// formats holds the flags of a command whose result a CI system can read.
type formats struct{ stdout, sarifFile, junitFile string }

// register adds the flags to cmd, and has them checked before it does any work.
func (f *formats) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.stdout, "format", "text", "print the result as `FORMAT`: text, json, sarif or junit")
	cmd.Flags().StringVar(&f.sarifFile, "sarif", "", "also write the result to `FILE` as SARIF 2.1.0")
	cmd.Flags().StringVar(&f.junitFile, "junit", "", "also write the result to `FILE` as JUnit XML")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		switch f.stdout {
		case "json":
			cmd.SetErr(nil) // As under --json, there is no status line.
			return cmd.Flags().Set("json", "true")
		case "text", "sarif", "junit":
			if cmd.Flags().Changed("json") && cmd.Flags().Changed("format") {
				return errors.New("--json and --format both say what to print; --sarif FILE and --junit FILE go with either")
			}
			return nil
		default:
			return fmt.Errorf("--format must be text, json, sarif or junit, not %q", f.stdout)
		}
	}
}

// emit writes a result to stdout and to each file that was asked for. It calls report only if a format needs it.
func (f *formats) emit(cmd *cobra.Command, result any, text func(printer), report func(ci.Repository) *ci.Report) error {
	rest(cmd)
	var errs []error
	if f.stdout == "text" || f.stdout == "json" {
		errs = append(errs, emit(cmd, result, text))
	}
	for _, format := range []struct {
		name, file string
		encode     func(*ci.Report, ci.Repository) ([]byte, error)
	}{
		{"sarif", f.sarifFile, (*ci.Report).SARIF},
		{"junit", f.junitFile, (*ci.Report).JUnit},
	} {
		if format.name != f.stdout && format.file == "" {
			continue
		}
		repo := ci.FindRepository(".")
		data, err := format.encode(report(repo), repo)
		if err != nil {
			return err
		}
		if format.name == f.stdout {
			_, err := cmd.OutOrStdout().Write(data)
			errs = append(errs, err)
		}
		if format.file != "" {
			errs = append(errs, writeReport(format.file, data))
		}
	}
	return errors.Join(errs...)
}

func writeReport(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o666)
}
