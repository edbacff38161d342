package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/kernels"
)

// A layout sorts a model's inputs by the way that they enter its kernel.
type layout struct {
	inputs               int
	ordered, categorical []int // but for the components of descriptors
	// lone inputs stand for a parameter each. A described choice has several: its own, and then its components.
	lone      []int
	described [][]int
	tied      int // how many an equality ties
}

func layoutOf(inputs []space.Input) layout {
	l := layout{inputs: len(inputs)}
	components := make([][]int, len(inputs))
	for k, input := range inputs {
		if input.Tied {
			l.tied++
		}
		switch {
		case input.IsComponent:
			components[input.Describes] = append(components[input.Describes], k)
		case input.Categorical:
			l.categorical = append(l.categorical, k)
		default:
			l.ordered = append(l.ordered, k)
		}
	}
	for k, input := range inputs {
		if components[k] != nil {
			l.described = append(l.described, append([]int{k}, components[k]...))
		} else if !input.IsComponent {
			l.lone = append(l.lone, k)
		}
	}
	return l
}

func (l layout) params() int { return len(l.lone) + len(l.described) }

// dimensions sets the typical distance between settings. Shares of a whole cannot all differ at once, so count half.
func (l layout) dimensions() float64 { return float64(l.params()) - float64(l.tied)/2 }

// kernel returns the specification's kernel, or the user's, and how its hyperparameters are tied.
func (p Problem) kernel(spec Spec) (kernels.Kernel, ties) {
	l := layoutOf(p.Region.Embedding.Inputs())
	length := cmp.Or(spec.length, p.Config.TypicalLength) * math.Sqrt(l.dimensions())
	// What is learned of some lengths carries over to the others.
	prior := kernels.LogNormal{Median: length, Sigma: spec.spread, Shared: 1}
	if p.Kernel != nil {
		own := scaled(spec.interacting, withLengthPrior(p.Kernel, prior))
		return kernels.Unordered(own, l.categorical...), nil
	}

	tied, free := l.tieComponents()
	interacting := spec.shape(slices.Repeat([]float64{length}, l.inputs)...)
	interacting = withLengthPrior(interacting, priorOfSome{Prior: prior, chosen: free})
	terms := []kernels.Kernel{scaled(spec.interacting, kernels.Bounded(interacting, "length", leastLength, mostLength))}
	if p.Config.Additive && l.params() > 1 {
		terms = append(terms, scaled(spec.additive, l.additive(length)))
		tied = append(tied, l.tieAdditive()...)
	}
	if p.Config.Quadratic && len(l.ordered) > 0 {
		terms = append(terms, scaled(spec.quadratic, quadratic(l.ordered, l.inputs)))
	}
	return kernels.Unordered(kernels.Sum(terms...), l.categorical...), tied
}

// additive is the mean of a kernel on each parameter alone.
func (l layout) additive(length float64) kernels.Kernel {
	lengthsOf := func(inputs []int) []float64 { return slices.Repeat([]float64{length}, len(inputs)) }
	if l.described == nil {
		return kernels.Additive(lengthsOf(l.lone)...)
	}
	share := 1 / float64(l.params())
	var parts []kernels.Kernel
	if l.lone != nil {
		lone := kernels.On(kernels.Additive(lengthsOf(l.lone)...), l.lone...)
		parts = append(parts, times(share*float64(len(l.lone)), lone))
	}
	for _, inputs := range l.described {
		parts = append(parts, times(share, kernels.On(kernels.Cauchy(lengthsOf(inputs)...), inputs...)))
	}
	return kernels.Sum(parts...)
}

// quadratic is (1 + x·y/m)² on some of the inputs, where m is the mean of x·x over the cube.
func quadratic(chosen []int, inputs int) kernels.Kernel {
	m := float64(len(chosen)) / 12
	square := kernels.Power(kernels.Fixed(kernels.DotProduct(math.Sqrt(m)), "sigma0"), 2)
	if len(chosen) < inputs {
		square = kernels.On(square, chosen...)
	}
	return times(1/(m*m), square)
}

// times multiplies a kernel by a factor that is not learned.
func times(factor float64, k kernels.Kernel) kernels.Kernel {
	return kernels.Product(kernels.Fixed(kernels.Constant(factor), "variance"), k)
}

// scaled gives a term its variance.
func scaled(prior Prior, term kernels.Kernel) kernels.Kernel {
	variance := kernels.Constant(math.Exp(prior.LogMedian))
	variance = kernels.Bounded(variance, "variance", leastVariance, mostVariance)
	return kernels.Product(kernels.WithPrior(variance, "variance", prior), term)
}
