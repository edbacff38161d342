package linalg

import (
	"context"
	"slices"
)

// SolveUpper returns U⁻¹b. If ctx ends, it soon returns something else.
func (c *Cholesky) SolveUpper(ctx context.Context, b []float64) []float64 {
	x := slices.Clone(b)
	c.backwardVector(ctx, x)
	return x
}
