package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/bench/internal/fatal"
	"github.com/tune/tune/surrogate"
)

// A progress is a stage of the peer's fit.
type progress struct {
	Seconds float64
	Error   float64 // the root mean square, at the queries
}

func sparseTasks() []task {
	return []task{{Peer: "gpytorch", Work: "sparse fit", Kernel: "matern52", N: 50_000, Dim: 8, Inducing: 256}}
}

// timeSparseFit counts the peer's time only until its error is as low as ours.
func timeSparseFit(t task, r reply) timing {
	var gp *surrogate.GP
	seconds := medianSeconds(func() {
		gp = fatal.Must(surrogate.Fit(context.Background(), r.X, r.Y, surrogate.Options{Inducing: t.Inducing}))
	})
	means := make([]float64, len(r.Queries))
	gp.PredictTo(means, nil, r.Queries)
	ours := floats.Distance(means, r.Truth, 2) / math.Sqrt(float64(len(means)))

	last := r.Progress[len(r.Progress)-1]
	counted := last
	if i := slices.IndexFunc(r.Progress, func(p progress) bool { return p.Error <= ours }); i >= 0 {
		counted = r.Progress[i]
	}
	remark := fmt.Sprintf("test error %.5f, the peer's %.5f then, and %.5f at its end after %.0f s",
		ours, counted.Error, last.Error, last.Seconds)
	return timing{seconds: seconds, peerSeconds: counted.Seconds, remark: remark}
}
