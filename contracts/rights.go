package contracts

import "slices"

// Excess names a right of the run that the grant lacks, or returns "". The rights are its pool and what its tools can reach.
// Whoever holds the grant may not steer such a run, since an answer is an instruction to an agent that has the right.
func (s *RunSpec) Excess(grant *RunSpec) string {
	switch {
	case s.Pool != grant.Pool:
		return "another pool"
	case s.Workdir != "" && s.Workdir != grant.Workdir:
		return "another work folder"
	case s.Workdir != "" && !s.NoLocalTools && grant.NoLocalTools:
		return "local tools"
	case s.NoSandbox && !grant.NoSandbox:
		return "no sandbox"
	case s.Network && !grant.Network:
		return "the network"
	case !subset(s.Readable, grant.Readable):
		return "other folders to read"
	case !subset(s.Servers, grant.Servers):
		return "other MCP servers"
	}
	return ""
}

// subset compares by JSON, in which a spec is stored, and where an empty list is the same as none.
func subset[T any](some, all []T) bool {
	encode := func(v T) string {
		data, _ := Marshal(v) // It has been encoded before.
		return string(data)
	}
	return !slices.ContainsFunc(some, func(a T) bool {
		return !slices.ContainsFunc(all, func(b T) bool { return encode(a) == encode(b) })
	})
}
