package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/skillwright/skillwright/libs/layout"
)

// The gutter at the left of a sheet holds the headings of its bands.
const gutter, gutterCells, gutterLine, bandPadding = 200, 26, 15, 9

// plain drops the marks of code and bold type, which a picture does not show.
var plain = strings.NewReplacer("`", "", "**", "")

// A band tints the rows that belong to one step.
type band struct {
	step        *step
	top, bottom int
}

// rowsByStep moves rows down so that a step begins below all of the one before,
// its retry loop too. A box counts with the latest step that leads down to it,
// so every arrow that pointed downwards still does.
func (sh *sheet) rowsByStep(ranks []int) []int {
	type row struct{ step, rank int }
	rows := make([]row, len(ranks))
	for i, b := range sh.boxes {
		rows[i].rank = ranks[i]
		if step := sh.stepOf(b); step != nil {
			rows[i].step = step.Number
		}
	}
	topDown := func(a, b arrow) int { return cmp.Compare(ranks[a.from], ranks[b.from]) }
	for _, a := range slices.SortedFunc(slices.Values(sh.arrows), topDown) {
		if a.to != layout.Stub && ranks[a.to] > ranks[a.from] {
			rows[a.to].step = max(rows[a.to].step, rows[a.from].step)
		}
	}

	compare := func(a, b row) int { return cmp.Or(cmp.Compare(a.step, b.step), cmp.Compare(a.rank, b.rank)) }
	distinct := slices.Compact(slices.SortedFunc(slices.Values(rows), compare))
	moved := make([]int, len(rows))
	for i, r := range rows {
		moved[i], _ = slices.BinarySearchFunc(distinct, r, compare)
	}
	return moved
}

func (sh *sheet) stepOf(b box) *step {
	if b.state == none {
		return nil
	}
	return sh.steps[sh.machine.States[b.state].Step]
}

// bands returns a band for each run of rows whose states are of one step.
// States of no step do not interrupt a band, but a row that steps share does.
func (sh *sheet) bands(d layout.Drawing, ranks []int) []band {
	type row struct {
		band
		shared bool
	}
	rows := make([]row, slices.Max(ranks)+1)
	for i, b := range sh.boxes {
		step, r, at := sh.stepOf(b), &rows[ranks[i]], d.Nodes[i]
		switch {
		case step == nil:
		case r.step == nil:
			r.band = band{step, at.Y - bandPadding, at.Y + at.H + bandPadding}
		default:
			r.shared = r.shared || r.step != step
			r.top, r.bottom = min(r.top, at.Y-bandPadding), max(r.bottom, at.Y+at.H+bandPadding)
		}
	}

	var bands []band
	var open *step
	for _, r := range rows {
		switch {
		case r.shared:
			open = nil
		case r.step == nil:
		case r.step == open:
			bands[len(bands)-1].bottom = r.bottom
		default:
			if open != nil {
				bands[len(bands)-1].bottom = r.top - bandPadding/2
			}
			bands, open = append(bands, r.band), r.step
		}
	}
	// The last band takes in the labels below it, as the others do.
	if open != nil {
		last, end := &bands[len(bands)-1], d.H+margin
		for _, at := range d.Nodes {
			if at.Y > last.bottom {
				end = min(end, at.Y-bandPadding)
			}
		}
		last.bottom = max(last.bottom, end)
	}
	return bands
}

// draw appends the band and its heading, with as much of the title as there is room for.
func (b band) draw(m *markup, left, width int) {
	m.add(`<g class="band"><rect x="%" y="%" width="%" height="%" rx="9"/>`, left, b.top, width, b.bottom-b.top)
	y := b.top + bandPadding/2
	write := func(class, text string) {
		y += gutterLine
		m.add(`<text class="%" x="%" y="%">%</text>`, class, left+margin, y, text)
	}
	write("number", "STEP "+strconv.Itoa(b.step.Number))
	room := (b.bottom-y-bandPadding/2)/gutterLine - 1
	for _, text := range wrap(plain.Replace(b.step.Title), gutterCells, min(max(room, 1), 4)) {
		write("name", text)
	}
	switch d := b.step.Deviating; {
	case d.Part > 0:
		write("bad", strconv.Itoa(d.Part)+" of "+count(d.Whole, "run")+" deviated")
	case !b.step.Observable:
		write("note", "unobservable")
	}
	m.add("</g>\n")
}
