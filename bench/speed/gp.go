package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	k "github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

func gpTasks() (tasks []task) {
	for _, work := range []string{"condition", "predict", "fit", "gradient"} {
		for _, n := range []int{100, 500, 2000} {
			t := task{Peer: "scikit-learn", Work: work, Kernel: "matern52", N: n, Dim: 8}
			if work == "gradient" {
				t.Peer = "gpytorch"
			}
			tasks = append(tasks, t)
		}
	}
	return tasks
}

func kernelTasks() (tasks []task) {
	for _, dim := range []int{1, 50} {
		for _, name := range []string{"rbf", "matern12", "matern32", "matern52", "rational", "periodic", "dot", "cubic", "composite"} {
			works := []string{"condition", "predict", "gradient", "fit"}
			switch {
			case name == "periodic" && dim > 1:
				works = works[:3] // most hyperparameters then give no valid covariance
			case name == "rbf":
				works = append(works, "condition classes", "predict classes", "fit classes")
			}
			for _, work := range works {
				tasks = append(tasks, task{Peer: "scikit-learn", Work: work, Kernel: name, N: 300, Dim: dim})
			}
		}
	}
	return tasks
}

// kernel is the table of peers.py.
func kernel(name string, dim int) k.Kernel {
	c, root, period := k.Constant(1), math.Sqrt(float64(dim)), 1.2
	if dim > 1 {
		period = 20 * root
	}
	return map[string]k.Kernel{
		"matern52":  k.Product(c, k.Matern52(slices.Repeat([]float64{1}, dim)...)),
		"matern32":  k.Product(c, k.Matern32(root)),
		"matern12":  k.Product(c, k.Matern12(root)),
		"rbf":       k.Product(c, k.RBF(root)),
		"rational":  k.Product(c, k.RationalQuadratic(root, 1)),
		"periodic":  k.Product(c, k.Periodic(1, period)),
		"dot":       k.DotProduct(1),
		"cubic":     k.Product(k.Bounded(k.Constant(math.Pow(float64(dim), -3)), "variance", 1e-9, 1e3), k.Power(k.Bounded(k.DotProduct(1), "sigma0", 1e-2, 10), 3)),
		"composite": k.Sum(k.Product(c, k.RBF(root), k.RationalQuadratic(root, 1)), k.Power(k.Matern32(root), 1.5), k.DotProduct(1)),
	}[name]
}

func timeGP(t task, r reply) (seconds float64, remark string) {
	options := surrogate.Options{Kernel: kernel(t.Kernel, t.Dim), Noise: surrogate.LearnedNoise(0.1), Raw: true}
	ctx, gp := context.Background(), must(surrogate.New(r.X, r.Y, options))
	means, stds := make([]float64, len(r.Queries)), make([]float64, len(r.Queries))
	var fitted interface{ LogMarginalLikelihood() float64 }
	calls := map[string]func(){
		"condition": func() { must(surrogate.New(r.X, r.Y, options)) },
		"predict":   func() { gp.PredictTo(means, stds, r.Queries) },
		"gradient":  func() { must(surrogate.New(r.X, r.Y, options)).LikelihoodGradient() },
		"fit":       func() { fitted = must(surrogate.Fit(ctx, r.X, r.Y, options)) },
	}
	if strings.HasSuffix(t.Work, "classes") {
		median, labels := slices.Sorted(slices.Values(r.Y))[t.N/2], make([]int, t.N)
		for i, y := range r.Y {
			if y >= median {
				labels[i] = 1
			}
		}
		c, probabilities := must(surrogate.NewClassifier(r.X, labels, options)), make([][]float64, len(r.Queries))
		for i := range probabilities {
			probabilities[i] = make([]float64, 2)
		}
		calls["condition classes"] = func() { must(surrogate.NewClassifier(r.X, labels, options)) }
		calls["predict classes"] = func() { c.ProbabilitiesTo(probabilities, r.Queries) }
		calls["fit classes"] = func() { fitted = must(surrogate.FitClassifier(ctx, r.X, labels, options)) }
	}
	if seconds = medianSeconds(calls[t.Work]); fitted != nil {
		remark = fmt.Sprintf("likelihood %.4f, the peer's %.4f", fitted.LogMarginalLikelihood(), r.Likelihood)
	}
	return seconds, remark
}
