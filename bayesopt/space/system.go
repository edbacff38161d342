package space

import (
	"cmp"
	"slices"

	"github.com/tune/tune/bayesopt/internal/polytope"
	"github.com/tune/tune/bayesopt/space/rule"
)

// A system is the linear part of a space's rules, in the parameters' own values. It never changes.
type system struct {
	encoding  *Encoding
	variables []*variable
	column    map[string]int // of each variable, by name
	lattices  []polytope.Lattice
	// demands has one for each rule.
	demands []demand
	// always is all the demands, unless they depend on the setting.
	always *polytope.Demand
	// partial tells that the rules ask more than the demands do, and varies that those depend on the setting.
	partial, varies bool
	// hasFlats tells that a part of the region has no volume, as that with a share of 0 in "0, or at least 5".
	hasFlats bool
}

// A demand is a rule.Demand with rows in the place of its comparisons.
type demand struct {
	row   *polytope.Row
	parts []demand
	need  int
	// clause is set where the setting may decide: always if isGiven, and otherwise if it reads an inactive parameter.
	clause  *rule.Clause
	isGiven bool
}

// eachLinear visits the comparisons of the rules that read only numbers.
func (e *Encoding) eachLinear(visit func(*rule.Linear)) {
	var walk func(d rule.Demand)
	walk = func(d rule.Demand) {
		if d.Linear != nil && e.readsNumbers(d.Linear) {
			visit(d.Linear)
		}
		for _, part := range d.Parts {
			walk(part)
		}
	}
	for _, r := range e.rules {
		walk(r.linearPart())
	}
}

func (e *Encoding) readsNumbers(linear *rule.Linear) bool {
	for name := range linear.Weights {
		if k, known := e.index[name]; !known || !e.Axes[k].Numeric() {
			return false
		}
	}
	return true
}

// newSystem returns nil if no rule has a linear part.
func (e *Encoding) newSystem() *system {
	read := map[string]bool{}
	e.eachLinear(func(linear *rule.Linear) {
		for name := range linear.Weights {
			read[name] = true
		}
	})
	if len(read) == 0 {
		return nil
	}
	s := &system{encoding: e, column: map[string]int{}}
	for k, a := range e.Axes {
		if read[a.Name] && a.held == nil {
			s.variables = append(s.variables, newVariable(a, k))
		}
	}
	// Coarse steps are rounded first, since finer ones can make up for that.
	slices.SortStableFunc(s.variables, func(a, b *variable) int { return cmp.Compare(b.meanStep(), a.meanStep()) })
	for j, v := range s.variables {
		s.column[v.Name] = j
		if !v.isContinuous() {
			s.lattices = append(s.lattices, v)
		}
	}
	for _, r := range e.rules {
		s.demands = append(s.demands, s.compile(r.linearPart(), false))
	}
	if !s.varies {
		s.always = new(s.demandAt(nil, s.demands))
	}
	return s
}

// compile takes a demand that must be met, or else is an option among others.
func (s *system) compile(d rule.Demand, isOption bool) demand {
	if d.Clause != nil && !slices.ContainsFunc(d.Clause.Reads(), s.isVariable) {
		if !isOption && slices.ContainsFunc(d.Clause.Reads(), s.isOpen) { // it has no bearing on the variables
			s.partial = true
			return demand{}
		}
		s.varies = true
		return demand{clause: d.Clause, isGiven: true}
	}
	if d.Linear != nil && s.encoding.readsNumbers(d.Linear) {
		row := s.rowOf(d.Linear)
		s.hasFlats = s.hasFlats || s.isFlat(row)
		return demand{row: row}
	}
	s.partial = s.partial || d.Partial || d.Linear != nil
	compiled := demand{need: d.Need}
	for _, part := range d.Parts {
		compiled.parts = append(compiled.parts, s.compile(part, isOption || d.Need < len(d.Parts)))
	}
	if d.Clause != nil && slices.ContainsFunc(d.Clause.Reads(), s.isConditional) {
		s.varies = true
		compiled.clause = d.Clause
	}
	return compiled
}

// isFlat reports whether a row leaves one value to a continuous variable.
func (s *system) isFlat(row *polytope.Row) bool {
	if len(row.Terms) != 1 {
		return false
	}
	v := s.variables[row.Terms[0].Var]
	return v.isContinuous() && max(row.Low, v.low) == min(row.High, v.high)
}

func (s *system) isVariable(name string) bool {
	_, is := s.column[name]
	return is
}

func (s *system) isConditional(name string) bool {
	a := s.encoding.axis(name)
	return a.When != nil && (a.held == nil || a.Context)
}

// isOpen is false for a parameter that has its given value in every setting.
func (s *system) isOpen(name string) bool {
	return s.encoding.held[name] == nil || s.isConditional(name)
}

// demandAt is what some rules ask of the variables, given the rest of a setting. With none, it is what they ask of all.
func (s *system) demandAt(p Point, rules []demand) polytope.Demand {
	return s.resolve(demand{parts: rules, need: len(rules)}, p)
}

var (
	alwaysMet = polytope.Demand{}
	neverMet  = polytope.Demand{Need: 1}
)

// resolve puts in what a setting decides, and drops the parts that are then always or never met.
func (s *system) resolve(d demand, p Point) polytope.Demand {
	if d.clause != nil {
		holds, isDecided := s.decide(d, p)
		if isDecided && holds {
			return alwaysMet
		}
		if isDecided {
			return neverMet
		}
	}
	if len(d.parts) == 1 && d.need == 1 {
		return s.resolve(d.parts[0], p)
	}
	resolved := polytope.Demand{Row: d.row, Need: d.need}
	for _, part := range d.parts {
		part := s.resolve(part, p)
		switch {
		case part.Row == nil && part.Need <= 0:
			resolved.Need--
		case part.Row != nil || part.Need <= len(part.Parts):
			resolved.Parts = append(resolved.Parts, part)
		}
	}
	return resolved
}

// decide judges a clause that the variables have no say in. With no setting, it holds unless given values deny that.
func (s *system) decide(d demand, p Point) (holds, isDecided bool) {
	lacks := func(name string) bool { return p[name] == nil }
	if p != nil {
		isDecided = d.isGiven || slices.ContainsFunc(d.clause.Reads(), lacks)
		return isDecided && d.clause.Holds(p), isDecided
	}
	return slices.ContainsFunc(d.clause.Reads(), s.isOpen) || d.clause.Holds(s.encoding.held), true
}
