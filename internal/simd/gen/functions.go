package main

import (
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
)

// The layout of a float64.
const (
	mantissaBits = 52
	exponentBias = 1023
)

// Adding rounder to a number under 2⁵¹ leaves the nearest integer in the low bits.
const rounder = 3 << 51

// The lengths of the series, which take each to about the last bit on its reduced range.
const (
	expTerms        = 11 // |r| ≤ ln(2)/2
	expTermsEighths = 8  // |r| ≤ ln(2)/16
	logTerms        = 11
	sinTerms        = 11
)

// longestChain is the most terms that are summed in one chain of dependent instructions.
const longestChain = 8

// horner evaluates a polynomial, given from its constant term up.
func (g *generator) horner(x vector, coefficients ...op) vector {
	last := len(coefficients) - 1
	sum := g.load(coefficients[last])
	for i := last - 1; i >= 0; i-- {
		g.VFMADD213PD(coefficients[i], x, sum)
	}
	return sum
}

// series evaluates Σ coefficient(k)·xᵏ for k < n. The even and odd halves of a long one run side by side.
func (g *generator) series(x vector, n int, coefficient func(k float64) float64) vector {
	var all, even, odd []op
	for k := range n {
		c := g.constant(coefficient(float64(k)))
		all = append(all, c)
		if k%2 == 0 {
			even = append(even, c)
		} else {
			odd = append(odd, c)
		}
	}
	if n <= longestChain {
		return g.horner(x, all...)
	}
	square := g.mul(x, x)
	sum := g.horner(square, even...)
	g.VFMADD231PD(g.horner(square, odd...), x, sum)
	return sum
}

func factorial(n float64) float64 {
	if n == 0 {
		return 1
	}
	return n * factorial(n-1)
}

// economized returns n coefficients of a polynomial that is nearly the closest to a series for |x| ≤ radius. Each
// further term is replaced by the lower ones of the Chebyshev polynomial that ends with it, which saves two terms.
func economized(n int, radius float64, coefficient func(k float64) float64) []float64 {
	const furtherTerms = 4 // those after them are below the last bit
	c := make([]float64, n+furtherTerms)
	for k := range c {
		c[k] = coefficient(float64(k))
	}
	for degree := len(c) - 1; degree >= n; degree-- {
		term := c[degree]
		for j := 1; 2*j <= degree; j++ {
			power := degree - 2*j
			term *= -radius * radius * float64((power+2)*(power+1)) / float64(4*j*(degree-j))
			c[power] -= term
		}
	}
	return c[:n]
}

// exp clamps x, which makes 2ⁿ zero or infinite at the ends. x is the second operand, so that a NaN passes through.
func (g *generator) exp(x vector) vector {
	highest := g.load(g.constant((exponentBias + 1) * math.Ln2))
	lowest := g.load(g.constant(-exponentBias * math.Ln2))
	const ln2Rest = math.Ln2 - 0x1.62e42fefa39efp-1 // what a float64 lacks of ln 2
	return g.expInRange(g.min(highest, g.max(lowest, x)), 1, math.Ln2, ln2Rest)
}

// limitForDecay lowers x to where decay gives zero, if it is larger. A NaN passes through.
func (g *generator) limitForDecay(x vector) vector {
	return g.min(g.load(g.constant(exponentBias*math.Ln2)), x)
}

// decay is e⁻ˣ, for an x ≥ 0 from limitForDecay. That was itself rounded, by more than what a float64 lacks of ln 2.
func (g *generator) decay(x vector) vector {
	return g.expInRange(g.unary(g.VMOVAPD, x), -1, math.Ln2)
}

