package kernels

import (
	"math"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Periodic is exp(-2·sin²(π|x-y|/p)/ℓ²), for functions that repeat. Its hyperparameters are named
// "length" and "period". It is a valid covariance in one dimension only: use [On] to choose the input.
func Periodic(scale, period float64) Kernel {
	return leaf(KindPeriodic,
		newHyper("length", roleUnitless, scale),
		newHyper("period", roleLength, period))
}

// periodic is the profile k = exp(e), with the exponent e = -2·sin²(πt)/ℓ² (GPML, section 4.2.3).
// The period is the metric's length, so that t = √s is the distance in periods.
type periodic struct {
	length   tile.Binding // ℓ
	turns    tile.Tile    // t
	exponent tile.Tile    // e
	scratch  tile.Tile
}

func newPeriodic(b tile.Binding) tile.Evaluator {
	length, period := b.Split(1)
	return newStationary(period, 1, &periodic{length: length})
}

func (p *periodic) fill(value, squared []simd.Row) {
	length := p.length.Values[0]
	turns := p.turns.Rows(len(value))
	simd.Sqrt(turns, squared)

	exponent := p.exponent.Rows(len(value))
	simd.Affine(exponent, turns, 0.5, 0)
	simd.SinTurns(exponent, exponent)      // sin(πt)
	simd.Mul(exponent, exponent, exponent) // sin²(πt)
	simd.Affine(exponent, exponent, -2/(length*length), 0)
	simd.Exp(value, exponent)
}

// backward uses dk/ds = -k·π·sin(2πt)/tℓ² and dk/d(ln ℓ) = -2k·e.
func (p *periodic) backward(dst, w, value, _ []simd.Row, byHyper bool) {
	simd.Mul(dst, w, value)
	simd.Affine(dst, dst, -2, 0) // -2wk
	if byHyper {
		simd.ColumnDots(&p.length.Gradient[0], dst, p.exponent.All())
	}

	length := p.length.Values[0]
	factor := p.scratch.Rows(len(dst))
	simd.SinTurns(factor, p.turns.All())
	simd.Div(factor, factor, p.turns.All())
	simd.Affine(factor, factor, math.Pi/(2*length*length), 0) // π·sin(2πt)/2tℓ²
	simd.Mul(dst, dst, factor)
}
