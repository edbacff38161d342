package simd

// subMul does c[i] -= Σₚ a[i][column+p]·b[p] for a strip of c, with p over all of b.
func subMul(c, a []Row, column int, b []Row) {
	for i := range Strip {
		addMultiples(&c[i], -1, a[i][column:], b)
	}
}

// piece is a number of rows that stay in the L1 cache.
const piece = 64

// subMulT does c[i] -= Σₚ a[p][column+i]·b[p] for a strip of c, with p over all of b.
// It is enough for c to have the capacity.
func subMulT(c, a []Row, column int, b []Row) {
	c = c[:Strip]
	var weights [piece]float64
	for len(b) > 0 {
		n := min(len(b), len(weights))
		for i := range Strip {
			for p := range n {
				weights[p] = a[p][column+i]
			}
			addMultiples(&c[i], -1, weights[:], b[:n])
		}
		a, b = a[n:], b[n:]
	}
}

// subMulTile does c[i] -= Σₚ a[p][i]·b[p] for all of c, which is whole strips, with p over all of b.
// The vector twins meanwhile prefetch the len(b) rows that follow, of both a and b.
func subMulTile(c, a, b []Row) {
	for top := 0; top < len(c); top += Strip {
		subMulT(c[top:], a, top, b)
	}
}

// solve overwrites a strip x with U⁻¹x, where U[i][j] is u[i][column+j], upper triangular.
func solve(x, u []Row, column int) {
	for i := Strip - 1; i >= 0; i-- {
		addMultiples(&x[i], -1, u[i][column+i+1:], x[i+1:Strip])
		affine(x[i:i+1], x[i:], 1/u[i][column+i], 0)
	}
}

// solveT is solve for U's transpose.
func solveT(x, u []Row, column int) {
	var weights [Strip]float64
	for i := range Strip {
		for p := range i {
			weights[p] = u[p][column+i]
		}
		addMultiples(&x[i], -1, weights[:], x[:i])
		affine(x[i:i+1], x[i:], 1/u[i][column+i], 0)
	}
}

// solveRowT is one panel's step of forward substitution for a vector, whose earlier unknowns are solved. The rows of u
// after theirs are an upper triangle of whole strips. It overwrites as many lanes of x, and spoils the others.
func solveRowT(x *Row, solved, u []Row) {
	for j := range solved {
		addMultiples(x, -1, solved[j][:], u[j*Lanes:][:Lanes])
	}
	triangle := u[len(solved)*Lanes:]
	for i := range triangle {
		row := &triangle[i]
		x[i] /= row[i]
		for l := i + 1; l < len(triangle); l++ {
			x[l] -= x[i] * row[l]
		}
	}
}

// combine does dst += Σₚ weights[p]·b[p], with p over all of b.
func combine(dst *Row, weights []float64, b []Row) { addMultiples(dst, 1, weights, b) }

// addMultiples does dst += sign·Σₚ weights[p]·b[p].
// It keeps six sums at a time: with more, they and their terms overflow the registers.
func addMultiples(dst *Row, sign float64, weights []float64, b []Row) {
	weights = weights[:len(b)]
	for l := 0; l <= Lanes-6; l += 6 {
		var s0, s1, s2, s3, s4, s5 float64
		for p, w := range weights {
			r := (*[6]float64)(b[p][l : l+6])
			s0 += w * r[0]
			s1 += w * r[1]
			s2 += w * r[2]
			s3 += w * r[3]
			s4 += w * r[4]
			s5 += w * r[5]
		}
		for k, s := range [6]float64{s0, s1, s2, s3, s4, s5} {
			dst[l+k] += sign * s
		}
	}
}

// columnDots does dst += Σₚ a[p]∘b[p], with p over all of a.
func columnDots(dst *Row, a, b []Row) {
	for p := range a {
		ap, bp := &a[p], &b[p]
		for l := range dst {
			dst[l] += ap[l] * bp[l]
		}
	}
}

// subRowDots does dst[p] -= a[p]·x.
func subRowDots(dst []float64, a []Row, x *Row) {
	for p := range dst {
		row := &a[p]
		var even, odd float64 // two sums, so that an addition need not wait for the last
		for l := 0; l < Lanes; l += 2 {
			even += row[l] * x[l]
			odd += row[l+1] * x[l+1]
		}
		dst[p] -= even + odd
	}
}
