package report

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// A log scale that spans between so many decades has its ticks at 1, 2 and 5 times the powers of ten.
// A narrower one would have too few of those, and a wider one too many.
const fewestDecades, mostDecades = 0.8, 2.5

// Ticks implements plot.Ticker.
func (s scale) Ticks(_, _ float64) []plot.Tick {
	width := s.high - s.low
	switch {
	case s.levels != nil:
		return s.levelTicks()
	case s.spec.Factor != 0:
		return s.paramTicks(s.spec.Rungs())
	case s.spec.Unit != "":
		return s.paramTicks(s.roundQuantities())
	case s.log && fewestDecades < width && width < mostDecades:
		return s.oneTwoFiveTicks()
	case s.log && width > 1:
		return s.decadeTicks()
	}
	return s.linearTicks()
}

// What fits along an axis.
const (
	mostLevelTicks = 8
	axisLetters    = 48
	shortestLabel  = 6
)

func (s scale) levelTicks() []plot.Tick {
	stride := (len(s.levels) + mostLevelTicks - 1) / mostLevelTicks
	letters := max(shortestLabel, axisLetters/len(s.levels))
	var ticks []plot.Tick
	for i := 0; i < len(s.levels); i += stride {
		label := text.Clip(s.spec.Format(s.levels[i]), letters)
		ticks = append(ticks, plot.Tick{Value: s.at(float64(i)), Label: label})
	}
	return ticks
}

// paramTicks labels values as the program gets them, and leaves out evenly what does not fit.
func (s scale) paramTicks(values []any) []plot.Tick {
	longest := 1
	for _, value := range values {
		longest = max(longest, len(s.spec.Format(value)))
	}
	room := min(max(axisLetters/(longest+1), 2), mostLevelTicks)
	stride := (len(values) + room - 1) / room
	var ticks []plot.Tick
	for i := 0; i < len(values); i += stride {
		ticks = append(ticks, plot.Tick{Value: s.place(values[i]), Label: s.spec.Format(values[i])})
	}
	return ticks
}

// roundQuantities gives the sizes or durations whose counts of their unit would be the ticks of plain numbers.
func (s scale) roundQuantities() []any {
	unit := s.spec.Measures().Units()[s.spec.Unit]
	counts := rangeScale(s.title, s.spec.Min/unit, s.spec.Max/unit, s.log)
	counts.spec.Kind = s.spec.Kind
	var values []any
	for _, tick := range counts.Ticks(0, 1) {
		if value, err := s.spec.Parse(tick.Label + s.spec.Unit); err == nil {
			values = append(values, value)
		}
	}
	return values
}

func (s scale) oneTwoFiveTicks() []plot.Tick {
	var ticks []plot.Tick
	for decade := math.Floor(s.low); decade <= s.high+1; decade++ {
		for _, digit := range []float64{1, 2, 5} {
			v := digit * math.Pow(10, decade)
			if s.low <= math.Log10(v) && math.Log10(v) <= s.high {
				ticks = append(ticks, s.tick(v))
			}
		}
	}
	return ticks
}

func (s scale) decadeTicks() []plot.Tick {
	step := max(niceStep(s.low, s.high), 1)
	return mapped(multiples(step, s.low, s.high), func(decade float64) plot.Tick {
		return s.tick(math.Pow(10, decade))
	})
}

func (s scale) linearTicks() []plot.Tick {
	low, high := s.low, s.high
	if s.log {
		low, high = math.Pow(10, low), math.Pow(10, high)
	}
	step := niceStep(low, high)
	if s.spec.Kind == bayesopt.IntKind {
		step = max(step, 1)
	}
	return mapped(multiples(step, low, high), s.tick)
}

// niceStep cuts a range into about five parts, with a step of 1, 2 or 5 times a power of ten.
func niceStep(low, high float64) float64 {
	const parts = 5
	rough := high/parts - low/parts // the difference itself might overflow
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	// Each bound is about the geometric mean of the two steps that it lies between.
	switch mantissa := rough / power; {
	case mantissa >= 7:
		return 10 * power
	case mantissa >= 3.2:
		return 5 * power
	case mantissa >= 1.4:
		return 2 * power
	}
	return power
}

// mostTicks ends an axis whose step is lost in rounding.
const mostTicks = 12

func multiples(step, low, high float64) []float64 {
	var values []float64
	for k := math.Ceil(low / step); k*step <= high && len(values) < mostTicks; k++ {
		values = append(values, k*step)
	}
	return values
}

// tickDigits are few enough to drop the rounding error of a multiple of a step.
const tickDigits = 12

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

func (s scale) tick(v float64) plot.Tick {
	clean, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', tickDigits, 64), 64)
	label := strconv.FormatFloat(clean+0, 'g', -1, 64) // adding 0 turns -0 into 0
	return plot.Tick{Value: s.at(v), Label: shortExponent.Replace(label)}
}
