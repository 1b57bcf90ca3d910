package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/skillwright/skillwright/contracts"
)

// emit writes a command's result to stdout: as JSON under --json, and otherwise through text.
func emit(cmd *cobra.Command, result any, text func(printer)) error {
	asJSON, err := cmd.Flags().GetBool("json")
	if err != nil {
		return err
	}
	if asJSON {
		data, err := contracts.Marshal(result)
		if err != nil {
			return err
		}
		_, err = cmd.OutOrStdout().Write(append(data, '\n'))
		return err
	}
	rest(cmd)
	w := bufio.NewWriter(cmd.OutOrStdout())
	text(printer{w})
	return w.Flush()
}

// A printer writes lines for a person.
type printer struct{ w io.Writer }

// progress returns the printer for stderr.
func progress(cmd *cobra.Command) printer { return printer{cmd.ErrOrStderr()} }

// linef prints one line. A write error on stdout surfaces when emit flushes.
func (p printer) linef(format string, args ...any) {
	_, _ = io.WriteString(p.w, printable(fmt.Sprintf(format, args...))+"\n")
}

// printable drops control characters, so that text from a skill or a trace cannot steer the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, s)
}

// count words a quantity, as in "1 trace" and "2 traces".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
