package search

import (
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/xslices"
)

// sum adds surfaces.
func (s step) sum(terms []acquisition.Surface) acquisition.Surface {
	cost := s.costOf(len(terms) - 1) // one term, as a rule, has no model
	return func(scores []float64, gradients, x [][]float64) {
		values := xslices.Matrix(len(terms), len(x))
		slopes := make([][][]float64, len(terms))
		parallel.For(len(terms), cost, func(k int) {
			slopes[k] = zerosLike(gradients)
			terms[k](values[k], slopes[k], x)
		})
		clear(scores)
		for _, gradient := range gradients {
			clear(gradient)
		}
		for k := range terms {
			floats.Add(scores, values[k])
			for i := range gradients {
				floats.Add(gradients[i], slopes[k][i])
			}
		}
	}
}

// weighted multiplies a surface by a factor.
func weighted(factor float64, surface acquisition.Surface) acquisition.Surface {
	return func(scores []float64, gradients, x [][]float64) {
		surface(scores, gradients, x)
		floats.Scale(factor, scores)
		for _, gradient := range gradients {
			floats.Scale(factor, gradient)
		}
	}
}

// overSettings turns a surface over the models' inputs into one over settings, by the chain rule.
func (s step) overSettings(surface acquisition.Surface) acquisition.Surface {
	return func(scores []float64, gradients, us [][]float64) {
		if gradients == nil {
			surface(scores, nil, s.Embed(us))
			return
		}
		x, pullback := s.EmbedWithPullback(us)
		byInput := zerosLike(x)
		surface(scores, byInput, x)
		pullback(gradients, byInput)
	}
}

// costOf guesses the time that some models take for one step of a climb. It is zero for one, whose work
// cannot be shared out.
func (s step) costOf(models int) time.Duration {
	const perTerm, overhead = 40 * time.Nanosecond, 10 // for each trial: a term of the kernel for each input, and more
	trials := min(len(s.Observations), s.config.WindowSize)
	return time.Duration((models-1)*trials*(len(s.Region.Dims)+overhead)) * perTerm
}

// zerosLike returns a zero matrix of the same shape, or nil for none.
func zerosLike(m [][]float64) [][]float64 {
	if len(m) == 0 {
		return nil
	}
	return xslices.Matrix(len(m), len(m[0]))
}
