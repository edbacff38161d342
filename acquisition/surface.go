package acquisition

import "github.com/tune/tune/internal/xslices"

// A Posterior is a model of the objective, given the data. *surrogate.GP is one.
type Posterior interface {
	// GradientsTo writes the mean and the standard deviation at each point and, unless the
	// slopes are nil, their gradients.
	GradientsTo(means, stds []float64, meanSlopes, stdSlopes, x [][]float64)
}

// A Surface writes the score of each point and, unless gradients is nil, its gradient.
// It takes many points at once because models are far faster that way.
type Surface func(scores []float64, gradients, x [][]float64)

// Over is the surface of f over a posterior, given the best value so far.
func Over(posterior Posterior, f Function, best float64) Surface {
	return func(scores []float64, gradients, x [][]float64) {
		means := make([]float64, len(x))
		stds := make([]float64, len(x))
		if gradients == nil || len(x) == 0 {
			posterior.GradientsTo(means, stds, nil, nil, x)
			for i := range x {
				scores[i] = f.Score(means[i], stds[i], best)
			}
			return
		}

		// The gradients first hold those of the means, and the chain rule turns them into those of the scores.
		stdSlopes := xslices.Matrix(len(x), len(x[0]))
		posterior.GradientsTo(means, stds, gradients, stdSlopes, x)
		for i, gradient := range gradients {
			score, byMean, byStd := Slopes(f, means[i], stds[i], best)
			scores[i] = score
			for k := range gradient {
				gradient[k] = byMean*gradient[k] + byStd*stdSlopes[i][k]
			}
		}
	}
}
