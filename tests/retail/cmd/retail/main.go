// Command retail serves the retail environment, and prepares and audits the experiment on it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skillwright/skillwright/tests/retail"
	"github.com/skillwright/skillwright/tests/retail/policy"
	"github.com/skillwright/skillwright/tests/retail/shop"
)

const usage = `usage:
  retail prepare CORPUS DIR study|untouched FIRST N   write N tasks of a part, and the runs to learn from
  retail serve CORPUS/tasks/tau-retail                serve the tools on stdin and stdout
  retail audit TRACE                                  print a run's breaches of the policy`

// broken is the exit code that tells eval that a check could not be made.
const broken = 125

var errBreached = errors.New("the run broke the policy")

func main() {
	if err := run(os.Args[1:]); errors.Is(err, errBreached) {
		os.Exit(1)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(broken)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 6 && args[0] == "prepare":
		return prepare(args[1], args[2], retail.Part(args[3]), args[4], args[5])
	case len(args) == 2 && args[0] == "serve":
		return serve(args[1])
	case len(args) == 2 && args[0] == "audit":
		return audit(args[1])
	}
	return errors.New(usage)
}

func prepare(corpus, dir string, part retail.Part, first, count string) error {
	c, err := retail.Load(corpus)
	if err != nil {
		return err
	}
	tasks := c.Tasks(part)
	from, errFirst := strconv.Atoi(first)
	n, errCount := strconv.Atoi(count)
	if errFirst != nil || errCount != nil || from < 1 || n < 1 || from-1+n > len(tasks) {
		return fmt.Errorf("cannot take %s of the %d tasks of the part %q, from number %s\n%s", count, len(tasks), part, first, usage)
	}
	account, err := c.Prepare(dir, tasks[from-1:][:n])
	if err == nil {
		fmt.Println(account)
	}
	return err
}

func serve(dir string) error {
	server, err := shop.Server(dir)
	if err != nil {
		return err
	}
	return server.Run(context.Background(), &mcp.StdioTransport{})
}

func audit(path string) error {
	transcript, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	breaches, err := policy.Check(transcript)
	for _, b := range breaches {
		fmt.Println(b)
		err = errBreached
	}
	return err
}
