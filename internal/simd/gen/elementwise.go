package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tiny is simd.Tiny.
const tiny = 1e-150

func (g *generator) elementwiseRoutines() {
	g.unaryRoutine("Exp", g.exp)
	g.unaryRoutine("Log", func(x vector) vector { return g.log(g.add(x, g.constant(tiny))) })
	g.unaryRoutine("Sqrt", func(x vector) vector { return g.sqrt(x) })
	g.unaryRoutine("Cauchy", g.cauchy)
	g.unaryRoutine("SinTurns", g.sinTurns)
	g.binaryRoutine("Mul", func(a, b vector) vector { return g.mul(a, b) })
	g.binaryRoutine("Add", func(a, b vector) vector { return g.add(a, b) })
	g.binaryRoutine("Div", func(a, b vector) vector { return g.div(a, g.add(b, g.constant(tiny))) })
	g.routine("Affine", "dst, x []Row, scale, shift float64", g.affine)
	g.routine("ScaleRows", "dst, x []Row, factors []float64", func() { g.scaleRows(false) })
	g.routine("ScaleRowsFrom", "dst, x, origins []Row, factors []float64", func() { g.scaleRows(true) })
	g.routine("Matern", "value, slope, squared []Row, c *[4]float64", g.matern)
}

// unaryRoutine emits a routine that sets dst = f(x).
func (g *generator) unaryRoutine(name string, f func(vector) vector) {
	g.routine(name, "dst, x []Row", func() {
		g.mapVectors(func(x []vector) vector { return f(x[0]) }, "x")
	})
}

// binaryRoutine emits a routine that sets dst = f(a, b).
func (g *generator) binaryRoutine(name string, f func(a, b vector) vector) {
	g.routine(name, "dst, a, b []Row", func() {
		g.mapVectors(func(x []vector) vector { return f(x[0], x[1]) }, "a", "b")
	})
}

// mapVectors sets dst to f of the named parameters, a register at a time.
func (g *generator) mapVectors(f func([]vector) vector, inputs ...string) {
	dst := g.base("dst")
	sources := make([]reg.Register, len(inputs))
	for i, name := range inputs {
		sources[i] = g.base(name)
	}
	step := g.chains * g.lanes
	g.repeat(g.lanesOf("dst"), step, func() {
		g.interleave(g.chains, func(chain int) {
			lane := chain * g.lanes
			var x []vector
			for _, source := range sources {
				x = append(x, g.load(at(source, 0, lane)))
			}
			g.VMOVUPD(f(x), at(dst, 0, lane))
		})
		g.advance(floatBytes*step, sources...)
		g.advance(floatBytes*step, dst)
	})
}

func (g *generator) cauchy(x vector) vector {
	one := g.constant(1)
	return g.div(g.load(one), g.add(x, one))
}

func (g *generator) affine() {
	scale := g.scalar("scale")
	shift := g.scalar("shift")
	g.mapVectors(func(x []vector) vector {
		g.VFMADD213PD(shift, scale, x[0])
		return x[0]
	}, "x")
}

// scaleRows multiplies each row by its factor, after it has subtracted the row's origin if there are any.
func (g *generator) scaleRows(hasOrigins bool) {
	dst := g.base("dst")
	x := g.base("x")
	factors := g.base("factors")
	var origins reg.Register
	if hasOrigins {
		origins = g.base("origins")
	}
	g.repeat(g.length("dst"), 1, func() {
		factor := g.broadcast(at(factors, 0, 0))
		origin := g.zero()
		if hasOrigins {
			origin = g.broadcast(at(origins, 0, 0))
			g.advance(rowBytes, origins)
		}
		for lane := 0; lane < rowLanes; lane += g.lanes {
			shifted := g.sub(g.load(at(x, 0, lane)), origin)
			g.VMOVUPD(g.mul(shifted, factor), at(dst, 0, lane))
		}
		g.advance(rowBytes, dst, x)
		g.advance(floatBytes, factors)
	})
}

// matern takes each root a step ahead, while the step before keeps the multipliers busy.
func (g *generator) matern() {
	value := g.base("value")
	slope := g.base("slope")
	squared := g.base("squared")
	c := g.word("c")
	coefficient := func(i int) vector { return g.broadcast(at(c, 0, i)) }

	count := g.lanesOf("value")
	g.TESTQ(count, count)
	g.JZ(operand.LabelRef("empty"))
	roots := make([]vector, g.chains)
	for chain := range roots {
		roots[chain] = g.sqrt(at(squared, 0, chain*g.lanes))
	}

	step := g.chains * g.lanes
	g.repeat(count, step, func() {
		// squared moves ahead except in the last step, where it would pass the end of the slice.
		ahead := g.copyOf(squared)
		g.advance(floatBytes*step, ahead)
		g.CMPQ(count, operand.U8(step))
		g.CMOVQGT(ahead, squared)

		g.interleave(g.chains, func(chain int) {
			lane := chain * g.lanes
			r := g.limitForDecay(roots[chain]) // or the polynomials could overflow
			g.VSQRTPD(at(squared, 0, lane), roots[chain])
			decay := g.decay(r)

			valuePolynomial := g.horner(r, g.constant(1), coefficient(0), coefficient(1))
			g.VMOVUPD(g.mul(valuePolynomial, decay), at(value, 0, lane))
			slopePolynomial := g.horner(r, coefficient(2), coefficient(3))
			g.VMOVUPD(g.mul(slopePolynomial, decay), at(slope, 0, lane))
		})
		g.advance(floatBytes*step, value, slope)
	})
	g.Label("empty")
}
