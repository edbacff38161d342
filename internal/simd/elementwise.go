package simd

import "math"

// Tiny stands in for zero where zero would give an infinity.
const Tiny = 1e-150

// In all of these the destination may be one of the sources.

// exp sets dst = eˣ. The vector twins are accurate down to e⁻⁷⁰⁸, and give zero below e⁻⁷¹⁰.
func exp(dst, x []Row) { apply(dst, x, math.Exp) }

// log sets dst = ln(x + Tiny), which is NaN for a negative x.
func log(dst, x []Row) { apply(dst, x, func(v float64) float64 { return math.Log(v + Tiny) }) }

// sqrt sets dst = √x.
func sqrt(dst, x []Row) { apply(dst, x, math.Sqrt) }

// sinTurns sets dst = sin(2πx).
func sinTurns(dst, x []Row) {
	apply(dst, x, func(v float64) float64 { return math.Sin(2 * math.Pi * (v - math.RoundToEven(v))) })
}

// cauchy sets dst = 1/(1 + x).
func cauchy(dst, x []Row) { apply(dst, x, func(v float64) float64 { return 1 / (1 + v) }) }

// affine sets dst = scale·x + shift.
func affine(dst, x []Row, scale, shift float64) {
	apply(dst, x, func(v float64) float64 { return scale*v + shift })
}

// scaleRows sets dst[i] = factors[i]·x[i].
func scaleRows(dst, x []Row, factors []float64) {
	for i := range dst {
		affine(dst[i:i+1], x[i:], factors[i], 0)
	}
}

// scaleRowsFrom sets dst[i] = factors[i]·(x[i] - origins[i][0]).
func scaleRowsFrom(dst, x, origins []Row, factors []float64) {
	for i := range dst {
		affine(dst[i:i+1], x[i:], 1, -origins[i][0])
	}
	scaleRows(dst, dst, factors)
}

// mul sets dst = a∘b.
func mul(dst, a, b []Row) { zip(dst, a, b, func(a, b float64) float64 { return a * b }) }

// add sets dst = a + b.
func add(dst, a, b []Row) { zip(dst, a, b, func(a, b float64) float64 { return a + b }) }

// div sets dst = a/(b + Tiny).
func div(dst, a, b []Row) { zip(dst, a, b, func(a, b float64) float64 { return a / (b + Tiny) }) }

// From underflowExponent on, e⁻ʳ is zero.
const underflowExponent = 746

// matern sets value = (1 + c₀r + c₁r²)·e⁻ʳ and slope = (c₂ + c₃r)·e⁻ʳ, where r = √squared.
func matern(value, slope, squared []Row, c *[4]float64) {
	for i := range value {
		for l, r2 := range &squared[i] {
			r := math.Sqrt(r2)
			if r > underflowExponent { // or the polynomials could overflow
				r = underflowExponent
			}
			decay := math.Exp(-r)
			value[i][l] = (1 + r*(c[0]+c[1]*r)) * decay
			slope[i][l] = (c[2] + c[3]*r) * decay
		}
	}
}

// apply sets dst = f(x).
func apply(dst, x []Row, f func(float64) float64) {
	for i := range dst {
		to := &dst[i]
		for l, v := range &x[i] {
			to[l] = f(v)
		}
	}
}

// zip sets dst = f(a, b).
func zip(dst, a, b []Row, f func(a, b float64) float64) {
	for i := range dst {
		to := &dst[i]
		second := &b[i]
		for l, v := range &a[i] {
			to[l] = f(v, second[l])
		}
	}
}
