package surrogate

import (
	"context"
	"slices"
)

// add returns the model conditioned on further observations, whose targets have a column for each output.
// sampleNoise is standardized.
func (r *regression) add(x, columns [][]float64, sampleNoise []float64) (*regression, error) {
	ctx := context.Background()
	grown, err := r.withData(ctx, x, columns, sampleNoise)
	if err != nil {
		return nil, err
	}
	if r.isSparse() {
		if r.isRobust() {
			grown.setBasis(r.gram)
			return grown, grown.conditionAndScreen(ctx, r.data.n)
		}
		return grown, grown.extendProjection(ctx, r.data.n)
	}

	if !grown.isSparse() && !grown.isRobust() {
		grown.gram = grown.data
		grown.factor = r.factor.Grown(grown.n)
		if grown.factorWith(ctx, r.jitter) {
			grown.adopt(grown.solveFactored(ctx, grown.columns()))
			return grown, nil
		}
	}

	// The old part of the factor changes too: by more jitter, by other outliers, or as the model turns sparse.
	if err := grown.chooseBasis(ctx, 0); err != nil {
		return nil, err
	}
	return grown, grown.conditionAndScreen(ctx, r.data.n)
}

// withData returns a copy of the model that holds further observations, and is not yet conditioned on them.
func (r *regression) withData(ctx context.Context, x, columns [][]float64, sampleNoise []float64) (*regression, error) {
	data, err := r.data.withPoints(x)
	if err != nil {
		return nil, err
	}
	if err := r.checkMemory(data.n); err != nil {
		return nil, err
	}
	grown := *r
	grown.data = data
	grown.sampleNoise = slices.Concat(r.sampleNoise, sampleNoise)
	if r.isRobust() {
		grown.excessNoise = slices.Concat(r.excessNoise, make([]float64, len(x)))
	}
	grown.outputs = slices.Clone(r.outputs)
	for j, o := range r.outputs {
		y, err := r.mean.subtractOwn(ctx, x, columns[j])
		if err != nil {
			return nil, err
		}
		y = o.standardized(y)
		if r.isRobust() {
			y = winsorized(y, o.y, wildestFence)
		}
		grown.outputs[j].y = slices.Concat(o.y, y)
	}
	return &grown, nil
}
