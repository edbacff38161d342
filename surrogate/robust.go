package surrogate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tune/tune/internal/simd"
)

// A robust model's likelihood lets a few samples have an excess of noise, each its own. They are found in turn by
// their errors when left out, after Ament and others, Robust Gaussian Processes via Relevance Pursuit (2024).
// A sample's score is that error in its standard deviations.

const (
	// mostOutliers is their largest share. More would be no exceptions, but the noise itself.
	mostOutliers = 0.25
	// scoreMargin lifts the limit of a score above √(2 ln n), the likely largest of n normal ones.
	// Clean data of 30 to 1,000 samples then has a false outlier in under one fit of a hundred.
	scoreMargin = 1
	// suspiciousScore is the usual limit in reweighted robust regression. It catches one clean sample in eighty.
	suspiciousScore = 2.5
	// An outlier raises its neighbours' scores, though less than its own. So a pass takes up only the samples
	// whose scores reach this share of the highest.
	leadingShare = 0.7
	// mostPasses end a screening that goes back and forth. They are enough for scores that span twelve decades.
	mostPasses = 80
	// An excess has settled once a pass changes it by less than this factor.
	settledFactor = 2
	// mostRefits are made under each cutoff, as a fit and its outliers mostly agree after one or two.
	mostRefits = 3
	// negligibleShare of the outliers may come or go without a new fit.
	negligibleShare = 0.01
	// medianScore is the median size of a standard normal variable.
	medianScore = 0.6745
)

// A cutoff gives the score beyond which a sample is an outlier, from the number of scores and their robust deviation.
type cutoff func(count int, deviation float64) (limit float64)

// robustCutoff measures scores against each other. It finds outliers that mask themselves by inflating the noise.
func robustCutoff(_ int, deviation float64) float64 { return suspiciousScore * deviation }

// universalCutoff asks for a score that is unlikely among so many, both under the model and beside the others.
func universalCutoff(count int, deviation float64) float64 {
	return (math.Sqrt(2*math.Log(float64(count))) + scoreMargin) * max(deviation, 1)
}

// pursueOutliers fits the hyperparameters and the outliers in turn, and leaves the model conditioned.
// It first sets aside all that is suspicious, and then takes back what the clean fit accepts.
func (r *regression) pursueOutliers(ctx context.Context, options Options) error {
	if err := r.condition(ctx); err != nil {
		return err
	}
	if _, err := r.screen(ctx, robustCutoff, 0); err != nil {
		return err
	}
	if err := r.maximizeLikelihood(ctx, options); err != nil {
		return err
	}
	for _, limitOf := range []cutoff{robustCutoff, universalCutoff} {
		for range mostRefits {
			changed, err := r.screen(ctx, limitOf, 0)
			if err != nil {
				return err
			}
			if !changed {
				break
			}
			if err := r.maximizeLikelihood(ctx, options); err != nil {
				return err
			}
		}
	}
	return nil
}

// conditionAndScreen conditions the model and, if it is robust, finds the outliers under its hyperparameters.
// Of the samples before firstNew, none becomes an outlier.
func (r *regression) conditionAndScreen(ctx context.Context, firstNew int) error {
	if err := r.condition(ctx); err != nil || !r.isRobust() {
		return err
	}
	_, err := r.screen(ctx, universalCutoff, firstNew)
	return err
}

// screen follows condition, and revises the outliers until they agree with their scores.
// It leaves the model conditioned, and reports whether they are now other ones.
func (r *regression) screen(ctx context.Context, limitOf cutoff, firstNew int) (changed bool, err error) {
	before := r.excessNoise
	for range mostPasses {
		held := r.leaveOneOut(ctx)
		if err := ctx.Err(); err != nil {
			return false, err
		}
		revised := r.revisedExcess(held, limitOf, firstNew)
		if slices.EqualFunc(revised, r.excessNoise, hasSettled) {
			break
		}
		r.excessNoise = revised
		if err := r.condition(ctx); err != nil {
			return false, err
		}
	}

	differences := 0
	for i, excess := range r.excessNoise {
		if (excess > 0) != (before[i] > 0) {
			differences++
		}
	}
	return float64(differences) > negligibleShare*float64(len(r.Outliers())), nil
}

func hasSettled(a, b float64) bool { return max(a, b) <= settledFactor*min(a, b) }

// revisedExcess gives each outlier the square of its error, with which the likelihood is about greatest.
func (r *regression) revisedExcess(held heldOut, limitOf cutoff, firstNew int) []float64 {
	n := r.data.n
	scores := make([]float64, n) // as shares of the limit, and the highest over the outputs
	squares := make([]float64, n)
	for j, means := range held.means {
		sizes := make([]float64, n)
		for i, mean := range means {
			e := r.outputs[j].y[i] - mean
			sizes[i] = math.Abs(e) / math.Sqrt(held.variances[i])
			squares[i] = max(squares[i], e*e)
		}
		limit := limitOf(n*len(r.outputs), quantiles(sizes, 0.5)[0]/medianScore)
		for i, size := range sizes {
			scores[i] = max(scores[i], size/(limit+simd.Tiny))
		}
	}

	highest := 0.0 // among those that are no outliers yet
	for i, score := range scores {
		switch {
		case r.excessNoise[i] > 0:
		case i < firstNew:
			scores[i] = 0
		default:
			highest = max(highest, score)
		}
	}
	var outliers []int
	for i, score := range scores {
		if score > 1 && (r.excessNoise[i] > 0 || score >= leadingShare*highest) {
			outliers = append(outliers, i)
		}
	}
	slices.SortStableFunc(outliers, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })

	excess := make([]float64, n)
	for _, i := range outliers[:min(len(outliers), int(mostOutliers*float64(n)))] {
		excess[i] = squares[i]
	}
	return excess
}

// Outliers lists the observations that a robust model has set aside, by their indexes in ascending order.
func (r *regression) Outliers() []int {
	var indexes []int
	for i, excess := range r.excessNoise {
		if excess > 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
