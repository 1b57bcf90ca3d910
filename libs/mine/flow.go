package mine

import (
	"maps"
	"slices"
	"strings"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/operation"
)

// mineSeen finds the arguments that are copied and never made up.
func (l *learner) mineSeen() {
	var paths []string
	for _, op := range l.names {
		for _, f := range l.facts(passes, op) {
			paths = append(paths, f.A)
		}
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		name, _, _ := strings.Cut(path, ".")
		var reads, others []string
		var values tally
		for _, op := range l.names {
			if p := l.Ops[op].param(name); p == nil || len(p.Enum) > 0 || l.runs(unlike, op, path) > 0 {
				continue
			}
			if values = values.plus(l.tally(passes, op, path)); l.Ops[op].Effect == contracts.EffectRead {
				reads = append(reads, op)
			} else {
				others = append(others, op)
			}
		}
		// Ids need little proof: nobody can work one out.
		minRuns := minDataRuns
		if operation.NamesID(path) && l.Runs >= minOrderRuns || values.Runs >= minHabitRuns {
			minRuns = 0
		} else if len(values.Witnesses) < 2 {
			continue
		}
		of := func(op string) evidence {
			all := l.tally(passes, op, path)
			all.Witnesses = l.tally(called, op).Witnesses
			return except(all, l.tally(unseen, op, path))
		}
		// A guess costs nothing in a read, so reads are held to the rule only if good runs hardly ever guessed right.
		if on, e := pool(reads, minHabitRuns, gateTolerance, of); len(on) > 0 {
			l.mined(contracts.Rule{Kind: contracts.RuleSeen, Arg: path}, on, e)
		}
		if on, e := pool(others, minRuns, tolerance, of); len(on) > 0 && values.Runs > 0 {
			l.mined(contracts.Rule{Kind: contracts.RuleSeen, Arg: path}, on, e)
		}
	}
}

// dataFlow says where each argument's values come from, and what each result decides.
func (l *learner) dataFlow() {
	for _, name := range l.names {
		op := l.Ops[name]
		for i := range op.Params {
			p := &op.Params[i]
			p.Told = l.runs(told, name, p.Name)+l.runs(told, name, p.Name+".*") > 0
			if fixed := l.values[fact{Kind: fixes, Op: name, A: p.Name}]; fixed != nil && len(fixed.Values) == 1 && len(p.Enum) < 2 && l.runs(has, name, p.Name) >= minOrderRuns {
				p.Constant = slices.Collect(maps.Keys(fixed.Values))[0]
				continue
			}
			if p.Copies = l.copied(op, p.Name); p.Copies == nil {
				p.Among, p.Closed = l.sourcesOf(p)
			}
		}
		op.Branches = l.branches(name)
	}
}

// takers lists the operations that have an argument of some name.
func (l *learner) takers(param string) []string {
	return slices.DeleteFunc(slices.Clone(l.names), func(op string) bool { return l.Ops[op].param(param) == nil })
}

// copied returns the places in some gate's results from which every run copied an argument of this name.
// A copy is made without a check, so it is only for an id that has one such place. Programs see to the rest.
func (l *learner) copied(op *Op, param string) []contracts.Field {
	for _, gate := range l.Gates {
		if slices.Contains(gate, op.Name) {
			return nil
		}
		from := map[string]map[string]tally{}
		calls := 0
		for _, taker := range l.takers(param) {
			if slices.Contains(gate, taker) {
				continue
			}
			if l.runs(unlike, taker, param) > 0 {
				return nil
			}
			calls += l.runs(passes, taker, param)
			for _, f := range l.facts(copies, taker) {
				if f.A == param && slices.Contains(gate, f.B) {
					if from[f.C] == nil {
						from[f.C] = map[string]tally{}
					}
					from[f.C][f.B] = from[f.C][f.B].plus(l.counts[f])
				}
			}
		}
		var places [][]contracts.Field
		for path := range from {
			var total tally
			var fields []contracts.Field
			for _, source := range gate {
				total, fields = total.plus(from[path][source]), append(fields, contracts.Field{Operation: source, Path: path})
			}
			if total.Runs >= calls && calls >= minOrderRuns && len(total.Witnesses) >= minDataRuns {
				places = append(places, fields)
			}
		}
		if len(places) == 1 {
			return places[0]
		}
	}
	return nil
}

// sourcesOf returns the places in the results of reads where arguments of this name were found.
func (l *learner) sourcesOf(p *Param) (among []contracts.Field, closed bool) {
	path := p.Name
	if p.Type == contracts.TypeArray {
		path += ".*"
	}
	places := map[contracts.Field]tally{}
	calls, strays := 0, 0
	for _, op := range l.takers(p.Name) {
		if l.runs(unlike, op, path) > 0 {
			return nil, false
		}
		calls, strays = calls+l.runs(passes, op, path), strays+l.runs(unsourced, op, path)
		for _, f := range l.facts(sourced, op) {
			if source := l.Ops[f.B]; f.A == path && source != nil && source.Effect != contracts.EffectWrite {
				place := contracts.Field{Operation: f.B, Path: f.C}
				places[place] = places[place].plus(l.counts[f])
			}
		}
	}
	for place, t := range places {
		// A place that one task alone shows may be named after that task's data.
		if len(t.Witnesses) >= minDataRuns {
			among = append(among, place)
		} else {
			strays += t.Runs
		}
	}
	slices.SortFunc(among, func(a, b contracts.Field) int { return strings.Compare(a.Operation+" "+a.Path, b.Operation+" "+b.Path) })
	return among, len(among) > 0 && strays == 0 && calls >= minCertainRuns
}

// branches returns the guards on the first field of an operation's result that has always decided what came next.
func (l *learner) branches(op string) []Branch {
	for _, f := range l.facts(leads, op) {
		expr, name, ok := fieldExpr(f.A)
		if !ok {
			continue
		}
		next, covered := map[string]string{}, 0
		for value, t := range l.values[f].Values {
			test, following, _ := strings.Cut(value, separator)
			_, literal, isText := strings.Cut(test, `== "`)
			_, split := next[test]
			next[test], covered = following, covered+t.Runs
			ok = ok && !split && t.Runs >= minDataRuns && (!isText || l.isGeneral(`"`+literal, t))
		}
		if distinct := slices.Compact(slices.Sorted(maps.Values(next))); !ok || len(distinct) < 2 || covered < l.runs(called, op) {
			continue
		}
		var branches []Branch
		for _, test := range slices.Sorted(maps.Keys(next)) {
			if following := next[test]; following == theEnd || l.Ops[following] != nil {
				branches = append(branches, Branch{If: strings.Replace(test, "%s", expr, 1), Field: name, Next: following})
			}
		}
		return branches
	}
	return nil
}
