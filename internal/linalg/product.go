package linalg

import "github.com/tune/tune/internal/simd"

// SubtractProduct does c -= aᵀb, over all the rows of b. c is a tile, or its first strips.
func SubtractProduct(c, a, b []simd.Row) {
	for top := 0; top < len(b); top += simd.Depth {
		end := min(top+simd.Depth, len(b))
		simd.SubMulTile(c, a[top:end], b[top:end])
	}
}
