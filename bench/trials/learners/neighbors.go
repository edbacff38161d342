package learners

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/internal/xslices"
)

// Neighbors averages the nearest training rows, on the features that correlate best with the target.
type Neighbors struct {
	Count     int
	Weights   string  // uniform, distance or gaussian
	Bandwidth float64 // of gaussian weights
	Metric    string  // euclidean or manhattan
	Features  float64 // the fraction that is kept
	Emphasis  float64 // a feature is multiplied by its correlation to this power
	Scaling   string
}

type neighbor struct {
	distance float64
	target   float64
}

// HeldOutError trains the model and scores it.
func (n Neighbors) HeldOutError(d Data) float64 {
	d = n.selectFeatures(d.scaled(n.Scaling))
	buffer := make([]neighbor, 0, n.Count)
	return d.heldOutError(func(row int) float64 {
		nearest := n.nearest(d, d.x[row], buffer)
		var sum, total float64
		for _, near := range nearest {
			weight := n.weight(near.distance, nearest[0].distance)
			sum += weight * near.target
			total += weight
		}
		return sum / total
	})
}

func (n *Neighbors) selectFeatures(d Data) Data {
	relevance := make([]float64, d.width())
	for feature := range relevance {
		relevance[feature] = math.Abs(stat.Correlation(d.column(feature), d.y[:d.training], nil))
	}
	rows := xslices.Matrix(len(d.x), share(n.Features, d.width()))
	for k := range rows[0] {
		feature := floats.MaxIdx(relevance)
		factor := math.Pow(relevance[feature], n.Emphasis)
		relevance[feature] = math.Inf(-1)
		for i, x := range d.x {
			rows[i][k] = factor * x[feature]
		}
	}
	d.x = rows
	return d
}

// nearest fills an empty buffer with the neighbors of x, nearest first.
func (n *Neighbors) nearest(d Data, x []float64, found []neighbor) []neighbor {
	for i, other := range d.x[:d.training] {
		candidate := neighbor{distance: n.distance(x, other), target: d.y[i]}
		if len(found) < n.Count {
			found = append(found, candidate)
		} else if candidate.distance >= found[n.Count-1].distance {
			continue
		}
		place := len(found) - 1
		for place > 0 && found[place-1].distance > candidate.distance {
			found[place] = found[place-1]
			place--
		}
		found[place] = candidate
	}
	return found
}

func (n *Neighbors) distance(a, b []float64) float64 {
	if n.Metric == "manhattan" {
		return manhattanDistance(a, b)
	}
	return math.Sqrt(squaredDistance(a, b))
}

func (n *Neighbors) weight(distance, least float64) float64 {
	switch n.Weights {
	case "distance":
		return 1 / distance
	case "gaussian": // relative to the nearest, so that not all weights underflow
		return decay((square(distance) - square(least)) / square(n.Bandwidth))
	default:
		return 1
	}
}
