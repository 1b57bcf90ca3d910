package report

import (
	"cmp"
	"html/template"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/layout"
)

// Text in a picture is monospaced, so its width is known without the font. These
// measures, in pixels and in cells, go with the font sizes in the style sheet.
const (
	minBoxWidth, boxPadding, boxLine       = 140, 8, 15
	titleCell                              = 7.25
	labelCell, labelPadding, labelLine     = 6.35, 7, 13
	titleCells, captionCells, labelCells   = 22, 25, 26
	margin, cornerRadius, arrowhead, inset = 14, 7, 4, 36
)

func (b box) size() layout.Size {
	if b.state == none && b.fan == none {
		return layout.Size{}
	}
	text := float64(width(b.caption)) * labelCell
	for _, line := range b.title {
		text = max(text, float64(width(line))*titleCell)
	}
	return layout.Size{W: max(minBoxWidth, inset+int(text)+margin), H: 2*boxPadding + (len(b.title)+1)*boxLine}
}

func labelSize(lines []line) layout.Size {
	if len(lines) == 0 {
		return layout.Size{}
	}
	cells := 0
	for _, l := range lines {
		cells = max(cells, width(l.text))
	}
	return layout.Size{W: int(float64(cells)*labelCell) + 2*labelPadding, H: len(lines)*labelLine + labelPadding}
}

// svg renders a sheet: bands at the back, then arrows, then boxes.
func (sh *sheet) svg(d layout.Drawing, ranks []int) template.HTML {
	var m markup
	bands := sh.bands(d, ranks)
	left, height := -margin, d.H+margin
	if len(bands) > 0 {
		left -= gutter
	}
	w := d.W + margin - left
	m.add(`<svg class="sheet" width="%" height="%" viewBox="% 0 % %">`, w, height, left, w, height)
	for _, b := range bands {
		b.draw(&m, left, w)
	}
	for i := range sh.arrows {
		sh.drawArrow(&m, &sh.arrows[i], d.Routes[i])
	}
	for i, b := range sh.boxes {
		if b.state != none {
			sh.drawState(&m, b, d.Nodes[i])
		} else if b.fan != none {
			drawFan(&m, b, d.Nodes[i])
		}
	}
	m.add("</svg>")
	return m.html()
}

func (sh *sheet) drawState(m *markup, b box, at layout.Box) {
	st := &sh.machine.States[b.state]
	k := sh.kindOf(st)
	radius := cornerRadius
	if st.Kind == contracts.StateEnd {
		radius = at.H / 2
	}
	m.add(`<a class="node %" id="n%" href="#%"><title>%</title><g transform="translate(% %)">`, k.Name, b.state, stateAnchor(b.state), st.ID, at.X, at.Y)
	m.add(`<rect width="%" height="%" rx="%"/><path class="icon" transform="translate(12 %)" d="%"/>`, at.W, at.H, radius, at.H/2-8, k.icon)
	drawWords(m, b)
	if found := sh.findings[st.ID]; len(found) > 0 {
		worst := contracts.SeverityWarning
		for _, f := range found {
			if f.Severity == contracts.SeverityError {
				worst = f.Severity
			}
		}
		m.add(`<g class="flag %" transform="translate(% 2)"><title>%</title><circle r="8"/><text y="4">!</text></g>`, string(worst), at.W-2, count(len(found), "finding"))
	}
	m.add("</g></a>\n")
}

func drawFan(m *markup, b box, at layout.Box) {
	m.add(`<a class="node many" href="#f%"><g transform="translate(% %)"><rect width="%" height="%" rx="%"/>`, b.fan, at.X, at.Y, at.W, at.H, cornerRadius)
	m.add(`<path class="icon" transform="translate(12 %)" d="M8 1v14M2 15V8h12v7"/>`, at.H/2-8)
	drawWords(m, b)
	m.add("</g></a>\n")
}

func drawWords(m *markup, b box) {
	y := boxPadding + boxLine - 3
	for _, text := range b.title {
		m.add(`<text class="name" x="%" y="%">%</text>`, inset, y, text)
		y += boxLine
	}
	m.add(`<text x="%" y="%">%</text>`, inset, y, b.caption)
}

func (sh *sheet) drawArrow(m *markup, a *arrow, r layout.Route) {
	end, beforeEnd := r.Points[len(r.Points)-1], r.Points[len(r.Points)-2]
	class := "edge"
	switch {
	case a.to == layout.Stub && a.target == sh.machine.Fallback:
		class = "edge stub faint"
	case a.to == layout.Stub:
		class = "edge stub"
	case end.Y < beforeEnd.Y:
		class = "edge back"
	}
	to, known := sh.states[a.target]
	if !known {
		to = none
	}
	m.add(`<g class="%" data-from="%" data-to="%"><path d="`, class, a.state, to)
	stroke(m, r.Points)
	m.add(`"/>`)
	if len(a.label) > 0 {
		// The cards offer the same links, so these stay out of the keyboard's way.
		linked := a.to == layout.Stub && known
		if linked {
			m.add(`<a href="#%" tabindex="-1">`, stateAnchor(to))
		}
		drawLabel(m, a, r.Label)
		if linked {
			m.add("</a>")
		}
	}
	m.add("</g>\n")
}

func drawLabel(m *markup, a *arrow, at layout.Box) {
	m.add(`<rect x="%" y="%" width="%" height="%" rx="5"/>`, at.X, at.Y, at.W, at.H)
	shortened := false
	for i, l := range a.label {
		m.add(`<text class="%" x="%" y="%">%</text>`, l.class, at.X+at.W/2, at.Y+(i+1)*labelLine, l.text)
		shortened = shortened || strings.HasSuffix(l.text, "…")
	}
	if shortened {
		m.add("<title>")
		for _, e := range a.edges {
			m.add("% → %\n", cmp.Or(e.If, "otherwise"), e.To)
		}
		m.add("</title>")
	}
}

// stroke appends the path data of a route, with round corners and an arrowhead.
func stroke(m *markup, points []layout.Point) {
	m.add("M% %", points[0].X, points[0].Y)
	for i := 1; i < len(points)-1; i++ {
		before, p, after := points[i-1], points[i], points[i+1]
		r := min(cornerRadius, apart(before, p)/2, apart(p, after)/2)
		in, out := toward(p, before, r), toward(p, after, r)
		m.add("L% %Q% % % %", in.X, in.Y, p.X, p.Y, out.X, out.Y)
	}
	end := points[len(points)-1]
	tip := toward(end, points[len(points)-2], 1)
	base := toward(tip, points[len(points)-2], arrowhead+1)
	m.add("L% %M% %L% %L% %", tip.X, tip.Y, base.X-arrowhead, base.Y, tip.X, tip.Y, base.X+arrowhead, base.Y)
}

// apart is the distance between two points on one horizontal or vertical line.
func apart(p, q layout.Point) int { return max(p.X-q.X, q.X-p.X, p.Y-q.Y, q.Y-p.Y) }

// toward moves p by at most n along the line to q.
func toward(p, q layout.Point, n int) layout.Point {
	return layout.Point{X: p.X + min(max(q.X-p.X, -n), n), Y: p.Y + min(max(q.Y-p.Y, -n), n)}
}
