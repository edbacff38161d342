package space

import (
	"cmp"
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/tune/tune/bayesopt/internal/decimal"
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
		s.demands = append(s.demands, s.compile(r.linearPart()))
	}
	if !s.varies {
		s.always = new(s.demandAt(nil, s.demands))
	}
	return s
}

func (s *system) compile(d rule.Demand) demand {
	if d.Clause != nil && !slices.ContainsFunc(d.Clause.Reads(), s.isVariable) {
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
		compiled.parts = append(compiled.parts, s.compile(part))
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
	a := s.encoding.Axes[s.encoding.index[name]]
	return a.When != nil && a.held == nil
}

// demandAt is what some rules ask of the variables, given the rest of a setting. With none, it is what they ask of all.
func (s *system) demandAt(p Point, rules []demand) polytope.Demand {
	return s.resolve(demand{parts: rules, need: len(rules)}, p)
}

var neverMet = polytope.Demand{Need: 1}

func (s *system) resolve(d demand, p Point) polytope.Demand {
	if d.clause != nil {
		if holds, isDecided := s.decide(d, p); isDecided && holds {
			return polytope.Demand{}
		} else if isDecided {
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
	p = s.encoding.held
	return len(d.clause.Reads()) == 0 || slices.ContainsFunc(d.clause.Reads(), lacks) || d.clause.Holds(p), true
}

// A sum is taken to be off by up to floatShare of its largest terms, through the rounding of floats.
const floatShare = 1e-13

// rowOf puts in the given values, and moves the bound to the nearest sum that the other parameters can make.
func (s *system) rowOf(linear *rule.Linear) *polytope.Row {
	bound := new(big.Rat).Set(linear.Bound)
	weights := map[int]*big.Rat{}
	magnitude := 0.0
	for _, name := range slices.Sorted(maps.Keys(linear.Weights)) {
		weight, a := linear.Weights[name], s.encoding.Axes[s.encoding.index[name]]
		magnitude += math.Abs(decimal.Nearest(weight)) * a.largest()
		if a.held != nil {
			bound.Sub(bound, new(big.Rat).Mul(weight, decimal.Of(asFloat(a.held))))
		} else if weight.Sign() != 0 {
			weights[s.column[name]] = weight
		}
	}
	unit := big.NewRat(1, 1)
	if len(weights) == 1 { // it then bounds its variable
		unit = slices.Collect(maps.Values(weights))[0]
	}
	scaled := func(r *big.Rat) float64 { return decimal.Nearest(new(big.Rat).Quo(r, unit)) }

	row := &polytope.Row{Tolerance: floatShare * magnitude / math.Abs(decimal.Nearest(unit))}
	for _, j := range slices.Sorted(maps.Keys(weights)) {
		row.Terms = append(row.Terms, polytope.Term{Var: j, Weight: scaled(weights[j])})
	}
	below, above := s.sumsAbout(weights, bound, linear.Relation == rule.Less)
	row.Low, row.High = math.Copysign(math.Inf(1), -float64(unit.Sign())), scaled(below)
	if linear.Relation == rule.Equal {
		row.Low = scaled(above)
	}
	if unit.Sign() < 0 {
		row.Low, row.High = row.High, row.Low
	}
	return row
}

// sumsAbout returns the sums next to a bound that the variables' steps allow. With strictly, the lower is not the bound.
func (s *system) sumsAbout(weights map[int]*big.Rat, bound *big.Rat, strictly bool) (below, above *big.Rat) {
	first, step := new(big.Rat), new(big.Rat) // all sums are first plus a multiple of step
	finest := math.Inf(1)
	for j, weight := range weights {
		v := s.variables[j]
		if v.isContinuous() {
			finest = min(finest, math.Abs(decimal.Nearest(weight))*v.grain(v.low))
			continue
		}
		first.Add(first, new(big.Rat).Mul(weight, decimal.Of(v.low)))
		step = commonStep(step, new(big.Rat).Mul(weight, v.step))
	}
	if !finite(finest) && step.Sign() != 0 {
		return multiplesAbout(first, step, bound, strictly)
	}
	if strictly && finite(finest) {
		return new(big.Rat).Sub(bound, decimal.Of(finest)), bound
	}
	return bound, bound
}

func multiplesAbout(first, step, bound *big.Rat, strictly bool) (below, above *big.Rat) {
	steps := new(big.Rat).Sub(bound, first)
	steps.Quo(steps, step)
	below = new(big.Rat).SetInt(new(big.Int).Div(steps.Num(), steps.Denom()))
	below.Add(first, below.Mul(below, step))
	switch {
	case !steps.IsInt():
		return below, new(big.Rat).Add(below, step)
	case strictly:
		return below.Sub(below, step), bound
	default:
		return bound, bound
	}
}

// commonStep is the greatest common divisor of two fractions.
func commonStep(a, b *big.Rat) *big.Rat {
	divisor := new(big.Int).GCD(nil, nil, new(big.Int).Mul(a.Num(), b.Denom()), new(big.Int).Mul(b.Num(), a.Denom()))
	return new(big.Rat).SetFrac(divisor, new(big.Int).Mul(a.Denom(), b.Denom()))
}
