package history

import (
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

// HasContext reports whether there are context parameters.
func (d Definition) HasContext() bool {
	return slices.ContainsFunc(d.Params, func(s space.Spec) bool { return s.Context })
}

// InContextOf is the part of a study whose results compare with that of a setting: the trials that were given the
// same context. Without context parameters, that is the snapshot itself.
func (s *Snapshot) InContextOf(p space.Point) *Snapshot {
	context := s.Encoding.ContextOf(p)
	if len(context) == 0 {
		return s
	}
	part := &Snapshot{Definition: s.Definition, Encoding: s.Encoding, Outcomes: s.Outcomes}
	for i, t := range s.Trials {
		if s.Encoding.IsInContext(t.Point, context) {
			part.Trials = append(part.Trials, t)
			part.Observations = append(part.Observations, s.Observations[i])
		}
	}
	return part
}
