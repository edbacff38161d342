package surrogate

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/xmath"
	"github.com/tune/tune/kernels"
)

// A Mean is a model's prior mean: what it predicts far from the data, and what the kernel describes departures from.
// The zero value is y's average or, in a Raw model, zero.
type Mean struct {
	kind meanKind
	name string
	own  func(x []float64) float64
}

// A meanKind is also the name by which the kind is saved.
type meanKind string

const (
	defaultMean  meanKind = ""
	constantMean meanKind = "constant"
	linearMean   meanKind = "linear"
	ownMean      meanKind = "function"
)

// ConstantMean is a constant that the model infers. Unlike y's average, it counts a cluster of points about once.
func ConstantMean() Mean { return Mean{kind: constantMean} }

// LinearMean is a constant plus a multiple of each input, all of which the model infers.
func LinearMean() Mean { return Mean{kind: linearMean} }

// MeanFunc is a function of your own, in y's units. It must be safe to call concurrently, and must not keep or change
// its argument. Its derivatives are taken by central differences.
// A saved model holds only its name: see [RegisterMean].
func MeanFunc(name string, f func(x []float64) float64) Mean {
	if f == nil {
		panic("surrogate: the mean function " + name + " is nil")
	}
	return Mean{kind: ownMean, name: name, own: f}
}

var registeredMeans sync.Map // names to values of Mean

// RegisterMean lets saved models that use a [MeanFunc] of this name be loaded. It panics if m is of another kind.
func RegisterMean(m Mean) {
	if m.kind != ownMean {
		panic("surrogate: RegisterMean takes what MeanFunc returns: other means need no registering")
	}
	registeredMeans.Store(m.name, m)
}

// A meanFunction is a Mean that is adapted to the data. It is the user's function, or a sum of terms with
// coefficients: 1, and then each input, standardized.
type meanFunction struct {
	Mean
	origin, spreads []float64 // of the inputs, where the kind needs them
	priorDeviation  float64   // of each coefficient
}

func (m Mean) adapt(x [][]float64) meanFunction {
	adapted := meanFunction{Mean: m}
	if m.kind != linearMean && m.kind != ownMean {
		return adapted
	}
	sample := scaleSample(x)
	adapted.spreads = kernels.ScaleOf(sample, 1).Spreads
	adapted.origin = slices.Clone(x[0])
	for _, point := range sample { // the average, and exactly so where an input never varies
		for k, v := range point {
			adapted.origin[k] += (v - x[0][k]) / float64(len(sample))
		}
	}
	return adapted
}

// termCount is the number of coefficients.
func (m *meanFunction) termCount() int {
	switch m.kind {
	case constantMean:
		return 1
	case linearMean:
		return 1 + len(m.origin)
	default:
		return 0
	}
}

// term is the value of term t at the point whose coordinates are given.
func (m *meanFunction) term(t int, coordinate func(k int) float64) float64 {
	if t == 0 {
		return 1
	}
	k := t - 1
	return (coordinate(k) - m.origin[k]) / m.spreads[k]
}

// sum adds up the terms times their coefficients, at the point whose coordinates are given.
func (m *meanFunction) sum(coefficients []float64, coordinate func(k int) float64) float64 {
	sum := 0.0
	for t, coefficient := range coefficients {
		sum += coefficient * m.term(t, coordinate)
	}
	return sum
}

// terms has a column for each term, with its values at n points.
func (m *meanFunction) terms(n int, coordinate func(i, k int) float64) [][]float64 {
	columns := make([][]float64, m.termCount())
	for t := range columns {
		columns[t] = make([]float64, n)
		for i := range n {
			columns[t][i] = m.term(t, func(k int) float64 { return coordinate(i, k) })
		}
	}
	return columns
}

// subtractOwn returns what the user's function, if there is one, leaves of the targets y at the points x.
func (m *meanFunction) subtractOwn(ctx context.Context, x [][]float64, y []float64) ([]float64, error) {
	if m.kind != ownMean {
		return y, ctx.Err()
	}
	rest := make([]float64, len(y))
	for i, point := range x {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		value := m.own(point)
		rest[i] = y[i] - value
		if !xmath.IsFinite(rest[i]) {
			return nil, fmt.Errorf("the mean function %s is %v at x[%d]: it must be finite", m.name, value, i)
		}
	}
	return rest, nil
}

// predict turns the posterior's mean at x into a prediction of an output, in its units.
func (m *meanFunction) predict(o *output, x []float64, posteriorMean float64) float64 {
	standardized := posteriorMean + m.sum(o.coefficients, func(k int) float64 { return x[k] })
	prediction := o.shift + o.scale*standardized
	if m.kind == ownMean {
		prediction += m.own(x)
	}
	return prediction
}

// addGradient adds the mean function's gradient at x, in the output's units.
func (m *meanFunction) addGradient(dst []float64, o *output, x []float64) {
	switch m.kind {
	case linearMean:
		floats.Add(dst, m.slopes(o))
	case ownMean:
		const relativeStep = 1e-5 // balances the truncation and rounding errors of a central difference
		moved := slices.Clone(x)
		for k, centre := range x {
			along := func(v float64) float64 {
				moved[k] = v
				return m.own(moved)
			}
			step := relativeStep * max(m.spreads[k], relativeStep*math.Abs(centre)) // not lost in centre's rounding
			dst[k] += fd.Derivative(along, centre, &fd.Settings{Formula: fd.Central, Step: step})
			moved[k] = centre
		}
	}
}

// slopes gives a linear mean's coefficients of the inputs, in the data's units.
func (m *meanFunction) slopes(o *output) []float64 {
	slopes := make([]float64, len(m.spreads))
	for k, spread := range m.spreads {
		slopes[k] = o.scale * o.coefficients[1+k] / spread
	}
	return slopes
}

// Trend returns the prior mean as intercept + slopes·x, in the data's units. The slopes are nil unless the mean is
// linear. With a [MeanFunc], the intercept is zero.
func (gp *GP) Trend() (intercept float64, slopes []float64) {
	o := gp.output()
	intercept = o.shift
	if len(o.coefficients) > 0 {
		intercept += o.scale * o.coefficients[0]
	}
	if gp.mean.kind == linearMean {
		slopes = gp.mean.slopes(o)
		intercept -= floats.Dot(slopes, gp.mean.origin)
	}
	return intercept, slopes
}
