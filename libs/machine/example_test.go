package machine_test

import (
	_ "embed"
	"fmt"
	"log"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/machine"
	"github.com/skillwright/skillwright/libs/operation"
)

//go:embed testdata/deploy.json
var deployFile []byte

func deployMachine() *machine.Machine {
	spec, err := machine.Decode(deployFile)
	if err != nil {
		log.Fatal(err)
	}
	m, err := machine.New(spec)
	if err != nil {
		log.Fatal(err)
	}
	return m
}

// The stepper says what to do next, and the caller does it. Here the tests fail once.
func ExampleMachine_Step() {
	m := deployMachine()
	mended := false
	config, effect, err := m.Start(map[string]guard.Value{"service": "search"})
	for err == nil && effect.Kind != contracts.StateEnd {
		var event machine.Event
		if effect.Kind == contracts.StateTool {
			fmt.Println("call", effect.Call.Tool, effect.Args)
			event.Result.Failed = !mended
		} else {
			fmt.Println("agent:", effect.Prompt)
			mended = true
		}
		config, effect, err = m.Step(config, event)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(effect.Terminal.ID, "after", config.Steps, "steps")
	// Output:
	// call shell {"command":"go test ./..."}
	// agent: Make the tests pass.
	// call shell {"command":"go test ./..."}
	// call deploy_service {"name":"search"}
	// done after 5 steps
}

// A follower can say what a call would break before the call is made.
func ExampleFollower() {
	f := deployMachine().Follow()
	deploy := operation.Parse("deploy_service", `{"name": "search"}`)
	for _, breach := range f.Propose(&deploy) {
		fmt.Println(breach.Rule.ID+":", breach.Message)
	}

	test := operation.Parse("Bash", `{"command": "go test -race ./..."}`)
	f.Finish(&test, operation.Result{Text: "ok"})
	fmt.Println("breaches once the tests pass:", len(f.Finish(&deploy, operation.Result{})))

	_, misfit := f.End()
	fmt.Println("fits:", misfit == "")
	// Output:
	// test-first: `deploy_service` came before any successful `go test`
	// breaches once the tests pass: 0
	// fits: true
}
