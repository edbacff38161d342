package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Constant is the same covariance everywhere. In a product it sets the signal's variance, and
// in a sum it stands for an unknown offset. Its hyperparameter is named "variance".
func Constant(value float64) Kernel {
	return node{name: "Constant", hypers: []Hyper{hyper("variance", variance, value)}, build: func(_ node, b tile.Binding) tile.Evaluator {
		return &constant{Binding: b}
	}}
}

type constant struct {
	tile.Binding
	value tile.Tile
}

func (c *constant) Fill(_, _ tile.Group, rows int) []simd.Row {
	if all := c.value.All(); all[0][0] != c.Values[0] {
		clear(all)
		simd.Affine(all, all, 0, c.Values[0])
	}
	return c.value.Rows(rows)
}

func (c *constant) Backward(w []simd.Row, byInput tile.Group) {
	if byInput == nil {
		simd.ColumnDots(&c.Gradient[0], w, c.value.All())
	}
}
