package search

import (
	"math"

	"github.com/tune/tune/acquisition"
)

// coarseCaution is the share of the centre prior that holds for a coarse parameter of a rough objective, whose best
// level is often the first or the last.
const coarseCaution = 0.25

// centrePrior is wary of the edges of each range. Its weight fades with the trials, as that of a user's prior does in
// πBO (Hvarfner et al., 2022).
func (s step) centrePrior(isRough bool) acquisition.Surface {
	faded := s.config.CentrePrior * float64(len(s.Region.Dims)+2) / float64(len(s.Observations)+2)
	faded *= s.doubtOfSources()
	inputs := s.Region.Embedding.Inputs()
	return func(scores []float64, gradients, x [][]float64) {
		clear(scores)
		for k, input := range inputs {
			if !input.HasInterior {
				continue
			}
			weight := faded
			if isRough && input.Coarse {
				weight *= coarseCaution
			}
			caution := edgeCaution
			if input.Tied {
				caution = traceCaution
			}
			for i := range x {
				value, slope := caution(x[i][k])
				scores[i] -= weight * value
				if gradients != nil {
					gradients[i][k] = -weight * slope
				}
			}
		}
	}
}

// edgeCaution grows with the fourth power of the distance from the middle, to 1 at the ends.
func edgeCaution(x float64) (value, slope float64) {
	out := 2 * x // ±1 at the ends
	return out * out * out * out, 8 * out * out * out
}

// traceCaution is for a share of a mixture, of which most lie far below the middle of their ranges. It only makes the
// search a little slower to leave an ingredient out, as a model is least sure at the corners, and would visit each.
func traceCaution(x float64) (value, slope float64) {
	const atZero, trace = 0.6, 0.1 // it falls to a third of atZero within a trace of the input
	value = atZero * math.Exp(-(x+0.5)/trace)
	return value, -value / trace
}
