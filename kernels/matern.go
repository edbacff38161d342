package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Matern12 is exp(-r), with r and the lengths as for [RBF]. Its samples are continuous but rough.
func Matern12(lengths ...float64) Kernel {
	return radial("Matern12", lengths, func() profile { return &matern{twiceNu: 1, terms: [4]float64{0, 0, -0.5, 0}} })
}

// Matern32 is (1 + √3r)·exp(-√3r), with r and the lengths as for [RBF]. Its samples have one derivative.
func Matern32(lengths ...float64) Kernel {
	return radial("Matern32", lengths, func() profile { return &matern{twiceNu: 3, terms: [4]float64{1, 0, -0.5, 0}} })
}

// Matern52 is (1 + √5r + 5r²/3)·exp(-√5r), with r and the lengths as for [RBF]. Its samples have two derivatives.
func Matern52(lengths ...float64) Kernel {
	return radial("Matern52", lengths, func() profile {
		return &matern{twiceNu: 5, terms: [4]float64{1, 1.0 / 3, -1.0 / 6, -1.0 / 6}}
	})
}

// matern's value and slope are each a polynomial in t = √(2ν)·r times exp(-t); see simd.Matern.
type matern struct {
	twiceNu float64
	terms   [4]float64
	slope   tile.Tile
}

func (m *matern) stretch() float64 { return m.twiceNu }

func (m *matern) fill(value, squared []simd.Row) {
	simd.Matern(value, m.slope.All(), squared, &m.terms)
}

func (m *matern) weigh(dst, w, _, squared []simd.Row, _ bool) {
	if m.twiceNu == 1 { // the one slope with a further factor, 1/r
		simd.Sqrt(dst, squared)
		simd.Div(dst, w, dst)
		w = dst
	}
	simd.Mul(dst, w, m.slope.All())
}
