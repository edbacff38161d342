package surrogate

import (
	"slices"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/simd"
)

// ones is one row of ones.
var ones = linalg.RowsOf(slices.Repeat([]float64{1}, lanes))

// negatedRowsOf is linalg.RowsOf for -v.
func negatedRowsOf(v []float64) []simd.Row {
	rows := linalg.RowsOf(v)
	simd.Affine(rows, rows, -1, 0)
	return rows
}

// addOuter adds tile (i, j) of a·bᵀ to dst. The micro-kernel subtracts, so it takes -a.
func addOuter(dst, minusA, b []simd.Row, i, j int) { subtractProduct(dst, minusA[i:], b[j:j+1]) }

// subtractProduct is linalg.SubtractProduct without its blocking and prefetching, which a few rows do not repay.
func subtractProduct(dst, a, b []simd.Row) {
	for top := 0; top < len(dst); top += simd.Strip {
		simd.SubMulT(dst[top:], a, top, b)
	}
}

// newPanels returns a zero matrix of so many columns and rows.
func newPanels(columns, rows int) [][]simd.Row {
	panels := make([][]simd.Row, linalg.Panels(columns))
	all := make([]simd.Row, len(panels)*rows)
	for j := range panels {
		panels[j] = all[j*rows:][:rows]
	}
	return panels
}

// panelsOf returns the matrix whose rows are the vectors, times a factor.
func panelsOf(vectors [][]float64, factor float64) [][]simd.Row {
	panels := newPanels(len(vectors[0]), len(vectors))
	for j, panel := range panels {
		for i, vector := range vectors {
			copy(panel[i][:], vector[j*lanes:])
		}
		simd.Affine(panel, panel, factor, 0)
	}
	return panels
}

// scaleTile turns tile (i, j) of a matrix A into that of SAS, where S is diagonal and holds the scales.
func scaleTile(dst, scales []simd.Row, i, j int) {
	simd.ScaleRows(dst, dst, scales[i][:])
	for r := range dst {
		simd.Mul(dst[r:r+1], dst[r:], scales[j:])
	}
}

// transpose writes row i of a tile to lane i of dst.
func transpose(dst *[lanes]simd.Row, tile []simd.Row) {
	for i := range min(len(tile), lanes) {
		for l, v := range &tile[i] {
			dst[l][i] = v
		}
	}
}

// subtractSquare takes XᵀX from dst, where X is the first rows of the panels.
func subtractSquare(dst linalg.Upper, panels [][]simd.Row, rows int) {
	for j, right := range panels {
		panel := dst.Panel(j)
		for i, left := range panels[:j+1] {
			tile := panel[i*lanes : min((i+1)*lanes, len(panel))]
			linalg.SubtractProduct(tile, left, right[:rows])
		}
	}
}
