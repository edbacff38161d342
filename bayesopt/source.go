package bayesopt

import (
	"fmt"

	"github.com/tune/tune/bayesopt/history"
)

// ErrBadSource reports a source that a study cannot learn from.
var ErrBadSource = history.ErrBadSource

// Source returns the study as one that another can learn from, under the study's name.
func (s *Study) Source() Source {
	snapshot := s.Snapshot()
	d := snapshot.Definition.Clone()
	source := Source{Name: s.Name(), Objectives: d.Objectives, Params: d.Params}
	for _, t := range snapshot.Trials {
		source.Results = append(source.Results, t.Clone().Outcome)
	}
	return source
}

// keptSources gives what a definition stores of some sources. One that is stored already stays as it is.
func keptSources(d Definition, given, stored []Source) ([]Source, error) {
	var kept []Source
	for _, source := range given {
		if source.Name == "" || indexOfSource(kept, source.Name) >= 0 {
			return nil, fmt.Errorf("%w %q: each needs a Name of its own", ErrBadSource, source.Name)
		}
		if i := indexOfSource(stored, source.Name); i >= 0 {
			kept = append(kept, stored[i])
			continue
		}
		source = source.Kept(d)
		if err := source.Check(d); err != nil {
			return nil, err
		}
		kept = append(kept, source)
	}
	return kept, nil
}
