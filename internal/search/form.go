package search

import (
	"context"
	"math"
	"slices"

	"github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// A form is one guess at what kind of function an outcome is. The kernel is always a sum of three terms:
// one in which all the parameters interact, one in which each acts alone, and a quadratic. A form says
// which of them it expects to dominate, and on which scale.
type form struct {
	softness float64                                 // of the warp
	shape    func(lengths ...float64) kernels.Kernel // of the interacting term
	spread   float64                                 // of the logarithms of the lengths, about their common value
	// The priors of the terms' variances.
	interacting, additive, quadratic belief
}

// general is slow to believe that parameters do not interact: a model that does so too early stops looking.
func general(softness float64, shape func(...float64) kernels.Kernel) form {
	return form{softness, shape, 0.6, belief{0.2, 0.7, 2}, belief{0.3, 2, 2}, belief{-3, 2.5, 2.5}}
}

// forms starts with one for each warp. A fit seldom finds its way from one kind of explanation to another,
// so each kind has a form of its own.
var forms = []form{
	general(1, kernels.Cauchy),
	general(0, kernels.Matern52),
	general(-0.3, kernels.Cauchy),
	general(1, kernels.Matern52),
	{0, kernels.Cauchy, 0.3, belief{-4, 3, 3}, belief{0, 3, 3}, belief{-3, 2.5, 2.5}},      // each parameter acts alone
	{0, kernels.Cauchy, 0.6, belief{-10, 3, 1.5}, belief{-8, 3, 3}, belief{0.5, 2.5, 2.5}}, // a bowl
}

// forms leaves out those that differ only in a kernel which the user has replaced.
func (p Problem) forms() []form {
	if p.Kernel != nil {
		return forms[:3]
	}
	if !on("forms", 1) {
		return forms[:1]
	}
	if !on("warps", 1) {
		return slices.DeleteFunc(slices.Clone(forms), func(f form) bool { return f.softness != 0 })
	}
	return forms
}

// A belief is a log-normal prior that may be wider above its median than below.
type belief struct{ logMedian, below, above float64 }

// LogDensity implements kernels.Prior.
func (b belief) LogDensity(gradient, logs []float64) float64 {
	sigma := b.below
	if logs[0] > b.logMedian {
		sigma = b.above
	}
	z := (logs[0] - b.logMedian) / sigma
	gradient[0] -= z / sigma
	return -z*z/2 - math.Log(b.below+b.above)
}

func scaled(b belief, k kernels.Kernel) kernels.Kernel {
	variance := kernels.Bounded(kernels.Constant(math.Exp(b.logMedian)), "variance", 1e-8, 1e5)
	return kernels.Product(kernels.WithPrior(variance, "variance", b), k)
}

// withLengths gives lengths a prior under which points lie about as far apart in any number of dimensions,
// and under which what is learned of some lengths carries over to the others.
func withLengths(k kernels.Kernel, dims int, spread float64) kernels.Kernel {
	hypers := k.Hypers()
	for i, h := range hypers {
		if h.Name == "length" && h.Prior == nil {
			hypers[i].Prior = kernels.LogNormal{Median: typicalLength(dims), Sigma: spread, Shared: 1}
		}
	}
	return k.With(hypers)
}

func typicalLength(dims int) float64 { return 0.45 * math.Sqrt(float64(dims)) }

// kernel returns the form's kernel, or the user's, and how its hyperparameters are tied.
func (p Problem) kernel(f form) (kernels.Kernel, tie) {
	var ordered, unordered []int
	for k, dim := range p.Space.Dims {
		if dim.Unordered {
			unordered = append(unordered, k)
		} else {
			ordered = append(ordered, k)
		}
	}
	d := len(p.Space.Dims)
	if p.Kernel != nil {
		return kernels.Unordered(scaled(f.interacting, withLengths(p.Kernel, d, f.spread)), unordered...), tie{}
	}
	lengths := slices.Repeat([]float64{typicalLength(d)}, d)
	interacting := f.shape(lengths...)
	terms, t := []kernels.Kernel{scaled(f.interacting, kernels.Bounded(withLengths(interacting, d, f.spread), "length", 1e-3, 1e3))}, tie{}
	if d > 1 && on("add", 1) {
		terms, t = append(terms, scaled(f.additive, kernels.Additive(lengths...))), tie{from: 1, to: d + 2, count: d}
	}
	if len(ordered) > 0 && on("quad", 1) {
		// (1 + x·y/m)², where m is the mean of x·x over the cube.
		m := float64(len(ordered)) / 12
		square := kernels.Power(kernels.Fixed(kernels.DotProduct(math.Sqrt(m)), "sigma0"), 2)
		terms = append(terms, scaled(f.quadratic, kernels.Product(kernels.Fixed(kernels.Constant(1/(m*m)), "variance"), kernels.On(square, ordered...))))
	}
	return kernels.Unordered(kernels.Sum(terms...), unordered...), t
}

func learnedNoise() surrogate.Noise {
	prior := belief{-10, 3, 3}
	return surrogate.LearnedNoise(math.Exp(prior.logMedian)).Bounded(1e-9, 3).WithPrior(prior)
}

// A tie makes the hyperparameters from one place on the same as those from an earlier one. The additive
// term shares its lengths with the interacting one, so there are half as many to learn.
type tie struct{ from, to, count int }

func (t tie) expand(free []float64) []float64 {
	return slices.Insert(slices.Clone(free), t.to, free[t.from:t.from+t.count]...)
}

func (t tie) contract(all []float64) []float64 {
	return slices.Delete(slices.Clone(all), t.to, t.to+t.count)
}

// A descent is a surrogate.Optimizer that goes on for a few steps from where the last one ended.
type descent struct {
	tie
	logs        *[]float64 // where it starts, if they fit the problem, and where it ends
	evaluations int
}

// coldEvaluations is enough to come near an optimum from the priors.
const coldEvaluations = 30

// Minimize implements surrogate.Optimizer.
func (d descent) Minimize(ctx context.Context, all surrogate.Problem) (_ []float64, err error) {
	free, whole := surrogate.Problem{Start: *d.logs, Lower: d.contract(all.Lower), Upper: d.contract(all.Upper)}, make([]float64, len(all.Start))
	if len(free.Start) != len(free.Lower) {
		free.Start, d.evaluations = d.contract(all.Start), coldEvaluations
	}
	free.Loss = func(gradient, x []float64) float64 {
		loss := all.Loss(whole, d.expand(x))
		copy(gradient, d.contract(whole))
		for k := range d.count {
			gradient[d.from+k] += whole[d.to+k]
		}
		return loss
	}
	logs := free.Start
	if d.evaluations > 0 {
		if logs, err = (surrogate.LBFGS{Evaluations: d.evaluations, Tolerance: 0.1}).Minimize(ctx, free); err != nil {
			return nil, err
		}
	}
	*d.logs = make([]float64, len(logs))
	for i, v := range logs {
		(*d.logs)[i] = math.Round(v*1e3) / 1e3 // keeps the memo short
	}
	return d.expand(logs), nil
}