// expInRange gives the exponential of sign·x, and uses x up. ln2Parts add up to ln 2.
// It uses eˣ = 2ⁿ·eʳ, where n is the nearest whole number to x/ln 2 or, with AVX-512, the nearest eighth.
func (g *generator) expInRange(x vector, sign float64, ln2Parts ...float64) vector {
	fractionBits := 0 // of n
	terms := expTerms
	if g.isAVX512() {
		fractionBits = 3
		terms = expTermsEighths
	}
	// Adding this rounds n, and leaves it in the low bits with the exponent's bias.
	bias := g.constant(float64(int64(rounder)>>fractionBits + exponentBias))
	biased := g.horner(x, bias, g.constant(sign*math.Log2E))
	n := g.sub(biased, bias)
	for _, part := range ln2Parts { // x becomes sign·r
		g.VFNMADD231PD(g.constant(sign*part), n, x)
	}

	power := g.binary(g.VPSLLQ, biased, operand.U8(mantissaBits-fractionBits)) // 2ⁿ
	if fractionBits > 0 {
		table := operand.NewDataAddr(operand.NewStaticSymbol(eighthsSymbol), 0)
		correction := g.binary(g.VPERMPD, biased, table)
		power = g.binary(g.VPADDQ, power, correction)
	}
	radius := math.Ldexp(math.Ln2/2, -fractionBits)
	c := economized(terms, radius, func(k float64) float64 { return math.Pow(sign, k) / factorial(k) })
	expR := g.series(x, terms, func(k float64) float64 { return c[int(k)] })
	return g.mul(expR, power)
}

const eighthsSymbol = "eighths"

// eighthsTable emits what turns the bits of 1 + j/8 into those of 2^(j/8).
func (g *generator) eighthsTable() {
	g.StaticGlobal(eighthsSymbol)
	g.DataAttributes(attr.RODATA | attr.NOPTR)
	for j := range 8 {
		fraction := float64(j) / 8
		g.AppendDatum(operand.U64(math.Float64bits(math.Exp2(fraction)) - math.Float64bits(1+fraction)))
	}
}

// log uses ln x = n·ln 2 + 2·atanh(s), where x = 2ⁿ·m with √½ ≤ m < √2, and s = (m-1)/(m+1).
func (g *generator) log(x vector) vector {
	// This shift of the bits makes the exponent step up at √2 rather than at 2.
	rootHalf := math.Float64bits(math.Sqrt2 / 2)
	shifted := g.binary(g.VPADDQ, x, g.bits(math.Float64bits(1)-rootHalf))

	// An integer in the low bits of 2⁵² is that much more than 2⁵², which converts it to a float.
	exponent := g.binary(g.VPSRLQ, shifted, operand.U8(mantissaBits))
	n := g.binary(g.VORPD, exponent, g.constant(1<<mantissaBits))
	n = g.sub(n, g.constant(1<<mantissaBits+exponentBias))

	mantissa := g.binary(g.VANDPD, shifted, g.bits(1<<mantissaBits-1))
	m := g.binary(g.VPADDQ, mantissa, g.bits(rootHalf))

	one := g.constant(1)
	s := g.div(g.sub(m, one), g.add(m, one))
	series := g.series(g.mul(s, s), logTerms, func(k float64) float64 { return 2 / (2*k + 1) })
	result := g.mul(s, series)
	g.VFMADD231PD(g.constant(math.Ln2), n, result)
	return g.nanUnlessPositive(result, x)
}

// nanUnlessPositive makes the result a NaN in each lane where x is negative, or a NaN itself.
func (g *generator) nanUnlessPositive(result, x vector) vector {
	if g.isAVX512() {
		// The table has a digit for each class of x: 3 gives a NaN, and 0 keeps the result. From the highest, the
		// classes are positive, negative, +Inf, -Inf, one, zero, and the two kinds of NaN.
		const table = 0x03030033
		g.VFIXUPIMMPD(operand.U8(0), g.bits(table), x, result)
		return result
	}
	const notAtLeast = 0x19 // the predicate NGE_UQ, which holds for a NaN
	mask := g.zero()
	g.VCMPPD(operand.U8(notAtLeast), mask, x, mask)
	return g.binary(g.VORPD, result, mask) // a lane of all ones is a NaN
}

// sinTurns drops whole turns and folds the rest into a quarter turn either side of zero.
func (g *generator) sinTurns(x vector) vector {
	whole := g.sub(g.add(x, g.constant(rounder)), g.constant(rounder))
	t := g.sub(x, whole)
	t = g.min(t, g.sub(g.load(g.constant(0.5)), t))  // sin(π - a) = sin a
	t = g.max(t, g.sub(g.load(g.constant(-0.5)), t)) // sin(-π - a) = sin a

	angle := g.mul(t, g.constant(2*math.Pi))
	series := g.series(g.mul(angle, angle), sinTerms, func(k float64) float64 {
		return math.Pow(-1, k) / factorial(2*k+1)
	})
	return g.mul(angle, series)
}
