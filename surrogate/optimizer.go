package surrogate

import (
	"cmp"
	"context"

	"github.com/tune/tune/internal/lbfgs"
)

// An Optimizer searches for hyperparameters.
type Optimizer interface {
	// Minimize returns the point of the problem's box with the lowest loss that it can find.
	Minimize(ctx context.Context, problem Problem) ([]float64, error)
}

// A Problem is a fit, in terms of the logarithms of the hyperparameters that are not fixed.
type Problem struct {
	// Loss is the negated log posterior, or +Inf where the model fails. It fills a gradient
	// that is not nil. It is not safe for concurrent use.
	Loss                func(gradient, x []float64) float64
	Start, Lower, Upper []float64
}

// LBFGS is a quasi-Newton search within bounds, from the start alone.
type LBFGS struct {
	// Evaluations limits the calls of Loss. The default is 500.
	Evaluations int
	// Tolerance ends the search when steps gain less log likelihood than this. The default is 1e-7.
	Tolerance float64
}

const (
	defaultEvaluations = 500  // a limit for fits that do not converge
	defaultTolerance   = 1e-7 // far below any difference in log likelihood that matters

	// These limit steps in the logarithms. Longer ones tend to land where the likelihood is flat.
	firstLogStep = 0.5
	maxLogStep   = 3
)

// Minimize implements Optimizer.
func (o LBFGS) Minimize(ctx context.Context, problem Problem) ([]float64, error) {
	if err := checkCount("evaluations", o.Evaluations); err != nil {
		return nil, err
	}
	search := lbfgs.New(problem.Start, lbfgs.Settings{
		Lower:     problem.Lower,
		Upper:     problem.Upper,
		FirstStep: firstLogStep,
		MaxStep:   maxLogStep,
		Tolerance: cmp.Or(o.Tolerance, defaultTolerance),
	})
	gradient := make([]float64, len(problem.Start))
	for range cmp.Or(o.Evaluations, defaultEvaluations) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		x := search.Next()
		if x == nil {
			break
		}
		loss := problem.Loss(gradient, x)
		search.Tell(loss, gradient)
	}
	x, _ := search.Best()
	return x, nil
}
