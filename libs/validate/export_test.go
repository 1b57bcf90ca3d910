package validate

import "github.com/skillwright/skillwright/contracts"

// Within checks a machine on a budget of its own.
func Within(spec *contracts.Machine, work int) contracts.Check { return check(spec, budget(work)) }
