package optuna

// This file keeps a sampler's definition up with what the trials show of the space.

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tune/tune/bayesopt"
)

// A parameter is one of Optuna's, with the distributions that it has had.
//
// A range that has changed once was edited, and the latest holds. One that keeps changing moves, most often with
// another parameter. The space then covers all that it has been, and each of its bounds is a constraint to learn.
type parameter struct {
	// name is the one that it has in the definition. Its own may be any text, and even that of a metric.
	name, ownName string

	parsed map[string]*distribution // by their JSON
	latest []*distribution          // of its last uses, the newest last

	// cover holds all its ranges. lowVaries and highVaries tell which of their ends differ.
	cover                 bayesopt.Spec
	lowVaries, highVaries bool

	// imposed is the value that something else than the sampler has last given it, or nil.
	imposed any
}

const (
	// A range moves if it has changed leastMoves times in its last recentUses. A wrong verdict costs only
	// trials, as the model has the values themselves, and a suggestion keeps to the range that is asked for.
	leastMoves, recentUses = 2, 20
)

// lookUp returns the parameter of a name, which may be new, and one of its distributions.
func (s *Sampler) lookUp(name, described string) (*parameter, *distribution, error) {
	p := s.params[name]
	if p != nil && p.parsed[described] != nil {
		return p, p.parsed[described], nil
	}
	d, err := parseDistribution(described)
	if err != nil {
		return nil, nil, fmt.Errorf("parameter %s: %w", name, err)
	}
	if p == nil {
		if len(s.ordered) == bayesopt.MaxParams {
			return nil, nil, errTooManyParams
		}
		p = &parameter{name: fmt.Sprintf("p%d", len(s.ordered)), ownName: name, parsed: map[string]*distribution{}}
		s.params[name] = p
		s.ordered = append(s.ordered, p)
		s.doubted = true
	}
	d.spec.Name = p.name
	p.parsed[described] = &d
	if p.latest == nil {
		p.latest = []*distribution{&d}
		p.cover = d.spec
	}
	return p, &d, nil
}

// use notes one more draw, and reports whether that has changed the parameter's part of the space.
func (p *parameter) use(d *distribution) bool {
	before := p.spec()
	if isRange(p.cover) && isRange(d.spec) {
		p.lowVaries = p.lowVaries || d.spec.Min != p.cover.Min
		p.highVaries = p.highVaries || d.spec.Max != p.cover.Max
		p.cover = joinRanges(p.cover, d.spec)
	} else {
		p.cover = d.spec
		p.latest = nil
	}
	p.latest = append(p.latest[max(0, len(p.latest)+1-recentUses):], d)
	return !reflect.DeepEqual(before, p.spec())
}

func (p *parameter) moves() bool {
	changes := 0
	for i, d := range p.latest[1:] {
		if d != p.latest[i] {
			changes++
		}
	}
	return changes >= leastMoves
}

func (p *parameter) spec() bayesopt.Spec {
	if p.moves() {
		return p.cover
	}
	return p.newest().spec
}

func (p *parameter) newest() *distribution { return p.latest[len(p.latest)-1] }

func (p *parameter) lowName() string  { return p.name + "_low" }
func (p *parameter) highName() string { return p.name + "_high" }

func (t *liveTrial) witness() witness { return newWitness(t.point, t.state, t.curve.Length() > 0) }

// checkConditions doubts the conditions if a trial contradicts them, or may help to find one.
func (s *Sampler) checkConditions(t *liveTrial) {
	w := t.witness()
	s.doubted = s.doubted || slices.ContainsFunc(s.definition.Params, func(spec bayesopt.Spec) bool {
		if isUnexplained(spec) {
			return t.state.Finished()
		}
		isActive := spec.When == nil || spec.When.Holds(w.point)
		if w.point[spec.Name] != nil {
			return !isActive
		}
		return isActive && w.whole
	})
}

func isUnexplained(spec bayesopt.Spec) bool { return spec.When != nil && spec.When.Holds == nil }

// redefine brings the definition up to date. The trials are encoded anew only if it has changed.
func (s *Sampler) redefine() {
	d := bayesopt.Definition{Objectives: s.definition.Objectives, Params: s.specs()}
	for i := range len(s.constraints) {
		d.Constraints = append(d.Constraints, bayesopt.AtMost(constraintName(i), 0))
	}
	for _, p := range s.ordered {
		if p.lowVaries && p.moves() {
			d.Constraints = append(d.Constraints, bayesopt.AtMost(p.lowName(), 0))
		}
		if p.highVaries && p.moves() {
			d.Constraints = append(d.Constraints, bayesopt.AtMost(p.highName(), 0))
		}
	}
	hasSameParams := slices.EqualFunc(d.Params, s.definition.Params, isSameParam)
	if hasSameParams && slices.Equal(d.Constraints, s.definition.Constraints) {
		return
	}
	s.definition = d
	s.encoding = d.Encoding()
	for _, t := range s.trials {
		t.seen = nil
	}
}

// specs gives the parameters as they now are, with their conditions.
func (s *Sampler) specs() []bayesopt.Spec {
	specs := make([]bayesopt.Spec, len(s.ordered))
	for k, p := range s.ordered {
		specs[k] = asConfigured(p.spec())
	}
	if !s.doubted {
		for k, earlier := range s.definition.Params {
			specs[k].When = earlier.When
		}
		return specs
	}
	var evidence []witness
	for _, t := range s.trials {
		if !t.isRefused {
			evidence = append(evidence, t.witness())
		}
	}
	deriveConditions(specs, evidence)
	s.doubted = false
	return specs
}

func isSameParam(a, b bayesopt.Spec) bool {
	if a.When != nil && b.When != nil && a.When.Text == b.When.Text {
		a.When, b.When = nil, nil // their functions do not compare
	}
	return reflect.DeepEqual(a, b)
}
