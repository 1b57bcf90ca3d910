// Package fleet_test runs the services as a team does, on NATS and Redis in containers, and breaks them.
package fleet_test

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/moby/moby/api/types/container"
	mobynet "github.com/moby/moby/api/types/network"
	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/network"
	"github.com/testcontainers/testcontainers-go/wait"

	"github.com/skillwright/skillwright/tests/internal/command"
)

const (
	deployDir = "../../deploy/"
	// secret is the password of every server.
	secret = "5e3c-test"
)

// binary is the skillwright command, built for these tests.
var binary string

func TestMain(m *testing.M) { command.Main(m, &binary) }

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// needDocker skips a test where no engine runs, unless DOCKER_HOST names one.
func needDocker(tb testing.TB) *testcontainers.DockerClient {
	tb.Helper()
	// Testcontainers panics if it finds no engine.
	defer func() {
		if missing := recover(); missing != nil && os.Getenv("DOCKER_HOST") == "" {
			tb.Skip("no Docker engine is running: ", missing)
		} else if missing != nil {
			tb.Fatal(missing)
		}
	}()
	docker, err := testcontainers.NewDockerClientWithOpts(tb.Context())
	if err == nil {
		_, err = docker.Ping(tb.Context(), client.PingOptions{})
	}
	if err != nil {
		panic(err)
	}
	tb.Cleanup(func() { docker.Close() })
	return docker
}

// freeAddress returns an address on loopback at which nothing listens.
func freeAddress(tb testing.TB) string {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(tb, err)
	defer listener.Close()
	return listener.Addr().String()
}

// A server is a container that keeps its address and its files when it is killed.
type server struct {
	testcontainers.Container
	tb      testing.TB
	docker  *testcontainers.DockerClient
	address string
}

func startServer(tb testing.TB, image, port string, options ...testcontainers.ContainerCustomizer) *server {
	tb.Helper()
	s := &server{tb: tb, docker: needDocker(tb), address: freeAddress(tb)}
	at := netip.MustParseAddrPort(s.address)
	var err error
	s.Container, err = testcontainers.Run(tb.Context(), image, append(options,
		testcontainers.WithExposedPorts(port),
		testcontainers.WithHostConfigModifier(func(c *container.HostConfig) {
			c.PortBindings = mobynet.PortMap{mobynet.MustParsePort(port): {{HostIP: at.Addr(), HostPort: fmt.Sprint(at.Port())}}}
		}))...)
	testcontainers.CleanupContainer(tb, s.Container, testcontainers.StopTimeout(0))
	must(tb, err)
	return s
}

// crash kills the server, and starts it again when while returns.
func (s *server) crash(while func()) {
	s.tb.Helper()
	ctx := s.tb.Context()
	stopped := s.docker.ContainerWait(ctx, s.GetContainerID(), client.ContainerWaitOptions{})
	_, err := s.docker.ContainerKill(ctx, s.GetContainerID(), client.ContainerKillOptions{Signal: "KILL"})
	must(s.tb, err)
	select {
	case <-stopped.Result:
	case err := <-stopped.Error:
		must(s.tb, err)
	}
	while()
	must(s.tb, s.Start(ctx))
}

func startRedis(tb testing.TB) *server {
	tb.Helper()
	return startServer(tb, cmp.Or(os.Getenv("REDIS_IMAGE"), "redis:8-alpine"), "6379/tcp",
		testcontainers.WithCmd("--save", "", "--requirepass", secret),
		testcontainers.WithWaitStrategy(wait.ForLog("Ready to accept connections")))
}

// A cluster is NATS nodes by name. They have the configuration that is deployed.
type cluster map[string]*server

func startNATS(tb testing.TB, nodes int, maxStore string) cluster {
	tb.Helper()
	needDocker(tb)
	bridge, err := network.New(tb.Context())
	must(tb, err)
	testcontainers.CleanupNetwork(tb, bridge)

	config := "cluster.conf"
	if nodes == 1 {
		config = "server.conf"
	}
	var names, routes []string
	for i := range nodes {
		names = append(names, fmt.Sprint("nats-", i))
		routes = append(routes, fmt.Sprintf(`"nats://route:%s@%s:6222"`, secret, names[i]))
	}
	c := make(cluster)
	for _, name := range names {
		c[name] = startServer(tb, cmp.Or(os.Getenv("NATS_IMAGE"), "nats:2.15"), "4222/tcp",
			network.WithNetwork([]string{name}, bridge),
			testcontainers.WithFiles(
				testcontainers.ContainerFile{HostFilePath: deployDir + "nats/server.conf", ContainerFilePath: "/server.conf", FileMode: 0o644},
				testcontainers.ContainerFile{HostFilePath: deployDir + "nats/cluster.conf", ContainerFilePath: "/cluster.conf", FileMode: 0o644}),
			testcontainers.WithEnv(map[string]string{
				"NODE": name, "SECRET": `"` + secret + `"`, "MAX_STORE": maxStore, "ROUTES": "[" + strings.Join(routes, ",") + "]",
			}),
			testcontainers.WithCmd("--config", "/"+config),
			testcontainers.WithWaitStrategy(wait.ForLog("Server is ready").WithStartupTimeout(time.Minute)))
	}
	return c
}

func (c cluster) url() string {
	var urls []string
	for _, node := range c {
		urls = append(urls, natsURL(node.address))
	}
	return strings.Join(urls, ",")
}

func natsURL(address string) string { return "nats://skillwright:" + secret + "@" + address }
