package contracts

// An MCPServer says how to reach an MCP server: by running Command, or at URL.
//
// Its values may hold ${VAR} or ${VAR:-default}. Only the process that
// connects expands them, so that no key is ever stored or sent over the bus.
type MCPServer struct {
	Name    string            `json:"name"`
	Command string            `json:"command,omitzero"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitzero"`
	Headers map[string]string `json:"headers,omitempty"`
}
