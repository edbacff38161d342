package surrogate

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/xmath"
	"github.com/tune/tune/kernels"
)

// A sparse fit spends most of its evaluations on samples of the data, which show nearly all that the hyperparameters
// and the inducing points can learn.
const (
	// The exact pilot fit has six observations for each inducing point, within these limits. Fewer would hide weak
	// inputs that the points could follow, and more would take longer than the rest of the fit.
	pilotPerPoint  = 6
	leastPilot     = 500
	mostExactPilot = 1500
	// leastPilotNoise, a share of the typical noise, keeps it from lengths that only an exact model could use.
	leastPilotNoise = 1e-4

	// A pilot has seen the signal once its log likelihood is so much above that of noise alone. Until then the next
	// is larger, up to a size that would show a signal of a thousandth of the noise's variance.
	clearGain       = 50
	pilotGrowth     = 8
	mostSparsePilot = 100_000
	// pilotTolerance is small beside clearGain.
	pilotTolerance = 0.05

	// moveUnit is the move, in an input's spreads, that stands beside a change of 1 in a hyperparameter's logarithm.
	// It is long because the bound curves far less by one point than by a hyperparameter.
	moveUnit = 10

	// On all the data the hyperparameters start near their best values.
	finalEvaluations = 12
	// tolerancePerTarget is a gain in the bound that no prediction shows.
	tolerancePerTarget = 1e-6
)

// A stage moves the inducing points on a sample.
type stage struct {
	samplePerPoint int // observations for each inducing point
	evaluations    int // gains fall off slowly and never end, so it is mostly this limit that ends a stage
	holdsLengths   bool
}

var stages = []stage{
	// Points that are not yet in place cannot follow a weak input. With its length free the bound would give that input
	// up, and they would never learn to.
	{samplePerPoint: 64, evaluations: 30, holdsLengths: true},
	{samplePerPoint: 64, evaluations: 40},
	// By now the points have begun to fit the noise of so small a sample.
	{samplePerPoint: 256, evaluations: 20},
}

// pilotLengthFactors multiply the given lengths, for the starts of a sparse pilot.
var pilotLengthFactors = []float64{1, 0.1}

// maximizeBound fits a sparse model, and leaves it conditioned.
func (r *regression) maximizeBound(ctx context.Context, options Options) (err error) {
	if err := r.checkNoiseIsPositive(); err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(options.Seed, 2))
	enough, err := r.fitPilots(ctx, rng, options)
	if err != nil {
		return err
	}
	if err := r.chooseBasis(ctx, options.Seed); err != nil {
		return err
	}

	for _, s := range stages {
		size := min(s.samplePerPoint*r.inducing, r.data.n)
		if size < enough { // where the sample cannot show the signal, the points' places hardly matter either
			continue
		}
		sample := r.subset(union(drawIndexes(rng, r.data.n, size), r.origins)) // a remote point keeps its data
		sample.setBasis(r.gram)
		if err := sample.rescaleNoise(ctx); err != nil {
			return err
		}
		if err := sample.moveInducingPoints(ctx, s); err != nil {
			return err
		}
		r.setBasis(sample.gram)
	}

	if err := r.rescaleNoise(ctx); err != nil {
		return err
	}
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

// rescaleNoise sets a learned noise to the mean square of what the model leaves unexplained. An exact fit of smooth
// data can leave it so much too small that a descent, whose loss then goes as its inverse, would take long to raise it.
func (r *regression) rescaleNoise(ctx context.Context) error {
	if r.noise.Fixed {
		return nil
	}
	if err := r.condition(ctx); err != nil {
		return err
	}
	// For n targets the bound's slope by the noise's logarithm is ½·n·(mean square/noise - 1).
	slope := r.boundGradient(ctx, false).byLogs[len(r.values)]
	factor := 1 + 2*slope/float64(r.data.n*len(r.outputs))
	if factor > 0 {
		r.noise.Values[0] = xmath.Clamp(factor*r.noise.Values[0], r.noise.Min, r.noise.Max)
	}
	return ctx.Err()
}

