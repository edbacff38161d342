package search

import (
	"github.com/tune/tune/acquisition"
)

// coarseCaution is the share of the centre prior that holds for a coarse parameter of a rough objective, whose best
// level is often the first or the last.
const coarseCaution = 0.25

// centrePrior falls with the fourth power of the distance from the middle of each range. Its weight fades with the
// trials, as that of a user's prior does in πBO (Hvarfner et al., 2022).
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
			for i := range x {
				out := 2 * x[i][k] // ±1 at the ends
				scores[i] -= weight * out * out * out * out
				if gradients != nil {
					gradients[i][k] = -8 * weight * out * out * out
				}
			}
		}
	}
}
