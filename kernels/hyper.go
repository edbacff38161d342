package kernels

import (
	"fmt"
	"slices"
	"strings"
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
	// Others are further guesses at Typical, one for each of [Scale.Others], or none if those make no difference.
	// Adapt sets them, and the default fit starts from them too.
	Others [][]float64

	role role
}

// A role tells what a hyperparameter measures, and so which size the data suggests for it.
// Its text is part of the saved form.
type role string

const (
	roleUnitless       role = ""
	roleLength         role = "length"          // in the inputs' units: one, or one for each
	roleCategoryLength role = "category length" // a length between categories, which has no units
	roleOffset         role = "offset"          // in the inputs' units
	roleVariance       role = "variance"        // in the targets' units squared
)

var allRoles = []role{roleUnitless, roleLength, roleCategoryLength, roleOffset, roleVariance}

func (r role) isLength() bool  { return r == roleLength || r == roleCategoryLength }
func (r role) mayBeZero() bool { return r == roleOffset || r == roleVariance }

func newHyper(name string, r role, values ...float64) Hyper {
	return Hyper{Name: name, Values: slices.Clone(values), role: r}
}

func (h Hyper) clone() Hyper {
	h.Values = slices.Clone(h.Values)
	h.Typical = slices.Clone(h.Typical)
	h.Others = slices.Clone(h.Others)
	for i, other := range h.Others {
		h.Others[i] = slices.Clone(other)
	}
	return h
}

func cloneHypers(hypers []Hyper) []Hyper {
	var copies []Hyper
	for _, h := range hypers {
		copies = append(copies, h.clone())
	}
	return copies
}

// String gives the name and the values.
func (h Hyper) String() string {
	values := fmt.Sprintf("%.3g", h.Values)
	if len(h.Values) == 1 {
		values = strings.Trim(values, "[]")
	}
	return h.Name + "=" + values
}

// Values concatenates the values of hyperparameters.
func Values(hypers []Hyper) []float64 {
	var values []float64
	for _, h := range hypers {
		values = append(values, h.Values...)
	}
	return values
}

// Bounded limits the fit of every hyperparameter of k that has the name. It panics if none has.
func Bounded(k Kernel, name string, lower, upper float64) Kernel {
	return edit(k, name, func(h *Hyper) {
		h.Min = lower
		h.Max = upper
	})
}

// Fixed keeps every hyperparameter of k that has the name out of the fit. It panics if none has.
func Fixed(k Kernel, name string) Kernel {
	return edit(k, name, func(h *Hyper) { h.Fixed = true })
}

// WithPrior gives a prior to every hyperparameter of k that has the name. It panics if none has.
func WithPrior(k Kernel, name string, prior Prior) Kernel {
	return edit(k, name, func(h *Hyper) { h.Prior = prior })
}

// edit returns k with a change made to every hyperparameter that has the name.
func edit(k Kernel, name string, change func(*Hyper)) Kernel {
	if k == nil {
		panic(fmt.Sprintf("kernels: the kernel is nil, so it has no hyperparameter named %q", name))
	}
	hypers := k.Hypers()
	found := false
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
