package main

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	tiny = 1e-150
	// Adding rounder to a number under 2⁵¹ leaves the nearest integer in the low bits.
	rounder = 3 << 51
)

func (g *generator) elementwiseRoutines() {
	unary := func(name string, f func(vector) vector) {
		g.routine(name, "dst, x []Row", func() {
			g.mapVectors([]string{"dst"}, []string{"x"}, func(x []vector) []vector { return []vector{f(x[0])} })
		})
	}
	binary := func(name string, f func(a, b vector) vector) {
		g.routine(name, "dst, a, b []Row", func() {
			g.mapVectors([]string{"dst"}, []string{"a", "b"}, func(x []vector) []vector { return []vector{f(x[0], x[1])} })
		})
	}
	unary("Exp", g.exp)
	unary("Log", func(x vector) vector { return g.log(g.of(g.VADDPD, x, g.constant(tiny))) })
	unary("Sqrt", func(x vector) vector { return g.into(g.VSQRTPD, x) })
	unary("Cauchy", func(x vector) vector { return g.of(g.VDIVPD, g.load(g.constant(1)), g.of(g.VADDPD, x, g.constant(1))) })
	unary("SinTurns", g.sinTurns)
	binary("Mul", func(a, b vector) vector { return g.of(g.VMULPD, a, b) })
	binary("Add", func(a, b vector) vector { return g.of(g.VADDPD, a, b) })
	binary("Div", func(a, b vector) vector { return g.of(g.VDIVPD, a, g.of(g.VADDPD, b, g.constant(tiny))) })

	g.routine("Affine", "dst, x []Row, scale, shift float64", func() {
		scale, shift := g.scalar("scale"), g.scalar("shift")
		g.mapVectors([]string{"dst"}, []string{"x"}, func(x []vector) []vector {
			g.VFMADD213PD(shift, scale, x[0])
			return x
		})
	})
	g.routine("Matern", "value, slope, squared []Row, c *[4]float64", func() {
		var c [4]vector
		coefficients := g.word("c")
		for i := range c {
			c[i] = g.broadcast(at(coefficients, 0, i))
		}
		g.mapVectors([]string{"value", "slope"}, []string{"squared"}, func(x []vector) []vector {
			r := g.into(g.VSQRTPD, x[0])
			decay := g.exp(g.of(g.VXORPD, r, g.bits(1<<63)))
			value, slope := g.horner(r, g.constant(1), c[0], c[1]), g.horner(r, c[2], c[3])
			return []vector{g.of(g.VMULPD, value, decay), g.of(g.VMULPD, slope, decay)}
		})
	})
}

func (g *generator) scalar(name string) vector {
	parameter, err := g.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return g.broadcast(parameter.Addr)
}

// mapVectors sets the outputs to f of the inputs, a register at a time.
func (g *generator) mapVectors(outputs, inputs []string, f func([]vector) []vector) {
	pointers := map[string]reg.Register{}
	names := slices.Concat(outputs, inputs)
	for _, name := range names {
		pointers[name] = g.base(name)
	}
	count := g.length(outputs[0])
	g.IMUL3Q(operand.U32(rowLanes), count, count)
	g.repeat(count, g.chains*g.lanes, func() {
		g.interleave(g.chains, func(chain int) {
			var x []vector
			for _, name := range inputs {
				x = append(x, g.load(at(pointers[name], 0, chain*g.lanes)))
			}
			for i, result := range f(x) {
				g.VMOVUPD(result, at(pointers[outputs[i]], 0, chain*g.lanes))
			}
		})
		for _, name := range names {
			g.advance(8*g.chains*g.lanes, pointers[name])
		}
	})
}

// horner evaluates a polynomial, given from its constant term up.
func (g *generator) horner(x vector, coefficients ...op) vector {
	last := len(coefficients) - 1
	sum := g.load(coefficients[last])
	for i := last - 1; i >= 0; i-- {
		g.VFMADD213PD(coefficients[i], x, sum)
	}
	return sum
}

