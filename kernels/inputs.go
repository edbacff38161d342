package kernels

import (
	"fmt"
	"slices"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
	"github.com/tune/tune/internal/xslices"
)

// On restricts k to the chosen inputs, counted from 0 and each given once. k sees them in that order.
func On(k Kernel, inputs ...int) Kernel {
	return &node{kind: KindOn, parts: roots(k), inputs: slices.Clone(inputs)}
}

// Unordered makes the distances within k treat the chosen inputs as codes of categories: any
// two different codes lie 1 apart.
func Unordered(k Kernel, inputs ...int) Kernel {
	return &node{kind: KindUnordered, parts: roots(k), inputs: slices.Clone(inputs)}
}

func checkInputs(inputs []int, data Scale) error {
	for _, k := range inputs {
		if k < 0 || k >= len(data.Spreads) {
			return fmt.Errorf("there is no input %d: the points have %d, counted from 0", k, len(data.Spreads))
		}
	}
	return nil
}

// pickRows overwrites dst with the chosen coordinates of a group.
func pickRows(dst, all tile.Group, chosen []int) tile.Group {
	dst = dst[:0]
	for _, k := range chosen {
		dst = append(dst, all[k])
	}
	return dst
}

// replaced returns a copy of all, with the chosen elements set to value.
func replaced[T any](all []T, chosen []int, value T) []T {
	all = slices.Clone(all)
	for _, k := range chosen {
		all[k] = value
	}
	return all
}

// restricted evaluates a kernel on some of the inputs.
type restricted struct {
	inner    tile.Evaluator
	inputs   []int
	x, y     tile.Group // the chosen coordinates of the last Fill
	gradient tile.Group // by the chosen inputs
}

func newRestricted(k *node, inputs []int, b tile.Binding) tile.Evaluator {
	b.Categorical = xslices.Pick(b.Categorical, inputs)
	return &restricted{inner: k.Evaluator(b), inputs: inputs, gradient: make(tile.Group, len(inputs))}
}

func (r *restricted) Fill(x, y tile.Group, rows int) []simd.Row {
	r.y = pickRows(r.y, y, r.inputs)
	if x == nil {
		return r.inner.Fill(nil, r.y, rows)
	}
	r.x = pickRows(r.x, x, r.inputs)
	return r.inner.Fill(r.x, r.y, rows)
}

func (r *restricted) Backward(w []simd.Row, byInput tile.Group) {
	if byInput == nil {
		r.inner.Backward(w, nil)
		return
	}
	clear(r.gradient)
	r.inner.Backward(w, r.gradient)
	for i, k := range r.inputs {
		simd.Add(byInput[k:k+1], byInput[k:], r.gradient[i:])
	}
}
