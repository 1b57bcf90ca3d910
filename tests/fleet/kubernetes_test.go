package fleet_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/bus"
	"github.com/skillwright/skillwright/tests/internal/fixture"
)

// manifests returns the objects of a kind in deploy/kubernetes, by name.
func manifests(t *testing.T, kind string) map[string]gjson.Result {
	t.Helper()
	objects := make(map[string]gjson.Result)
	files, err := filepath.Glob(deployDir + "kubernetes/*.yaml")
	must(t, err)
	for _, file := range files {
		for decoder := yaml.NewDecoder(strings.NewReader(read(t, file))); ; {
			var object any
			err := decoder.Decode(&object)
			if errors.Is(err, io.EOF) {
				break
			}
			must(t, err)
			data, err := contracts.Marshal(object)
			must(t, err)
			if o := gjson.ParseBytes(data); o.Get("kind").Str == kind {
				objects[o.Get("metadata.name").Str] = o
			}
		}
	}
	return objects
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

const firstContainer = "spec.template.spec.containers.0."

func argsOf(deployment gjson.Result) (args []string) {
	for _, arg := range deployment.Get(firstContainer + "args").Array() {
		args = append(args, arg.Str)
	}
	return args
}

// TestKubernetesRunsEveryService starts the command of each Deployment, with the variables that it sets itself and no others.
// It then looks for the queues that KEDA is to watch.
func TestKubernetesRunsEveryService(t *testing.T) {
	t.Parallel()
	deployments, home := manifests(t, "Deployment"), t.TempDir()
	must(t, bus.Run(t.Context(), bus.Config{Dir: filepath.Join(home, "bus"), NoSync: true}, func(ctx context.Context, b *bus.Bus) error {
		served := make(map[string]bool)
		for name, d := range deployments {
			if d.Get("metadata.labels.part").Str == "service" {
				startOnce(t, name, d, home)
				served[argsOf(d)[1]] = true
			}
		}
		if got, want := slices.Sorted(maps.Keys(served)), slices.Sorted(slices.Values(services)); !slices.Equal(got, want) {
			t.Errorf("the manifests run %s, want %s", got, want)
		}

		scalers := manifests(t, "ScaledObject")
		if len(scalers) != 2 {
			t.Errorf("%d pools are scaled, want one of CPUs and one of GPUs", len(scalers))
		}
		for name, scaler := range scalers {
			trigger, args := scaler.Get("spec.triggers.0.metadata"), argsOf(deployments[scaler.Get("spec.scaleTargetRef.name").Str])
			if slots := fmt.Sprint("--slots=", trigger.Get("lagThreshold")); !slices.Contains(args, slots) {
				t.Errorf("%s: KEDA counts on %s, and the command is %s", name, slots, args)
			}
			if _, err := b.JetStream().Consumer(ctx, trigger.Get("stream").Str, trigger.Get("consumer").Str); err != nil {
				t.Errorf("%s: the queue of %s: %v", name, trigger.Raw, err)
			}
		}
		return nil
	}))
}

// startOnce runs a Deployment's command until it is ready.
func startOnce(t *testing.T, name string, deployment gjson.Result, home string) {
	t.Helper()
	monitor := freeAddress(t)
	cmd := exec.CommandContext(t.Context(), binary, argsOf(deployment)...)
	cmd.Env = []string{"SKILLWRIGHT_HOME=" + home, "SKILLWRIGHT_MONITOR=" + monitor, "SKILLWRIGHT_LISTEN=127.0.0.1:0", "SKILLWRIGHT_LOG=error"}
	for _, v := range deployment.Get(firstContainer + "env").Array() {
		cmd.Env = append(cmd.Env, v.Get("name").Str+"="+v.Get("value").Str)
	}
	cmd.Stderr = t.Output()
	must(t, cmd.Start())
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	fixture.Eventually(t, name+" is ready", func() bool {
		_, err := call(t.Context(), http.MethodGet, "http://"+monitor+"/readyz", "")
		return err == nil
	})
}

func TestKubernetesAgreesWithTheImageAndWithNATS(t *testing.T) {
	deployments, nats := manifests(t, "Deployment"), manifests(t, "StatefulSet")["nats"]
	port := func(workload gjson.Result, name string) string {
		return workload.Get(firstContainer + `ports.#(name=="` + name + `").containerPort`).String()
	}
	wants := map[string][]string{
		"Dockerfile":        {"SKILLWRIGHT_LISTEN=:" + port(deployments["gateway"], "http") + " ", "SKILLWRIGHT_MONITOR=:" + port(deployments["any"], "monitor") + "\n"},
		"nats/server.conf":  {"\nport: " + port(nats, "client") + "\n", "\nhttp_port: " + port(nats, "monitor") + "\n"},
		"nats/cluster.conf": {" port: " + port(nats, "route") + "\n"},
	}
	for _, scaler := range manifests(t, "ScaledObject") {
		trigger := scaler.Get("spec.triggers.0.metadata")
		_, monitor, _ := strings.Cut(trigger.Get("natsServerMonitoringEndpoint").Str, ":")
		wants["nats/server.conf"] = append(wants["nats/server.conf"], " "+trigger.Get("account").Str+" {", "\nhttp_port: "+monitor+"\n")
	}
	for file, lines := range wants {
		text := strings.ReplaceAll(read(t, deployDir+file), "\r", "")
		for _, line := range lines {
			if !strings.Contains(text, line) {
				t.Errorf("the manifests count on %q in deploy/%s", line, file)
			}
		}
	}
}