// series evaluates Σ term(k)·xᵏ for k < n. Its even and odd halves run side by side.
func (g *generator) series(x vector, n int, term func(k float64) float64) vector {
	var halves [2][]op
	for k := range n {
		halves[k%2] = append(halves[k%2], g.constant(term(float64(k))))
	}
	square := g.of(g.VMULPD, x, x)
	even := g.horner(square, halves[0]...)
	g.VFMADD231PD(g.horner(square, halves[1]...), x, even)
	return even
}

func factorial(n float64) float64 {
	if n == 0 {
		return 1
	}
	return n * factorial(n-1)
}

// exp uses eˣ = 2ⁿ·eʳ with |r| ≤ ln(2)/2. The clamps make 2ⁿ zero or infinite at the ends,
// and are written so that a NaN passes through them.
func (g *generator) exp(x vector) vector {
	const ln2Rest = math.Ln2 - 0x1.62e42fefa39efp-1
	r := g.of(g.VMINPD, g.load(g.constant(709.7)), g.of(g.VMAXPD, g.load(g.constant(-709)), x))
	biased := g.horner(r, g.constant(rounder+1023), g.constant(math.Log2E))
	n := g.of(g.VSUBPD, biased, g.constant(rounder+1023))
	g.VFNMADD231PD(g.constant(math.Ln2), n, r)
	g.VFNMADD231PD(g.constant(ln2Rest), n, r)
	power := g.of(g.VPSLLQ, biased, operand.U8(52))
	return g.of(g.VMULPD, g.series(r, 13, func(k float64) float64 { return 1 / factorial(k) }), power)
}

// log uses ln x = n·ln 2 + 2·atanh((m-1)/(m+1)), where x = 2ⁿ·m and √½ ≤ m < √2.
func (g *generator) log(x vector) vector {
	rootHalf := math.Float64bits(math.Sqrt2 / 2)
	shifted := g.of(g.VPADDQ, x, g.bits(math.Float64bits(1)-rootHalf))
	n := g.of(g.VORPD, g.of(g.VPSRLQ, shifted, operand.U8(52)), g.constant(1<<52))
	n = g.of(g.VSUBPD, n, g.constant(1<<52+1023))
	m := g.of(g.VPADDQ, g.of(g.VANDPD, shifted, g.bits(1<<52-1)), g.bits(rootHalf))
	s := g.of(g.VDIVPD, g.of(g.VSUBPD, m, g.constant(1)), g.of(g.VADDPD, m, g.constant(1)))
	result := g.of(g.VMULPD, s, g.series(g.of(g.VMULPD, s, s), 11, func(k float64) float64 { return 2 / (2*k + 1) }))
	g.VFMADD231PD(g.constant(math.Ln2), n, result)
	nanIfNegative := g.of(g.VPSUBQ, g.zero(), g.of(g.VPSRLQ, x, operand.U8(63)))
	return g.of(g.VORPD, result, nanIfNegative)
}

// sinTurns drops whole turns and folds the rest into a quarter turn either side of zero.
func (g *generator) sinTurns(x vector) vector {
	whole := g.of(g.VSUBPD, g.of(g.VADDPD, x, g.constant(rounder)), g.constant(rounder))
	t := g.of(g.VSUBPD, x, whole)
	t = g.of(g.VMINPD, t, g.of(g.VSUBPD, g.load(g.constant(0.5)), t))
	t = g.of(g.VMAXPD, t, g.of(g.VSUBPD, g.load(g.constant(-0.5)), t))
	angle := g.of(g.VMULPD, t, g.constant(2*math.Pi))
	return g.of(g.VMULPD, angle, g.series(g.of(g.VMULPD, angle, angle), 11, func(k float64) float64 {
		return (1 - 2*math.Mod(k, 2)) / factorial(2*k+1)
	}))
}
