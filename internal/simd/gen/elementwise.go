package main

import (
	"math"

	"github.com/mmcloughlin/avo/attr"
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
			g.mapVectors(func(x []vector) vector { return f(x[0]) }, "x")
		})
	}
	binary := func(name string, f func(a, b vector) vector) {
		g.routine(name, "dst, a, b []Row", func() {
			g.mapVectors(func(x []vector) vector { return f(x[0], x[1]) }, "a", "b")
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
		g.mapVectors(func(x []vector) vector {
			g.VFMADD213PD(shift, scale, x[0])
			return x[0]
		}, "x")
	})
	g.routine("ScaleRows", "dst, x []Row, factors []float64", func() { g.scaleRows(false) })
	g.routine("ScaleRowsFrom", "dst, x, origins []Row, factors []float64", func() { g.scaleRows(true) })
	g.routine("Matern", "value, slope, squared []Row, c *[4]float64", g.matern)
}

func (g *generator) scaleRows(shifted bool) {
	dst, x, factors, origins := g.base("dst"), g.base("x"), g.base("factors"), reg.Register(nil)
	if shifted {
		origins = g.base("origins")
	}
	g.repeat(g.length("dst"), 1, func() {
		factor, origin := g.broadcast(at(factors, 0, 0)), g.zero()
		if shifted {
			origin = g.broadcast(at(origins, 0, 0))
			g.advance(rowBytes, origins)
		}
		for lane := 0; lane < rowLanes; lane += g.lanes {
			g.VMOVUPD(g.of(g.VMULPD, g.of(g.VSUBPD, g.load(at(x, 0, lane)), origin), factor), at(dst, 0, lane))
		}
		g.advance(rowBytes, dst, x)
		g.advance(8, factors)
	})
}

// matern takes each root a step ahead, while the step before keeps the multipliers busy.
func (g *generator) matern() {
	value, slope, squared, c := g.base("value"), g.base("slope"), g.base("squared"), g.word("c")
	step, count := g.chains*g.lanes, g.lanesOf("value")
	g.TESTQ(count, count)
	g.JZ(operand.LabelRef("empty"))
	roots := make([]vector, g.chains)
	for chain := range roots {
		roots[chain] = g.into(g.VSQRTPD, at(squared, 0, chain*g.lanes))
	}
	g.repeat(count, step, func() {
		next := g.copyOf(squared)
		g.advance(8*step, next)
		g.CMPQ(count, operand.U8(step))
		g.CMOVQGT(next, squared)
		g.interleave(g.chains, func(chain int) {
			r := g.into(g.VMOVAPD, roots[chain])
			g.VSQRTPD(at(squared, 0, chain*g.lanes), roots[chain])
			decay := g.exp(g.of(g.VXORPD, r, g.bits(1<<63)))
			polynomial := g.horner(r, g.constant(1), g.broadcast(at(c, 0, 0)), g.broadcast(at(c, 0, 1)))
			g.VMOVUPD(g.of(g.VMULPD, polynomial, decay), at(value, 0, chain*g.lanes))
			polynomial = g.horner(r, g.broadcast(at(c, 0, 2)), g.broadcast(at(c, 0, 3)))
			g.VMOVUPD(g.of(g.VMULPD, polynomial, decay), at(slope, 0, chain*g.lanes))
		})
		g.advance(8*step, value, slope)
	})
	g.Label("empty")
}

// lanesOf counts the numbers in a slice of rows.
func (g *generator) lanesOf(slice string) reg.Register {
	count := g.length(slice)
	g.IMUL3Q(operand.U32(rowLanes), count, count)
	return count
}

func (g *generator) scalar(name string) vector {
	parameter, err := g.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return g.broadcast(parameter.Addr)
}

// mapVectors sets dst to f of the inputs, a register at a time.
func (g *generator) mapVectors(f func([]vector) vector, inputs ...string) {
	dst, sources := g.base("dst"), make([]reg.Register, len(inputs))
	for i, name := range inputs {
		sources[i] = g.base(name)
	}
	g.repeat(g.lanesOf("dst"), g.chains*g.lanes, func() {
		g.interleave(g.chains, func(chain int) {
			var x []vector
			for _, source := range sources {
				x = append(x, g.load(at(source, 0, chain*g.lanes)))
			}
			g.VMOVUPD(f(x), at(dst, 0, chain*g.lanes))
		})
		g.advance(8*g.chains*g.lanes, append(sources, dst)...)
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

// series evaluates Σ term(k)·xᵏ for k < n. The even and odd halves of a long one run side by side.
func (g *generator) series(x vector, n int, term func(k float64) float64) vector {
	var all []op
	var halves [2][]op
	for k := range n {
		all = append(all, g.constant(term(float64(k))))
		halves[k%2] = append(halves[k%2], all[k])
	}
	if n <= 8 {
		return g.horner(x, all...)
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

// exp uses eˣ = 2ⁿ·eʳ, where n is the nearest whole number or, with AVX-512, the nearest eighth.
// The clamps make 2ⁿ zero or infinite at the ends, and are written so that a NaN passes through them.
func (g *generator) exp(x vector) vector {
	const ln2Rest = math.Ln2 - 0x1.62e42fefa39efp-1
	fractionBits, terms := 0, 13
	if g.lanes == 8 {
		fractionBits, terms = 3, 8
	}
	bias := g.constant(float64(int64(rounder)>>fractionBits + 1023))
	r := g.of(g.VMINPD, g.load(g.constant(1024*math.Ln2)), g.of(g.VMAXPD, g.load(g.constant(-1023*math.Ln2)), x))
	biased := g.horner(r, bias, g.constant(math.Log2E))
	n := g.of(g.VSUBPD, biased, bias)
	g.VFNMADD231PD(g.constant(math.Ln2), n, r)
	g.VFNMADD231PD(g.constant(ln2Rest), n, r)
	power := g.of(g.VPSLLQ, biased, operand.U8(52-fractionBits))
	if fractionBits > 0 {
		power = g.of(g.VPADDQ, power, g.of(g.VPERMPD, biased, operand.NewDataAddr(operand.NewStaticSymbol("eighths"), 0)))
	}
	return g.of(g.VMULPD, g.series(r, terms, func(k float64) float64 { return 1 / factorial(k) }), power)
}

// eighthsTable holds what turns the bits of 1 + j/8 into those of 2^(j/8).
func (g *generator) eighthsTable() {
	g.StaticGlobal("eighths")
	g.DataAttributes(attr.RODATA | attr.NOPTR)
	for j := range 8 {
		fraction := float64(j) / 8
		g.AppendDatum(operand.U64(math.Float64bits(math.Exp2(fraction)) - math.Float64bits(1+fraction)))
	}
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
