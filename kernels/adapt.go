package kernels

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/xslices"
)

const (
	// categorySpread is the standard deviation of two equally common categories that lie 1 apart.
	categorySpread = 0.5
	// boundsFactor is how far default bounds lie beyond the given and the typical values.
	// They are wide, so that they keep a fit finite without steering it.
	boundsFactor = 1e6
)

func (n *node) Adapt(data Scale) (Kernel, error) {
	adapted := n.clone()
	if err := adapted.adaptInPlace(data); err != nil {
		return nil, err
	}
	return adapted, nil
}

func (n *node) adaptInPlace(data Scale) error {
	if err := n.adaptOwn(data); err != nil {
		return fmt.Errorf("%s: %w", n.label(), err)
	}
	for _, part := range n.parts {
		if err := part.adaptInPlace(n.partScale(data)); err != nil {
			return err
		}
	}
	return nil
}

// adaptOwn checks the term and adapts its own hyperparameters. It leaves the parts alone.
func (n *node) adaptOwn(data Scale) error {
	if err := n.check(); err != nil {
		return err
	}
	if err := checkInputs(n.inputs, data); err != nil {
		return err
	}
	if checker, ok := n.custom.(InputChecker); ok {
		if err := checker.CheckInputs(len(data.Spreads)); err != nil {
			return err
		}
	}
	for i, h := range n.hypers {
		adapted, err := h.Adapt(data)
		if err != nil {
			return err
		}
		n.hypers[i] = adapted
	}
	return nil
}

// partScale returns the data's scale as the term's parts see it.
func (n *node) partScale(data Scale) Scale {
	switch n.kind {
	case KindOn:
		return data.mapSpreads(func(spreads []float64) []float64 { return xslices.Pick(spreads, n.inputs) })
	case KindUnordered:
		return data.mapSpreads(func(spreads []float64) []float64 { return replaced(spreads, n.inputs, categorySpread) })
	case KindPower:
		data.Variance = math.Pow(data.Variance, 1/n.exponent)
	}
	return data
}

// Adapt checks the hyperparameter and fills in what it leaves open, as Kernel.Adapt does.
func (h Hyper) Adapt(data Scale) (Hyper, error) {
	if h.role == roleCategoryLength {
		data = Scale{Spreads: slices.Repeat([]float64{categorySpread}, len(data.Spreads))}
	}
	if h.role.isLength() && len(data.Spreads) == 0 {
		return h, fmt.Errorf("%s is a length, and there are no inputs", h.Name)
	}
	h.Typical = h.typical(data)
	h.Others = h.others(data)
	if len(h.Values) == 0 && h.role.isLength() {
		h.Values = h.typicalWithinBounds()
	}
	if len(h.Values) != len(h.Typical) {
		return h, fmt.Errorf("%s has %d values for %d inputs", h.Name, len(h.Values), len(data.Spreads))
	}
	for _, v := range h.Values {
		if v == 0 && h.role.mayBeZero() {
			h.Fixed = true // zero has no logarithm
		} else if !isPositiveAndFinite(v) {
			return h, fmt.Errorf("%s is %v: it must be positive and finite", h.Name, v)
		}
	}
	if slices.ContainsFunc(h.Typical, func(v float64) bool { return !(v >= 0) }) {
		return h, fmt.Errorf("%s has the typical values %v: they must be positive", h.Name, h.Typical)
	}
	return h.withDefaultBounds()
}

// typical returns the size of each value that the data suggests.
func (h Hyper) typical(data Scale) []float64 {
	switch {
	case h.role.isLength() && len(h.Values) != 1:
		// With these lengths points lie about 1 apart, however many inputs there are.
		dim := len(data.Spreads)
		return floats.ScaleTo(make([]float64, dim), math.Sqrt(float64(dim)), data.Spreads)
	case h.role.isLength() || h.role == roleOffset:
		return []float64{floats.Norm(data.Spreads, 2)}
	case h.role == roleVariance:
		return []float64{data.Variance}
	case len(h.Values) == 0:
		return []float64{1}
	case len(h.Typical) == len(h.Values):
		return h.Typical
	default:
		return slices.Clone(h.Values)
	}
}

// others follows typical, and returns the sizes that the data's other spreads suggest, if any of them differs.
func (h Hyper) others(data Scale) [][]float64 {
	var others [][]float64
	differs := false
	for _, spreads := range data.Others {
		other := h.typical(Scale{Spreads: spreads, Variance: data.Variance})
		others = append(others, other)
		differs = differs || !slices.Equal(other, h.Typical)
	}
	if !differs {
		return nil
	}
	return others
}

// typicalWithinBounds returns the typical values, moved into whichever bounds are set.
func (h Hyper) typicalWithinBounds() []float64 {
	values := make([]float64, len(h.Typical))
	for i, v := range h.Typical {
		if h.Max > 0 {
			v = min(v, h.Max)
		}
		values[i] = max(v, h.Min)
	}
	return values
}

// withDefaultBounds fills in the bounds that are not set, and checks both.
func (h Hyper) withDefaultBounds() (Hyper, error) {
	sizes := slices.Concat(h.Values, h.Typical, slices.Concat(h.Others...))
	if h.Min == 0 {
		h.Min = floats.Min(sizes) / boundsFactor
	}
	if h.Max == 0 {
		h.Max = max(floats.Max(sizes), h.Min) * boundsFactor
	}
	if !(0 <= h.Min && h.Min <= h.Max) {
		return h, fmt.Errorf("%s has the bounds [%v, %v]: they must be positive and in order", h.Name, h.Min, h.Max)
	}
	return h, nil
}

func isPositiveAndFinite(v float64) bool { return v > 0 && !math.IsInf(v, 0) }
