package tools

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/jsonfile"
)

// ReadServers reads a file of the form {"mcpServers": {NAME: SERVER}}. It sorts the servers by name, and expands nothing.
func ReadServers(path string) ([]contracts.MCPServer, error) {
	data, err := jsonfile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var config struct {
		Servers map[string]struct {
			contracts.MCPServer
			Type     string `json:"type"`
			Disabled bool   `json:"disabled"`
		} `json:"mcpServers"`
	}
	if err := jsonfile.Unmarshal(data, &config); err != nil {
		return nil, jsonfile.At(path, err)
	}
	if config.Servers == nil {
		return nil, fmt.Errorf(`%s: expected an object with the servers under "mcpServers"`, path)
	}
	var servers []contracts.MCPServer
	for _, name := range slices.Sorted(maps.Keys(config.Servers)) {
		switch s := config.Servers[name]; {
		case s.Disabled:
		case (s.Command == "") == (s.URL == ""):
			return nil, fmt.Errorf(`%s: the server %q must have either "command" or "url"`, path, name)
		case s.Type == "sse":
			return nil, fmt.Errorf(`%s: the server %q is of the deprecated type "sse": give its streamable HTTP endpoint`, path, name)
		default:
			s.Name = name
			servers = append(servers, s.MCPServer)
		}
	}
	return servers, nil
}

var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)(:-([^}]*))?\}`) })

// minSecret is the length below which a value is taken for no secret, since hiding it would garble messages.
const minSecret = 8

// expand fills in a server's ${VAR} and ${VAR:-default} from the environment, and returns how to undo that in a message.
func expand(s contracts.MCPServer) (_ contracts.MCPServer, hide *strings.Replacer, err error) {
	var undo []string
	fill := func(text string) string {
		return reference().ReplaceAllStringFunc(text, func(ref string) string {
			match := reference().FindStringSubmatch(ref)
			name, hasDefault, fallback := match[1], match[2] != "", match[3]
			value, set := os.LookupEnv(name)
			if !set && !hasDefault {
				err = fmt.Errorf("the variable %s is not set", name)
			}
			if len(value) >= minSecret {
				undo = append(undo, value, ref)
			}
			return cmp.Or(value, fallback)
		})
	}
	s.Command, s.URL = fill(s.Command), fill(s.URL)
	s.Args, s.Env, s.Headers = slices.Clone(s.Args), maps.Clone(s.Env), maps.Clone(s.Headers)
	for i, arg := range s.Args {
		s.Args[i] = fill(arg)
	}
	for _, values := range []map[string]string{s.Env, s.Headers} {
		for name, value := range values {
			values[name] = fill(value)
		}
	}
	return s, strings.NewReplacer(undo...), err
}
