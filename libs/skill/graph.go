package skill

// A graph holds the references of each Markdown file in a bundle.
type graph struct {
	resolver
	edges map[string][]Reference
}

// depths returns how many references lead from entry to each file that it
// reaches. A reference to a folder reaches everything in it.
func (g graph) depths(entry string) map[string]int {
	depths := map[string]int{entry: 0}
	followed := map[string]bool{}
	for queue := []string{entry}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for _, ref := range g.edges[from] {
			if ref.Missing || ref.Outside || followed[ref.To] {
				continue
			}
			followed[ref.To] = true
			for _, f := range g.at(ref.To) {
				if _, ok := depths[f.path]; !ok {
					depths[f.path] = depths[from] + 1
					queue = append(queue, f.path)
				}
			}
		}
	}
	return depths
}
