package simd

import "math"

// Here x and y each hold up to Lanes points, one coordinate a row, and there are len(weights)
// coordinates. A cap on a squared difference makes all differences of two categories count the same.

// distances sets dst[i][l] = Σₖ weights[k]·min((y[k][l] - x[k][i])², caps[k]).
func distances(dst, x, y []Row, weights, caps []float64) {
	for i := range dst {
		var sum Row
		for k, w := range weights {
			from, to := x[k][i], &y[k]
			limit := caps[k]
			for l := range sum {
				sum[l] += w * cappedSquare(to[l]-from, limit)
			}
		}
		dst[i] = sum
	}
}

// plainDistances is distances over all of y's coordinates, with no weights or caps, at half the cost.
func plainDistances(dst, x, y []Row) {
	for i := range dst {
		var sum Row
		for k := range y {
			from, to := x[k][i], &y[k]
			for l := range sum {
				sum[l] += (to[l] - from) * (to[l] - from)
			}
		}
		dst[i] = sum
	}
}

// addCauchy takes one coordinate's t = 1/(1 + weight·min((y[l] - x[i])², limit)).
// It adds t to sum[i][l], and sets squares[i][l] = t².
func addCauchy(sum, squares []Row, x, y *Row, weight, limit float64) {
	for i := range sum {
		for l, to := range y {
			t := 1 / (1 + weight*cappedSquare(to-x[i], limit))
			sum[i][l] += t
			squares[i][l] = t * t
		}
	}
}

// distanceSums does dst[k][l] += weights[k]·Σᵢ g[i][l]·min((y[k][l] - x[k][i])², caps[k]), with i over all of g.
func distanceSums(dst, g, x, y []Row, weights, caps []float64) {
	for k, w := range weights {
		for l, to := range &y[k] {
			sum := 0.0
			limit := caps[k]
			for i, from := range x[k][:len(g)] {
				sum += g[i][l] * cappedSquare(to-from, limit)
			}
			dst[k][l] += w * sum
		}
	}
}

// differenceSums does dst[k][l] += weights[k]·Σᵢ g[i][l]·(y[k][l] - x[k][i]), with i over all of g.
func differenceSums(dst, g, x, y []Row, weights, _ []float64) {
	for k, w := range weights {
		for l, to := range &y[k] {
			sum := 0.0
			for i, from := range x[k][:len(g)] {
				sum += g[i][l] * (to - from)
			}
			dst[k][l] += w * sum
		}
	}
}

// cappedSquare is min(t², limit), without the built-in min's costly care for signed zeros. A NaN stays one.
func cappedSquare(t, limit float64) float64 {
	square := t * t
	if square < limit {
		return square
	}
	if math.IsNaN(square) {
		return square
	}
	return limit
}
