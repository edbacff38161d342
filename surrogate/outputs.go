package surrogate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/xmath"
)

// Outputs are several Gaussian processes on the same points, with one kernel, one noise and one factorization.
// Given those they are independent. Each is standardized by itself, so the variances of Options.Noise are shares of
// an output's variance, unless the model is Raw.
type Outputs struct{ regression }

// NewOutputs is [New] for several outputs: y[i][j] is output j at x[i].
func NewOutputs(x, y [][]float64, options Options) (*Outputs, error) {
	return newOutputs(context.Background(), x, y, options, keepHypers)
}

// FitOutputs is [Fit] for several outputs, and maximizes the product of their likelihoods.
func FitOutputs(ctx context.Context, x, y [][]float64, options Options) (*Outputs, error) {
	return newOutputs(ctx, x, y, options, fitHypers)
}

func newOutputs(ctx context.Context, x, y [][]float64, options Options, train training) (*Outputs, error) {
	columns, err := columnsOf(y, len(x))
	if err != nil {
		return nil, packageError(err)
	}
	r, err := train(ctx, observations{x: x, columns: columns}, options)
	if err != nil {
		return nil, packageError(err)
	}
	return &Outputs{*r}, nil
}

// columnsOf checks that y is a table of n rows of finite numbers, and returns its columns.
func columnsOf(y [][]float64, n int) ([][]float64, error) {
	if len(y) != n {
		return nil, fmt.Errorf("x has %d points and y has %d rows", n, len(y))
	}
	if n == 0 || len(y[0]) == 0 {
		return nil, errors.New("y is empty: at least one point with one output is needed")
	}
	columns := make([][]float64, len(y[0]))
	for j := range columns {
		columns[j] = make([]float64, n)
	}
	for i, row := range y {
		if len(row) != len(columns) {
			return nil, fmt.Errorf("y is ragged: y[%d] has %d outputs and y[0] has %d", i, len(row), len(columns))
		}
		for j, v := range row {
			if !xmath.IsFinite(v) {
				return nil, fmt.Errorf("y[%d][%d] is %v: targets must be finite", i, j, v)
			}
			columns[j][i] = v
		}
	}
	return columns, nil
}

// Len is the number of outputs.
func (m *Outputs) Len() int { return len(m.outputs) }

// Output returns output j as a GP, which shares the model's memory. It panics if there is no such output.
func (m *Outputs) Output(j int) *GP {
	if j < 0 || j >= m.Len() {
		panic(fmt.Sprintf("surrogate: there is no output %d: the model has %d, counted from 0", j, m.Len()))
	}
	gp := &GP{m.regression}
	gp.outputs = slices.Clone(m.outputs[j : j+1])
	gp.logLikelihood = gp.output().logLikelihood
	gp.setAlpha(gp.output().alpha)
	if m.isSparse() {
		gp.projection = m.projection.ofOutput(j, m.Len())
	}
	return gp
}

// Add is [GP.Add] for several outputs.
func (m *Outputs) Add(x, y [][]float64, variances []float64) (*Outputs, error) {
	columns, err := columnsOf(y, len(x))
	if err != nil {
		return nil, packageError(err)
	}
	if len(columns) != m.Len() {
		return nil, fmt.Errorf("surrogate: the new points have %d outputs, and the model has %d", len(columns), m.Len())
	}
	sampleNoise, err := sampleVariances(variances, len(y), 1)
	if err != nil {
		return nil, packageError(err)
	}
	grown, err := m.add(x, columns, sampleNoise)
	if err != nil {
		return nil, packageError(err)
	}
	return &Outputs{*grown}, nil
}

// Predict returns the mean and standard deviation of each output at x, without the noise.
func (m *Outputs) Predict(x []float64) (means, stds []float64) {
	means = make([]float64, m.Len())
	stds = make([]float64, m.Len())
	m.PredictTo([][]float64{means}, [][]float64{stds}, [][]float64{x})
	return means, stds
}

// PredictTo is Predict for many points, and writes output j at x[i] to means[i][j] and stds[i][j].
// All outputs cost about as much as one. A nil stds skips the deviations. It panics if lengths do not match.
func (m *Outputs) PredictTo(means, stds, x [][]float64) {
	m.mustHaveData()
	solves := 0
	mustHaveRows("means", means, len(x), m.Len())
	if stds != nil {
		mustHaveRows("deviations", stds, len(x), m.Len())
		solves++
	}
	alphas := m.alphas()
	m.eachGroup(x, solves, func(w *worker, first, end int) {
		rows := make([]simd.Row, m.Len())
		m.severalMeans(w, rows, alphas, w.queries)
		for l, point := range x[first:end] {
			for j := range rows {
				means[first+l][j] = m.mean.predict(&m.outputs[j], point, rows[j][l])
			}
		}
		if stds == nil {
			return
		}
		std := m.deviations(w)
		for l, row := range stds[first:end] {
			for j := range m.outputs {
				row[j] = m.outputs[j].scale * std[l]
			}
		}
	})
}
