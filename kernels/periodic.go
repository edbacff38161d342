package kernels

import (
	"math"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Periodic is exp(-2·sin²(π|x-y|/p)/ℓ²), for functions that repeat. Its hyperparameters are named
// "length" and "period". It is a valid covariance in one dimension only: use [On] to choose the input.
func Periodic(scale, period float64) Kernel {
	return node{
		name:   "Periodic",
		hypers: []Hyper{hyper("length", pure, scale), hyper("period", length, period)},
		build: func(_ node, b tile.Binding) tile.Evaluator {
			scale, periods := b.Split(1)
			return newStationary(periods, 1, &periodic{scale: scale})
		},
	}
}

// periodic is exp(e), with the exponent e = -2·sin²(πt)/ℓ² and t = √s the distance in periods.
type periodic struct {
	scale                    tile.Binding
	turns, exponent, scratch tile.Tile
}

func (p *periodic) fill(value, squared []simd.Row) {
	l, turns, exponent := p.scale.Values[0], p.turns.Rows(len(value)), p.exponent.Rows(len(value))
	simd.Sqrt(turns, squared)
	simd.Affine(exponent, turns, 0.5, 0)
	simd.SinTurns(exponent, exponent)
	simd.Mul(exponent, exponent, exponent)
	simd.Affine(exponent, exponent, -2/(l*l), 0)
	simd.Exp(value, exponent)
}

// weigh uses dk/ds = -k·π·sin(2πt)/tℓ² and dk/d(ln ℓ) = -2k·e.
func (p *periodic) weigh(dst, w, value, _ []simd.Row, byHyper bool) {
	l, scratch := p.scale.Values[0], p.scratch.Rows(len(dst))
	simd.Mul(dst, w, value)
	simd.Affine(dst, dst, -2, 0)
	if byHyper {
		simd.ColumnDots(&p.scale.Gradient[0], dst, p.exponent.All())
	}
	simd.SinTurns(scratch, p.turns.All())
	simd.Div(scratch, scratch, p.turns.All())
	simd.Affine(scratch, scratch, math.Pi/(2*l*l), 0)
	simd.Mul(dst, dst, scratch)
}
