package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tune/tune/bench/internal/fatal"
	"github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

var kernelNames = []string{
	"rbf", "matern12", "matern32", "matern52", "rational", "periodic", "dot", "cubic", "composite",
}

func gpTasks() []task {
	var tasks []task
	for _, work := range []string{"condition", "predict", "fit", "gradient"} {
		peer, sizes := "scikit-learn", []int{100, 500} // goalTasks has the next size
		if work == "gradient" {
			peer, sizes = "gpytorch", []int{100, 500, 2000}
		}
		for _, n := range sizes {
			tasks = append(tasks, task{Peer: peer, Work: work, Kernel: "matern52", N: n, Dim: 8})
		}
	}
	return tasks
}

func kernelTasks() []task {
	var tasks []task
	for _, dim := range []int{1, 50} {
		for _, name := range kernelNames {
			for _, work := range worksFor(name, dim) {
				tasks = append(tasks, task{Peer: "scikit-learn", Work: work, Kernel: name, N: 300, Dim: dim})
			}
		}
	}
	return tasks
}

func worksFor(kernelName string, dim int) []string {
	works := []string{"condition", "predict", "gradient"}
	if kernelName == "periodic" && dim > 1 {
		return works // a fit would meet hyperparameters that give no valid covariance
	}
	works = append(works, "fit")
	if kernelName == "rbf" {
		works = append(works, "condition classes", "predict classes", "fit classes")
	}
	return works
}

// kernel gives the kernels of peers.py.
func kernel(name string, dim int) kernels.Kernel {
	variance := kernels.Constant(1)
	length := math.Sqrt(float64(dim))
	switch name {
	case "matern52":
		lengths := slices.Repeat([]float64{1}, dim)
		return kernels.Product(variance, kernels.Matern52(lengths...))
	case "matern32":
		return kernels.Product(variance, kernels.Matern32(length))
	case "matern12":
		return kernels.Product(variance, kernels.Matern12(length))
	case "rbf":
		return kernels.Product(variance, kernels.RBF(length))
	case "rational":
		return kernels.Product(variance, kernels.RationalQuadratic(length, 1))
	case "periodic":
		period := 1.2
		if dim > 1 {
			period = 20 * length
		}
		return kernels.Product(variance, kernels.Periodic(1, period))
	case "dot":
		return kernels.DotProduct(1)
	case "cubic":
		scale := kernels.Bounded(kernels.Constant(math.Pow(float64(dim), -3)), "variance", 1e-9, 1e3)
		dot := kernels.Bounded(kernels.DotProduct(1), "sigma0", 1e-2, 10)
		return kernels.Product(scale, kernels.Power(dot, 3))
	case "composite":
		return kernels.Sum(
			kernels.Product(variance, kernels.RBF(length), kernels.RationalQuadratic(length, 1)),
			kernels.Power(kernels.Matern32(length), 1.5),
			kernels.DotProduct(1),
		)
	default:
		panic("there is no kernel named " + name)
	}
}

func timeGP(t task, r reply) timing {
	ctx := context.Background()
	options := surrogate.Options{Kernel: kernel(t.Kernel, t.Dim), Noise: surrogate.LearnedNoise(0.1), Raw: true}
	labels := splitAtMedian(r.Y)
	regressor := func() *surrogate.GP { return fatal.Must(surrogate.New(r.X, r.Y, options)) }
	classifier := func() *surrogate.Classifier { return fatal.Must(surrogate.NewClassifier(r.X, labels, options)) }

	switch t.Work {
	case "condition":
		return timeCall(func() { regressor() })
	case "condition classes":
		return timeCall(func() { classifier() })
	case "gradient":
		return timeCall(func() { regressor().LikelihoodGradient() })
	case "predict":
		return timePrediction(regressor(), r.Queries)
	case "predict one":
		gp := regressor()
		return timeCall(func() { gp.Predict(r.Queries[0]) })
	case "predict classes":
		return timeProbabilities(classifier(), r.Queries)
	case "fit":
		return timeFit(r, func() model { return fatal.Must(surrogate.Fit(ctx, r.X, r.Y, options)) })
	case "fit outputs":
		return timeFit(r, func() model { return fatal.Must(surrogate.FitOutputs(ctx, r.X, r.Outputs, options)) })
	case "fit classes":
		return timeFit(r, func() model { return fatal.Must(surrogate.FitClassifier(ctx, r.X, labels, options)) })
	default:
		panic("there is no work named " + t.Work)
	}
}

// splitAtMedian labels the upper half of the values 1, and the lower half 0.
func splitAtMedian(values []float64) []int {
	median := slices.Sorted(slices.Values(values))[len(values)/2]
	labels := make([]int, len(values))
	for i, value := range values {
		if value >= median {
			labels[i] = 1
		}
	}
	return labels
}

func timeCall(call func()) timing {
	return timing{seconds: medianSeconds(call)}
}

func timePrediction(gp *surrogate.GP, queries [][]float64) timing {
	means := make([]float64, len(queries))
	deviations := make([]float64, len(queries))
	return timeCall(func() { gp.PredictTo(means, deviations, queries) })
}

func timeProbabilities(classifier *surrogate.Classifier, queries [][]float64) timing {
	const classes = 2
	probabilities := make([][]float64, len(queries))
	for i := range probabilities {
		probabilities[i] = make([]float64, classes)
	}
	return timeCall(func() { classifier.ProbabilitiesTo(probabilities, queries) })
}

type model interface{ LogMarginalLikelihood() float64 }

// timeFit also tells how well each side fitted, as it is easy to be quick by stopping early.
func timeFit(r reply, fit func() model) timing {
	var fitted model
	seconds := medianSeconds(func() { fitted = fit() })
	remark := fmt.Sprintf("likelihood %.4f, the peer's %.4f", fitted.LogMarginalLikelihood(), r.Likelihood)
	return timing{seconds: seconds, remark: remark}
}