// fitPilots fits the hyperparameters to a sample, since inducing points that were chosen with wrong lengths would hold
// the bound to a poor optimum. While noise hides the signal, it takes larger ones. It returns the size that was needed,
// which is zero if the first one did.
func (r *regression) fitPilots(ctx context.Context, rng *rand.Rand, options Options) (needed int, err error) {
	given := kernels.Values(r.data.currentKernel().Hypers())
	pilot := r.subset(drawIndexes(rng, r.data.n, min(max(pilotPerPoint*r.inducing, leastPilot), mostExactPilot)))
	pilot.inducing = 0
	pilot.noise.Min = xmath.Clamp(leastPilotNoise*r.noise.Typical[0], r.noise.Min, r.noise.Max)
	pilot.setBasis(pilot.data)
	if err := pilot.maximizeLikelihood(ctx, options); err != nil {
		return 0, err
	}

	for pilot.gainOverNoise() < clearGain && pilot.data.n < min(r.data.n, mostSparsePilot) {
		needed = min(pilotGrowth*pilot.data.n, r.data.n)
		pilot = r.subset(drawIndexes(rng, r.data.n, needed))
		copy(r.values, given) // a fit that has seen only noise has shrunk the kernel to where it has no slope
		if err := pilot.chooseBasis(ctx, options.Seed); err != nil {
			return 0, err
		}
		f := newFitter(pilot, pilot.hypers(), nil)
		for _, factor := range pilotLengthFactors {
			start := f.shifted(f.problem.Start, "length", math.Log(factor))
			if err := f.minimizeFrom(ctx, LBFGS{Tolerance: pilotTolerance}, start); err != nil {
				return 0, err
			}
		}
		if err := f.conditionAtBest(ctx); err != nil {
			return 0, err
		}
	}
	return needed, nil
}

// gainOverNoise is how much higher the log likelihood is than that of the same noise about a constant.
func (r *regression) gainOverNoise() float64 {
	gain := r.logLikelihood
	for _, column := range r.residualColumns() {
		centre := quantiles(column, 0.5)[0]
		for i, v := range column {
			gain -= distuv.Normal{Mu: centre, Sigma: math.Sqrt(r.noiseAt(i))}.LogProb(v)
		}
	}
	return gain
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
func (r *regression) moveInducingPoints(ctx context.Context, s stage) error {
	hypers := r.hypers()
	for i, h := range hypers {
		if s.holdsLengths && h.Name == "length" {
			hypers[i].Fixed = true
		}
	}
	model := &movingModel{regression: r}
	f := newFitter(model, hypers, nil)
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

	// Points outside the data's range help at its edges. Where the kernel allows, a stage may take them a unit out.
	margin := 0.0
	if isDefinedEverywhere(r.kernel) {
		margin = 1
	}
	problem := f.problem
	lowest, highest := ranges(slices.Concat(data, starts))
	for _, start := range starts {
		for k, unit := range units {
			problem.Start = append(problem.Start, 0)
			problem.Lower = append(problem.Lower, (lowest[k]-start[k])/unit-margin)
			problem.Upper = append(problem.Upper, (highest[k]-start[k])/unit+margin)
		}
	}
	problem.Loss = func(gradient, x []float64) float64 {
		moveTo(x)
		loss := f.loss(ctx, gradient[:logs], x[:logs])
		if !xmath.IsFinite(loss) {
			return loss
		}
		for i := range starts {
			for k, unit := range units {
				gradient[logs+i*r.dim+k] = -unit * model.derivatives.byPoints[i/lanes][k][i%lanes]
			}
		}
		return loss
	}

	best, err := LBFGS{Evaluations: s.evaluations, Tolerance: r.boundTolerance()}.Minimize(ctx, problem)
	if err != nil {
		return err
	}
	moveTo(best)
	f.best = best[:logs]
	return f.conditionAtBest(ctx)
}

// isDefinedEverywhere is false for a kernel with a part that the user wrote, or a power, whose base may turn negative.
func isDefinedEverywhere(k kernels.Kernel) bool {
	term := k.Term()
	if term.Kind == kernels.KindCustom || term.Kind == kernels.KindPower {
		return false
	}
	for _, part := range term.Parts {
		if !isDefinedEverywhere(part) {
			return false
		}
	}
	return true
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
