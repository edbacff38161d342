package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Constant is the same covariance everywhere. In a product it sets the signal's variance, and
// in a sum it stands for an unknown offset. Its hyperparameter is named "variance".
func Constant(value float64) Kernel {
	return leaf(KindConstant, newHyper("variance", roleVariance, value))
}

type constant struct {
	tile.Binding
	value tile.Tile // filled again only when the variance changes
}

func newConstant(b tile.Binding) tile.Evaluator { return &constant{Binding: b} }

func (c *constant) Fill(_, _ tile.Group, rows int) []simd.Row {
	variance := c.Values[0]
	value := c.value.All()
	if value[0][0] != variance {
		clear(value)
		simd.Affine(value, value, 0, variance)
	}
	return value[:rows]
}

// Backward uses dk/d(ln variance) = k. The inputs have no effect.
func (c *constant) Backward(w []simd.Row, byInput tile.Group) {
	if byInput == nil {
		simd.ColumnDots(&c.Gradient[0], w, c.value.All())
	}
}
