package model

import (
	"context"
	"errors"
	"math"

	"github.com/tune/tune/surrogate"
)

// A Model is a specification, fitted to data. Its GP works on the warp's scale, with a prior mean of zero.
type Model struct {
	*surrogate.GP
	Data
	Warp Warp
	// Evidence is the log density of the outcome's own values, which is why it compares across warps.
	Evidence float64
}

// A Task is what to fit.
type Task struct {
	Data
	Specs []Spec
	// Pessimism places the prior mean, as in Config.
	Pessimism float64
	// Thorough refits every specification to the end, whatever the cost.
	Thorough bool
}

// fit goes on from the hyperparameters' logarithms for some evaluations, and leaves them where it ends.
func (p Problem) fit(ctx context.Context, task Task, spec Spec, logs *[]float64, evaluations int) (*Model, error) {
	if !p.Config.Warps {
		spec.softness = unwarped
	}
	warp := task.warp(spec.softness)
	kernel, tied := p.kernel(spec)
	gp, err := surrogate.Fit(ctx, task.X, warp.all(task.Y), surrogate.Options{
		Kernel:    p.informed(kernel, task.Informants),
		Noise:     p.noise(task.Data, spec).Plus(warp.variances(task.Data)),
		Raw:       true,
		Optimizer: warmStart{ties: tied, logs: logs, warm: evaluations, cold: p.Config.ColdEvaluations},
	})
	if err != nil {
		return nil, err
	}
	evidence := gp.LogPosterior()
	if math.IsNaN(evidence) {
		return nil, errors.New("its likelihood is not a number")
	}
	for _, y := range task.Y {
		evidence += math.Log(warp.Slope(y)) // the warp's Jacobian
	}
	return &Model{GP: gp, Data: task.Data, Warp: warp, Evidence: evidence}, nil
}

// Means is the posterior mean at some inputs.
func (m *Model) Means(x [][]float64) []float64 {
	means := make([]float64, len(x))
	m.PredictTo(means, nil, x)
	return means
}

// Fantasize returns the model as it will be once the inputs have given the values. With its own means for those
// (the kriging believer of Ginsbourger, Le Riche and Carraro, 2010), it no longer looks to learn anything there.
func (m *Model) Fantasize(x [][]float64, values []float64) (*Model, error) {
	if len(x) == 0 {
		return m, nil
	}
	gp, err := m.Add(x, values, nil)
	if err != nil {
		return nil, err
	}
	fantasy := *m
	fantasy.GP = gp
	return &fantasy, nil
}
