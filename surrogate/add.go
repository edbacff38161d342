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
		return grown.extendSparse(ctx, r.data.n)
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

// A new point lies outside the old ones' range if it leaves extrapolationRatio times their average unexplained.
const extrapolationRatio = 20

// extendSparse follows withData, and conditions a sparse model on its observations from the given one on.
// If some lie where no inducing point does, it tries new inducing points, and keeps those with the better bound.
func (r *regression) extendSparse(ctx context.Context, first int) (*regression, error) {
	oldAverage := r.projection.trace / float64(first)
	added, err := r.extendProjection(ctx, first)
	if err != nil {
		return nil, err
	}
	if added.worst > max(extrapolationRatio*oldAverage, 1) { // less than the noise does no harm
		moved := *r
		moved.outputs = slices.Clone(r.outputs)
		if err := moved.chooseInducing(ctx, 0); err != nil {
			return nil, err
		}
		if err := moved.condition(ctx); err != nil {
			return nil, err
		}
		if moved.logLikelihood > r.logLikelihood {
			r = &moved
		}
	}
	if !r.isRobust() {
		return r, nil
	}
	r.setBasis(r.gram) // screening writes to the factor, which is still the old model's
	return r, r.conditionAndScreen(ctx, first)
}

// extendProjection takes O(m²) for each observation from the given one on, and returns their part of the penalty.
func (r *regression) extendProjection(ctx context.Context, first int) (penalty, error) {
	if err := r.checkNoiseIsPositive(); err != nil {
		return penalty{}, err
	}
	indexes := make([]int, r.data.n-first)
	for i := range indexes {
		indexes[i] = first + i
	}
	part := r.subset(indexes)
	part.posterior = r.posterior
	sum, err := part.project(ctx, part.columns())
	if err != nil {
		return penalty{}, err
	}
	added := sum.penalty
	sum.add(r.projection)
	r.projection = sum

	solved, err := r.solveProjected(ctx)
	if err != nil {
		return penalty{}, err
	}
	r.adopt(solved)
	return added, nil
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
			limit := clippingLimit(o.y, r.Outliers())
			y = clamped(y, -limit, limit)
		}
		grown.outputs[j].y = slices.Concat(o.y, y)
	}
	return &grown, nil
}
