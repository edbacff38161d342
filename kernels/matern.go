package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Matern12 is exp(-r), with r and the lengths as for [RBF]. Its samples are continuous but rough.
func Matern12(lengths ...float64) Kernel {
	return newMatern("Matern12", lengths, 1, [4]float64{0, 0, -0.5, 0})
}

// Matern32 is (1 + √3r)·exp(-√3r), with r and the lengths as for [RBF]. Its samples have one derivative.
func Matern32(lengths ...float64) Kernel {
	return newMatern("Matern32", lengths, 3, [4]float64{1, 0, -0.5, 0})
}

// Matern52 is (1 + √5r + 5r²/3)·exp(-√5r), with r and the lengths as for [RBF]. Its samples have two derivatives.
func Matern52(lengths ...float64) Kernel {
	return newMatern("Matern52", lengths, 5, [4]float64{1, 1.0 / 3, -1.0 / 6, -1.0 / 6})
}

func newMatern(name string, lengths []float64, twiceNu float64, terms [4]float64) Kernel {
	return radial(name, lengths, twiceNu, func() profile { return &matern{twiceNu: twiceNu, terms: terms} })
}

// matern's value and slope are each a polynomial in t = √(2ν)·r times exp(-t); see simd.Matern.
type matern struct {
	twiceNu float64
	terms   [4]float64
	slope   tile.Tile
}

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
