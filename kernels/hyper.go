package kernels

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A Hyper is a positive hyperparameter, or a vector of them such as a length for each input.
// Models fit its logarithm.
type Hyper struct {
	Name   string
	Values []float64
	// Min and Max bound the fit. Left at zero, each is a factor of a million beyond both the
	// value and what is typical of the data.
	Min, Max float64
	// Fixed keeps the values out of the fit.
	Fixed bool
	// Prior, if not nil, joins the marginal likelihood in the fit.
	Prior Prior
	// Typical is the size of each value that the data suggests. Adapt sets it, and restarts draw about it.
	Typical []float64

	role role
}

// A role tells which units a hyperparameter has.
type role int

const (
	pure        role = iota
	length           // in the inputs' units: one, or one for each
	plainLength      // a length between categories, which has no units
	offset           // in the inputs' units, and may be zero
	variance         // in the targets' units squared, and may be zero
)

func hyper(name string, r role, values ...float64) Hyper {
	return Hyper{Name: name, Values: slices.Clone(values), role: r}
}

// categorySpread is the spread of two categories that lie 1 apart.
const categorySpread = 0.5

func (h Hyper) isLength() bool { return h.role == length || h.role == plainLength }

func (h Hyper) clone() Hyper {
	h.Values, h.Typical = slices.Clone(h.Values), slices.Clone(h.Typical)
	return h
}

// String gives the name and the values.
func (h Hyper) String() string {
	values := fmt.Sprintf("%.3g", h.Values)
	if len(h.Values) == 1 {
		values = strings.Trim(values, "[]")
	}
	return h.Name + "=" + values
}

// Values strings together the values of hyperparameters.
func Values(hypers []Hyper) (values []float64) {
	for _, h := range hypers {
		values = append(values, h.Values...)
	}
	return values
}

// Scale describes the size of data.
type Scale struct {
	Spreads  []float64 // the standard deviation of each input
	Variance float64   // the mean square of the targets
}

// ScaleOf measures points, for targets of the given variance. An input that does not vary has a spread of 1.
func ScaleOf(x [][]float64, variance float64) Scale {
	spreads, column := make([]float64, len(x[0])), make([]float64, len(x))
	for k := range spreads {
		for i, point := range x {
			column[i] = point[k] - x[0][k]
		}
		if spreads[k] = stat.PopStdDev(column, nil); !(spreads[k] > 0) {
			spreads[k] = 1
		}
	}
	return Scale{spreads, variance}
}

// Adapt checks the hyperparameter and fills in what it leaves open, as Kernel.Adapt does.
func (h Hyper) Adapt(data Scale) (Hyper, error) {
	if h.role == plainLength {
		data.Spreads = slices.Repeat([]float64{categorySpread}, len(data.Spreads))
	}
	h.Typical = h.typical(data)
	if len(h.Values) == 0 && h.isLength() {
		h.Values = slices.Clone(h.Typical)
		for i, v := range h.Values {
			if h.Max > 0 {
				v = min(v, h.Max)
			}
			h.Values[i] = max(v, h.Min)
		}
	}
	if len(h.Values) != len(h.Typical) {
		return h, fmt.Errorf("%s has %d values for %d inputs", h.Name, len(h.Values), len(data.Spreads))
	}
	for _, v := range h.Values {
		if v == 0 && (h.role == offset || h.role == variance) {
			h.Fixed = true // zero has no logarithm
		} else if !(v > 0) || math.IsInf(v, 0) {
			return h, fmt.Errorf("%s is %v: it must be positive and finite", h.Name, v)
		}
	}
	const reach = 1e6
	sizes := slices.Concat(h.Values, h.Typical)
	if h.Min == 0 {
		h.Min = floats.Min(sizes) / reach
	}
	if h.Max == 0 {
		h.Max = max(floats.Max(sizes), h.Min) * reach
	}
	if !(0 <= h.Min && h.Min <= h.Max) {
		return h, fmt.Errorf("%s has the bounds [%v, %v]: they must be positive and in order", h.Name, h.Min, h.Max)
	}
	return h, nil
}

func (h Hyper) typical(data Scale) []float64 {
	switch {
	case h.isLength() && len(h.Values) != 1:
		// Points then lie about one length apart, however many inputs there are.
		d := len(data.Spreads)
		return floats.ScaleTo(make([]float64, d), math.Sqrt(float64(d)), data.Spreads)
	case h.isLength() || h.role == offset:
		return []float64{floats.Norm(data.Spreads, 2)}
	case h.role == variance:
		return []float64{data.Variance}
	case len(h.Typical) == len(h.Values) && len(h.Values) > 0:
		return h.Typical
	case len(h.Values) == 0:
		return []float64{1}
	default:
		return slices.Clone(h.Values)
	}
}

// Bounded limits the fit of every hyperparameter of k that has the name. It panics if none has.
func Bounded(k Kernel, name string, lower, upper float64) Kernel {
	return edit(k, name, func(h *Hyper) { h.Min, h.Max = lower, upper })
}

// Fixed keeps every hyperparameter of k that has the name out of the fit. It panics if none has.
func Fixed(k Kernel, name string) Kernel {
	return edit(k, name, func(h *Hyper) { h.Fixed = true })
}

// WithPrior gives a prior to every hyperparameter of k that has the name. It panics if none has.
func WithPrior(k Kernel, name string, prior Prior) Kernel {
	return edit(k, name, func(h *Hyper) { h.Prior = prior })
}

func edit(k Kernel, name string, change func(*Hyper)) Kernel {
	hypers, found := k.Hypers(), false
	for i := range hypers {
		if hypers[i].Name == name {
			change(&hypers[i])
			found = true
		}
	}
	if !found {
		panic(fmt.Sprintf("kernels: %v has no hyperparameter named %q", k, name))
	}
	return k.With(hypers)
}
