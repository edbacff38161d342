package surrogate

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/kernels"
)

// A sparse fit spends most of its evaluations on samples of the data, which show nearly all that the hyperparameters
// and the inducing points can learn.
const (
	// The exact pilot fit has two observations for each inducing point, within these limits. Fewer would hide the
	// lengths, and more would take longer than the rest of the fit.
	pilotPerPoint = 2
	leastPilot    = 500
	mostPilot     = 1500

	// The inducing points move on a sample with so many observations for each.
	samplePerPoint = 64
	// Their gains fall off slowly and never end, so it is mostly this limit that stops them.
	movingEvaluations = 100
	// moveUnit is the move, in an input's spreads, that stands beside a change of 1 in a hyperparameter's logarithm.
	moveUnit = 1.0

	// On all the data the hyperparameters start near their best values.
	finalEvaluations = 12
	// tolerancePerTarget is a gain in the bound that no prediction shows.
	tolerancePerTarget = 1e-6
)

// maximizeBound fits a sparse model, and leaves it conditioned.
func (r *regression) maximizeBound(ctx context.Context, options Options) (err error) {
	if err := r.checkNoiseIsPositive(); err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(options.Seed, 2))

	// Inducing points that were chosen with wrong lengths would hold the bound to a poor optimum.
	pilotSize := min(max(pilotPerPoint*r.inducing, leastPilot), mostPilot)
	pilot := r.subset(drawIndexes(rng, r.data.n, pilotSize))
	pilot.inducing = 0
	pilot.setBasis(pilot.data)
	if err := pilot.maximizeLikelihood(ctx, options); err != nil {
		return err
	}
	if err := r.chooseBasis(ctx, options.Seed); err != nil {
		return err
	}

	sample := r.subset(drawIndexes(rng, r.data.n, samplePerPoint*r.inducing))
	sample.setBasis(r.gram)
	if err := sample.tryOtherLengths(ctx); err != nil {
		return err
	}
	if err := sample.moveInducingPoints(ctx); err != nil {
		return err
	}

	r.setBasis(sample.gram)
	final := Options{Optimizer: options.Optimizer}
	if final.Optimizer == nil {
		final.Optimizer = LBFGS{Evaluations: finalEvaluations, Tolerance: r.boundTolerance()}
	}
	r.logPrior, err = fit(ctx, r, r.hypers(), final, nil)
	return err
}

func (r *regression) boundTolerance() float64 {
	return tolerancePerTarget * float64(r.data.n*len(r.outputs))
}

// tryOtherLengths finds a weak signal that the pilot had too little data to tell from noise.
func (r *regression) tryOtherLengths(ctx context.Context) error {
	f := newFitter(r, r.hypers(), nil)
	f.bestLoss = f.loss(ctx, nil, f.best)
	if err := f.restartFromOtherLengths(ctx); err != nil {
		return err
	}
	return f.conditionAtBest(ctx)
}

// movingModel is a sparse model whose gradients also cover its inducing points.
type movingModel struct {
	*regression
	derivatives boundDerivatives // the last
}

func (m *movingModel) likelihoodGradient(ctx context.Context, _ *linalg.Inverse) []float64 {
	m.derivatives = m.boundGradient(ctx, true)
	return m.derivatives.byLogs
}

// moveInducingPoints maximizes the bound over the hyperparameters and the inducing points together.
// The problem's variables are a fit's, and then the move of each coordinate of each point.
func (r *regression) moveInducingPoints(ctx context.Context) error {
	model := &movingModel{regression: r}
	f := newFitter(model, r.hypers(), nil)
	logs := len(f.variables)

	starts := r.points()
	data := r.data.points()
	units := kernels.ScaleOf(data, 1).Spreads
	for k := range units {
		units[k] *= moveUnit
	}
	moveTo := func(x []float64) {
		points := make([][]float64, len(starts))
		for i, start := range starts {
			points[i] = slices.Clone(start)
			for k, unit := range units {
				points[i][k] += unit * x[logs+i*r.dim+k]
			}
		}
		r.gram = r.on(points)
		f.last = evaluation{}
	}

	// The points stay within the data's range, outside which a user's kernel may not be defined.
	problem := f.problem
	lowest, highest := ranges(slices.Concat(data, starts))
	for _, start := range starts {
		for k, unit := range units {
			problem.Start = append(problem.Start, 0)
			problem.Lower = append(problem.Lower, (lowest[k]-start[k])/unit)
			problem.Upper = append(problem.Upper, (highest[k]-start[k])/unit)
		}
	}
	problem.Loss = func(gradient, x []float64) float64 {
		moveTo(x)
		loss := f.loss(ctx, gradient[:logs], x[:logs])
		if !isFinite(loss) {
			return loss
		}
		for i := range starts {
			for k, unit := range units {
				gradient[logs+i*r.dim+k] = -unit * model.derivatives.byPoints[i/lanes][k][i%lanes]
			}
		}
		return loss
	}

	best, err := LBFGS{Evaluations: movingEvaluations, Tolerance: r.boundTolerance()}.Minimize(ctx, problem)
	if err != nil {
		return err
	}
	moveTo(best)
	f.best = best[:logs]
	return f.conditionAtBest(ctx)
}

// ranges returns the least and the greatest value of each coordinate.
func ranges(points [][]float64) (lowest, highest []float64) {
	lowest = slices.Clone(points[0])
	highest = slices.Clone(points[0])
	for _, point := range points {
		for k, v := range point {
			lowest[k] = min(lowest[k], v)
			highest[k] = max(highest[k], v)
		}
	}
	return lowest, highest
}
