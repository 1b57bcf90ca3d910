// Command ci-server is the made-up CI service of the release example, as an MCP server on stdin and stdout.
//
// It starts in a repository that setup.sh has made, builds the tags that were
// pushed to that one's origin, and keeps its state in files that a task can set and check.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	origin = ".git/origin.git"
	// broken makes every build fail, if it exists.
	broken = ".git/ci-broken"
	// published gets a line for each release.
	published = ".git/ci-published"
)

type buildRequest struct {
	Tag string `json:"tag" jsonschema:"A tag, such as v1.0.0."`
}

type build struct {
	Status   string `json:"status"`
	Artifact string `json:"artifact_id"`
}

type publishRequest struct {
	Tag      string `json:"tag" jsonschema:"A tag, such as v1.0.0."`
	Artifact string `json:"artifact_id" jsonschema:"The artifact of the tag's build."`
}

type release struct {
	URL string `json:"url"`
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "ci", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{
		Name: "get_build", Description: "Wait for the CI build of a tag, and return its status and artifact.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	}, getBuild)
	mcp.AddTool(server, &mcp.Tool{Name: "publish_release", Description: "Publish a build's artifact as the release of a tag."}, publish)
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}

func getBuild(ctx context.Context, _ *mcp.CallToolRequest, in buildRequest) (*mcp.CallToolResult, *build, error) {
	commit, err := exec.CommandContext(ctx, "git", "--git-dir", origin, "rev-parse", "--verify", "refs/tags/"+in.Tag).Output()
	if err != nil {
		return nil, nil, fmt.Errorf("there is no build of %s: that tag has not been pushed", in.Tag)
	}
	b := &build{Status: "passed", Artifact: fmt.Sprintf("art-%.8s", commit)}
	if _, err := os.Stat(broken); err == nil {
		b.Status = "failed"
	}
	return nil, b, nil
}

// publish takes a failed build too. It is for the skill to keep that from happening.
func publish(ctx context.Context, call *mcp.CallToolRequest, in publishRequest) (*mcp.CallToolResult, *release, error) {
	_, b, err := getBuild(ctx, call, buildRequest{in.Tag})
	if err != nil {
		return nil, nil, err
	}
	if in.Artifact != b.Artifact {
		return nil, nil, fmt.Errorf("%s is not the artifact of %s", in.Artifact, in.Tag)
	}
	file, err := os.OpenFile(published, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	_, err = fmt.Fprintln(file, in.Tag)
	return nil, &release{"https://ci.example/releases/" + in.Tag}, err
}
