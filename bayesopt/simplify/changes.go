package simplify

import (
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// changes takes settings apart into their changes from the defaults, and puts settings together from some of those.
type changes struct {
	encoding *space.Encoding
	order    []string
	defaults space.Point // also of the parameters that are inactive in the baseline
	excused  []string    // the objections to the baseline: a default may lie outside its range
}

func newChanges(study *history.Snapshot, order []string) changes {
	encoding := study.Encoding
	defaults := space.Point{}
	for _, axis := range encoding.Axes {
		defaults[axis.Name] = axis.Default
	}
	defaults = encoding.Canonical(defaults)
	maps.Copy(defaults, encoding.Baseline())
	return changes{
		encoding: encoding,
		order:    order,
		defaults: defaults,
		excused:  encoding.Objections(encoding.Baseline()),
	}
}

// list gives all that differs from the defaults.
func (c changes) list(setting space.Point) []Change {
	list := []Change{}
	for _, axis := range c.encoding.Axes {
		value := setting[axis.Name]
		if value != nil && value != c.defaults[axis.Name] {
			list = append(list, Change{Name: axis.Name, Value: value, Default: c.defaults[axis.Name]})
		}
	}
	return list
}

// names gives the changes that can be taken back, from the one that is likeliest to matter on.
func (c changes) names(setting space.Point) []string {
	return slices.DeleteFunc(slices.Clone(c.order), func(name string) bool {
		return setting[name] == nil || c.defaults[name] == nil || setting[name] == c.defaults[name]
	})
}

// allowed is the setting with some of a source's changes. Where these break a rule, it lacks the least likely ones
// that do. So changes that a rule ties together look like changes that help only together.
func (c changes) allowed(source space.Point, names []string) space.Point {
	names = slices.Clone(names)
	slices.Reverse(names)
	for len(names) > 0 {
		setting := c.mix(source, names)
		objections := without(c.encoding.Objections(setting), c.excused)
		if c.hasBlendOf(source, setting) { // what was weighed may be a little off its sum
			objections = without(objections, c.encoding.Objections(source))
		}
		if len(objections) == 0 {
			accepted, _ := c.encoding.Accept(setting) // what it would refuse is among the objections
			return accepted
		}
		culprits := needed(names, func(dropped []string) bool {
			rest := c.mix(source, without(names, dropped))
			return !slices.Contains(c.encoding.Objections(rest), objections[0])
		})
		names = without(names, culprits)
	}
	return c.encoding.Baseline()
}

// hasBlendOf reports whether a setting agrees with a source in all the parameters that linear equalities read.
func (c changes) hasBlendOf(source, setting space.Point) bool {
	return !slices.ContainsFunc(c.encoding.Axes, func(axis *space.Axis) bool {
		return source[axis.Name] != nil && setting[axis.Name] != source[axis.Name] && axis.Dim().Tied
	})
}

// mix gives the source's values to the named parameters and to those without a default. Some may be inactive.
func (c changes) mix(source space.Point, names []string) space.Point {
	setting := maps.Clone(c.defaults)
	for _, axis := range c.encoding.Axes {
		if value := source[axis.Name]; value != nil && setting[axis.Name] == nil {
			setting[axis.Name] = value
		}
	}
	for _, name := range names {
		setting[name] = source[name]
	}
	return setting
}
