package polytope

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/xmath"
)

// Digits tells how the continuous variables are rounded.
type Digits interface {
	// Grain is the distance between a variable's short decimals near a number. It is zero for a discrete one.
	Grain(j int, v float64) float64
	// Short rounds a number to one of those.
	Short(j int, v float64) float64
	// Long rounds one to as many digits as the variable can have.
	Long(j int, v float64) float64
}

// An equation is solved for its pivot. Its weights of the earlier pivots are zero.
type equation struct {
	weights []float64
	total   float64
	pivot   int
}

// Round makes the variables short decimals, but for one in each row that the point lies on, which takes the rest.
// A variable at a bound stays there. To be cautious is to keep off the inequalities by what rounding can change.
func (s Solution) Round(digits Digits, cautious bool) []float64 {
	x := slices.Clone(s.X)
	room := make([]float64, len(x)) // how far each may move
	grains := make([]float64, len(x))
	for j, v := range x {
		grains[j] = digits.Grain(j, v)
		if grains[j] > 0 {
			x[j], room[j] = s.shortWithinBounds(digits, j)
		}
	}
	var equations []equation
	for _, r := range s.touchedRows() {
		e := s.equationOf(r, grains, cautious)
		e.eliminate(equations)
		if e.choosePivot(room, grains) {
			equations = append(equations, e)
		}
	}
	for _, e := range slices.Backward(equations) {
		x[e.pivot] = 0
		x[e.pivot] = digits.Long(e.pivot, (e.total-floats.Dot(e.weights, x))/e.weights[e.pivot])
	}
	return x
}

// equationOf holds a row at the end that the point lies on or, to be cautious, a little inside it.
func (s Solution) equationOf(r *Row, grains []float64, cautious bool) equation {
	e := equation{weights: make([]float64, len(s.X))}
	margin := 0.0
	for _, t := range r.Terms {
		e.weights[t.Var] = t.Weight
		if cautious {
			margin += math.Abs(t.Weight) * grains[t.Var]
		}
	}
	margin = min(margin, (r.High-r.Low)/2)
	end := nearerOf(r.Low, r.High, r.sum(s.X))
	e.total = xmath.Clamp(end, r.Low+margin, r.High-margin)
	return e
}

// A variable within leastRoom of a grain from a bound is at the bound.
const leastRoom = 0.01

// shortWithinBounds rounds a variable, and tells how far it is from its bounds.
func (s Solution) shortWithinBounds(digits Digits, j int) (short, room float64) {
	v, low, high := s.X[j], s.Piece.Low[j], s.Piece.High[j]
	if low == high {
		return low, 0
	}
	short = digits.Short(j, v)
	if short < low {
		short = digits.Short(j, v+digits.Grain(j, v))
	} else if short > high {
		short = digits.Short(j, v-digits.Grain(j, v))
	}
	short = xmath.Clamp(short, low, high)
	if room = min(v-low, high-v); room < leastRoom*digits.Grain(j, v) {
		room = 0
	}
	return short, room
}

// touchedRows lists the plain sums, the other equalities, and the inequalities that the point is at the edge of.
// Where no decimals keep them all exactly, the first are kept.
func (s Solution) touchedRows() []*Row {
	var sums, equalities, edges []*Row
	for _, r := range s.Piece.Rows {
		sum := r.sum(s.X)
		isWeighted := slices.ContainsFunc(r.Terms, func(t Term) bool { return t.Weight != r.Terms[0].Weight })
		switch {
		case r.Low == r.High && !isWeighted:
			sums = append(sums, r)
		case r.Low == r.High:
			equalities = append(equalities, r)
		case min(sum-r.Low, r.High-sum) <= 2*r.Tolerance:
			edges = append(edges, r)
		}
	}
	return slices.Concat(sums, equalities, edges)
}

func nearerOf(low, high, v float64) float64 {
	if v-low < high-v {
		return low
	}
	return high
}

// eliminate takes the earlier pivots out, as Gauss does.
func (e *equation) eliminate(earlier []equation) {
	for _, other := range earlier {
		times := e.weights[other.pivot] / other.weights[other.pivot]
		for j, weight := range other.weights {
			e.weights[j] -= times * weight
			if math.Abs(e.weights[j]) <= leastIndependent*math.Abs(times*weight) {
				e.weights[j] = 0
			}
		}
		e.total -= times * other.total
	}
}

// choosePivot takes the variable that can make up for the most. Among those that can make up for all the rounding,
// it prefers one whose weight divides decimals, as 2 does and 3 does not. It reports whether there is any.
func (e *equation) choosePivot(room, grains []float64) bool {
	rounding := 0.0
	for j, weight := range e.weights {
		rounding += math.Abs(weight) * grains[j]
	}
	most, isExact := 0.0, false
	for j, weight := range e.weights {
		reach := math.Abs(weight) * room[j]
		exact := reach > rounding && dividesDecimals(weight)
		isBetterKind := exact && !isExact
		reachesFurther := exact == isExact && reach > most
		if isBetterKind || reachesFurther {
			most, isExact = reach, exact
			e.pivot = j
		}
	}
	return most > 0
}

// dividesDecimals reports whether dividing by a weight adds no more than three decimal places.
func dividesDecimals(weight float64) bool {
	const thousand = 1000
	quotient := math.Abs(thousand / weight)
	return math.Abs(quotient-math.Round(quotient)) < leastIndependent*quotient
}
