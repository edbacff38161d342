package surrogate

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/simd"
)

// atPoint gives the mean and variance at one point, and allocates nothing. The lanes run across the posterior's own
// points here, since a group of queries would leave all but one idle.
func (p *posterior) atPoint(x []float64) (mean, variance float64) {
	w := p.worker()
	w.queries.Set([][]float64{x})
	v := w.panel[:len(p.groups)] // k*, a row for each group, and then what the solves make of it
	for g, group := range p.groups {
		v[g] = w.Fill(w.queries, group, 1)[0]
	}
	mean = -w.dot(v, p.minusAlpha)
	for _, c := range p.trend.components {
		move := w.dot(v, c.alphaRows) + p.trend.mean.sum(c.coefficients, func(k int) float64 { return x[k] })
		variance += move * move
	}

	for i, scale := range p.rowScales {
		v[i/lanes][i%lanes] *= scale
	}
	p.factor.ForwardVector(context.Background(), v)
	variance += w.Fill(nil, w.queries, 1)[0][0] - w.dot(v, v)
	if p.inner != nil {
		p.inner.ForwardVector(context.Background(), v)
		variance += w.dot(v, v)
	}
	p.workers.Put(w)
	return mean, max(variance, 0) // rounding can make it negative; a NaN stays one
}

// dot is the inner product of two vectors that are cut into rows.
func (w *worker) dot(a, b []simd.Row) float64 {
	w.sums = simd.Row{}
	simd.ColumnDots(&w.sums, a, b)
	return floats.Sum(w.sums[:])
}
