package surrogate

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/tile"
	"github.com/tune/tune/internal/xmath"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
)

// moveUnit is the move, in an input's spreads, that stands beside a change of 1 in a hyperparameter's logarithm.
// It is long because the bound curves far less by one point than by a hyperparameter.
const moveUnit = 10

// movingModel is a sparse model whose gradients also cover its inducing points.
type movingModel struct {
	*regression
	derivatives boundDerivatives // the last
}

func (m *movingModel) likelihoodGradient(ctx context.Context, _ *linalg.Inverse) []float64 {
	m.derivatives = m.boundGradient(ctx, true)
	return m.derivatives.byLogs
}

// moveInducingPoints maximizes the bound over the hyperparameters and the inducing points together.
// The problem's variables are a fit's, and then the moves.
func (r *regression) moveInducingPoints(ctx context.Context, s stage) error {
	hypers := r.hypers()
	for i, h := range hypers {
		if s.holdsLengths && h.Name == "length" {
			hypers[i].Fixed = true
		}
	}
	model := &movingModel{regression: r}
	f := newFitter(model, hypers, nil)
	logs := len(f.variables)
	moves := r.newPointMoves()
	moveBy := func(x []float64) {
		r.gram = r.on(moves.apply(x))
		f.last = evaluation{}
	}

	problem := Problem{
		Start: slices.Concat(f.problem.Start, make([]float64, len(moves.lower))),
		Lower: slices.Concat(f.problem.Lower, moves.lower),
		Upper: slices.Concat(f.problem.Upper, moves.upper),
		Loss: func(gradient, x []float64) float64 {
			moveBy(x[logs:])
			loss := f.loss(ctx, gradient[:logs], x[:logs])
			if xmath.IsFinite(loss) {
				moves.lossGradient(gradient[logs:], model.derivatives.byPoints)
			}
			return loss
		},
	}
	best, err := LBFGS{Evaluations: s.evaluations, Tolerance: r.boundTolerance()}.Minimize(ctx, problem)
	if err != nil {
		return err
	}
	moveBy(best[logs:])
	f.best = best[:logs]
	return f.conditionAtBest(ctx)
}

// pointMoves are the variables that move inducing points: one for each coordinate, point after point.
type pointMoves struct {
	starts       [][]float64
	units        []float64 // what a move of 1 adds to each input
	lower, upper []float64
}

func (r *regression) newPointMoves() pointMoves {
	data := r.data.points()
	m := pointMoves{starts: r.points(), units: kernels.ScaleOf(data, 1).Spreads}
	floats.Scale(moveUnit, m.units)

	// Points outside the data's range help at its edges. Where the kernel allows, a stage may take them a unit out.
	margin := 0.0
	if isDefinedEverywhere(r.kernel) {
		margin = 1
	}
	lowest, highest := ranges(slices.Concat(data, m.starts))
	for _, start := range m.starts {
		for k, unit := range m.units {
			m.lower = append(m.lower, (lowest[k]-start[k])/unit-margin)
			m.upper = append(m.upper, (highest[k]-start[k])/unit+margin)
		}
	}
	return m
}

// apply returns the points that the moves lead to.
func (m pointMoves) apply(moves []float64) [][]float64 {
	dim := len(m.units)
	points := xslices.Matrix(len(m.starts), dim)
	for i, start := range m.starts {
		for k, unit := range m.units {
			points[i][k] = start[k] + unit*moves[i*dim+k]
		}
	}
	return points
}

// lossGradient turns the bound's gradient by the points into the loss's gradient by the moves.
func (m pointMoves) lossGradient(dst []float64, byPoints []tile.Group) {
	dim := len(m.units)
	for i := range m.starts {
		for k, unit := range m.units {
			dst[i*dim+k] = -unit * byPoints[i/lanes][k][i%lanes]
		}
	}
}

// isDefinedEverywhere is false for a kernel with a part that the user wrote, or a power, whose base may turn negative.
func isDefinedEverywhere(k kernels.Kernel) bool {
	term := k.Term()
	if term.Kind == kernels.KindCustom || term.Kind == kernels.KindPower {
		return false
	}
	for _, part := range term.Parts {
		if !isDefinedEverywhere(part) {
			return false
		}
	}
	return true
}

// ranges returns the least and the greatest value of each coordinate.
func ranges(points [][]float64) (lowest, highest []float64) {
	lowest = slices.Clone(points[0])
	highest = slices.Clone(points[0])
	for _, point := range points {
		for k, v := range point {
			lowest[k] = min(lowest[k], v)
			highest[k] = max(highest[k], v)
		}
	}
	return lowest, highest
}
