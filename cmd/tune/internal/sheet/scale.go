package sheet

import (
	"fmt"
	"math"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
)

// A Scale is how a metric's results have been written so far. The zero value accepts anything.
type Scale struct {
	percent bool
	largest float64
	known   map[float32]bool // rounded, so that a hundredth of a value is found too
}

// Scales gives that of each metric that a study needs.
func Scales(d bayesopt.Definition, history program.History) map[string]Scale {
	scales := map[string]Scale{}
	for _, name := range d.Required() {
		scales[name] = Scale{percent: program.ImportedUnit(d, name) == "%", known: map[float32]bool{}}
	}
	for t := range history.All {
		for name, s := range scales {
			value := t.Metrics[name]
			s.percent = s.percent || t.Units[name] == "%"
			s.largest = max(s.largest, math.Abs(value))
			s.known[float32(value)] = true
			scales[name] = s
		}
	}
	return scales
}

// Check refuses a fraction among percentages and the reverse, as when a column's format has changed.
func (s Scale) Check(value float64, percent bool) error {
	size := math.Abs(value)
	if size == 0 || s.known[float32(value)] {
		return nil
	}
	werePercentages := s.percent && s.largest > 1
	wereFractions := !s.percent && 0 < s.largest && s.largest <= 1
	isHundredfold := size > max(100, s.largest) && s.known[float32(value/100)]
	switch {
	case werePercentages && !percent && size <= 1:
		return fmt.Errorf("the earlier results are percentages, and %v looks like a fraction: "+
			"write it with a percent sign", value)
	case percent && isHundredfold:
		return fmt.Errorf("%v%% is a hundred times an earlier result: "+
			"a format for percentages multiplies plain numbers", value)
	case wereFractions && percent && size > 1:
		return fmt.Errorf("the earlier results look like fractions, and %v%% would be read as %[1]v: "+
			"write it without the percent sign", value)
	}
	return nil
}
