package bayesopt

// A source's results are far larger than the rest of a definition, and never change. So only the first version
// that has a source stores them, and the next ones have its name alone.

import "slices"

func indexOfSource(sources []Source, name string) int {
	return slices.IndexFunc(sources, func(s Source) bool { return s.Name == name })
}

// abridged returns versions of a definition as they are stored after another, which is nil for a new study.
func abridged(versions []Definition, previous *Definition) []Definition {
	short := slices.Clone(versions)
	for i := range versions {
		short[i].Sources = slices.Clone(versions[i].Sources)
		for k, source := range versions[i].Sources {
			if previous != nil && indexOfSource(previous.Sources, source.Name) >= 0 {
				short[i].Sources[k] = Source{Name: source.Name}
			}
		}
		previous = &versions[i]
	}
	return short
}

// unabridged gives a stored version what it leaves to the previous one.
func unabridged(d Definition, previous *Definition) *Definition {
	if previous == nil {
		return &d
	}
	d.Sources = slices.Clone(d.Sources)
	for k, source := range d.Sources {
		if i := indexOfSource(previous.Sources, source.Name); i >= 0 && source.Results == nil {
			d.Sources[k] = previous.Sources[i]
		}
	}
	return &d
}
