package surrogate

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/xmath"
	"github.com/tune/tune/kernels"
)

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
)

// pilotLengthFactors multiply the given lengths, for the starts of a sparse pilot.
var pilotLengthFactors = []float64{1, 0.1}

// fitPilots fits the hyperparameters to a sample, since inducing points that were chosen with wrong lengths would hold
// the bound to a poor optimum. While noise hides the signal, it takes larger ones. It returns the size that was needed,
// which is zero if the first one did.
func (r *regression) fitPilots(ctx context.Context, rng *rand.Rand, options Options) (needed int, err error) {
	given := kernels.Values(r.data.currentKernel().Hypers())
	size := xmath.Clamp(pilotPerPoint*r.inducing, leastPilot, mostExactPilot)
	pilot := r.subset(drawIndexes(rng, r.data.n, size))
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
		if err := pilot.fitSparsePilot(ctx, options.Seed); err != nil {
			return 0, err
		}
	}
	return needed, nil
}

// fitSparsePilot chooses inducing points, and descends from each of the pilotLengthFactors.
func (r *regression) fitSparsePilot(ctx context.Context, seed uint64) error {
	if err := r.chooseBasis(ctx, seed); err != nil {
		return err
	}
	inverse := new(linalg.Inverse) // for a sample that has no more points than are to induce it, and so is exact
	f := newFitter(r, r.hypers(), inverse)
	for _, factor := range pilotLengthFactors {
		start := f.shifted(f.problem.Start, "length", math.Log(factor))
		if err := f.minimizeFrom(ctx, LBFGS{Tolerance: pilotTolerance}, start); err != nil {
			return err
		}
	}
	return f.conditionAtBest(ctx)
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
