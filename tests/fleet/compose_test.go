package fleet_test

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/worker"
	"github.com/skillwright/skillwright/tests/internal/fixture"
)

// TestComposeServesASkill starts deploy/compose.yaml, and takes a skill through every service.
func TestComposeServesASkill(t *testing.T) {
	t.Parallel()
	needDocker(t)
	program := []string{"docker", "compose"}
	if _, err := exec.LookPath("docker-compose"); err == nil {
		program = []string{"docker-compose"}
	} else if exec.Command("docker", "compose", "version").Run() != nil {
		t.Skip("Docker Compose is not installed")
	}
	natsAddress, gateway := freeAddress(t), freeAddress(t)
	_, natsPort, _ := net.SplitHostPort(natsAddress)
	_, gatewayPort, _ := net.SplitHostPort(gateway)
	compose := func(args ...string) error {
		cmd := exec.Command(program[0], slices.Concat(program[1:], []string{"-f", deployDir + "compose.yaml", "-p", "skillwright-test-" + natsPort}, args)...)
		cmd.Env = append(os.Environ(), "SERVER_PASSWORD="+secret, "SKILLWRIGHT_TOKEN="+token,
			"NATS_PORT="+natsPort, "GATEWAY_PORT="+gatewayPort, "NATS_MAX_STORE=1GB", "RUN_MODEL=", "RUN_POOL=",
			"SKILLWRIGHT_IMAGE="+cmp.Or(os.Getenv("SKILLWRIGHT_IMAGE"), "skillwright-test"))
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("compose %s: %w\n%s", args, err, out)
		}
		return nil
	}
	must(t, compose("--profile", "gpu", "config", "--quiet"))
	if os.Getenv("SKILLWRIGHT_IMAGE") == "" {
		must(t, compose("build"))
	}
	t.Cleanup(func() {
		// A busy engine may keep the endpoint of a container that it has removed, and then refuse to remove the network.
		if err := compose("down", "--volumes"); err != nil {
			t.Log(err)
		}
	})
	must(t, compose("up", "--wait", "--wait-timeout", "120"))

	f := &fleet{TB: t, url: natsURL(natsAddress), replicas: map[string][]*replica{"gateway": {{api: gateway}}}}
	f.env = append(os.Environ(), "SKILLWRIGHT_NATS_URL="+f.url)
	l := newLoad(f)
	// The command that built the skill has gone, so from here on the containers do the work.
	must(t, l.postPatch(0))
	must(t, l.postTrace(0))
	run := contracts.NewRunID()
	must(t, f.on(t.Context(), func(ctx context.Context, link worker.Link) error {
		digest, err := link.Store.Put(ctx, fixture.Chain())
		must(t, err)
		return link.Runs.Start(ctx, run, "chain", &contracts.RunSpec{Machine: digest, Pool: contracts.PoolOf("")})
	}))
	get := func(path string) gjson.Result {
		body, err := call(t.Context(), http.MethodGet, "http://"+gateway+"/api/v1/"+path, "")
		must(t, err)
		return gjson.Parse(body)
	}
	fixture.Eventually(t, "the run is done", func() bool { return get("runs/"+string(run)).Get("phase").Str == "done" })
	fixture.Eventually(t, "the trace is archived", func() bool { return get("skills/"+skillName+"/traces").Get("traces.#").Int() == 1 })
	if versions := get("skills/" + skillName + "/versions"); versions.Get("versions.#").Int() < 2 {
		t.Errorf("the patch has made no version: %s", versions)
	}
}
