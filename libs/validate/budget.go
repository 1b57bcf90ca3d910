package validate

// A budget is the work that a check may still do, in units of about one arc
// followed. It counts work rather than time, so that a verdict is the same everywhere.
// What was worked out while it was overdrawn is incomplete, and must be thrown away.
type budget int

const (
	fullBudget budget = 100_000_000
	// lookUpCost is the price of finding or adding a configuration, besides that of its counters.
	lookUpCost = 50
)

// spend takes n units, and reports whether they were there.
func (b *budget) spend(n int) bool {
	*b -= budget(n)
	return !b.overdrawn()
}

func (b *budget) overdrawn() bool { return *b < 0 }
