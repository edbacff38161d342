package problems

import (
	"math"
	"math/rand/v2"

	"github.com/tune/tune/bench/trials/learners"
)

// Models holds problems that train a small model in each trial, and score it on held-out rows: by the error rate
// for classes, and otherwise by the root mean squared error. A seed only shuffles the labels of choices.
//
// After any change to a learner, its space or its data, find the calibrations again:
//
//	go test ./bench/trials/learners -run Calibrate -v -calibrate
var Models = Suite{
	"kernel-friedman": kernelRidge.on(
		sample{source: learners.Friedman, training: 70, heldOut: 80, seed: 1},
		calibration{best: 0.416552, tolerance: 0.00383},
	),
	"kernel-spirals": kernelRidge.on(
		sample{source: learners.Spirals, training: 70, heldOut: 120, seed: 2},
		calibration{best: 0.0583333, tolerance: 0.00117},
	),
	"neighbors-sparse": neighbors.on(
		sample{source: learners.Sparse, training: 80, heldOut: 70, seed: 3},
		calibration{best: 0.54772, tolerance: 0.00126},
	),
	"neighbors-clusters": neighbors.on(
		sample{source: learners.Clusters, training: 80, heldOut: 120, seed: 4},
		calibration{best: 0.0666667, tolerance: 0.00133},
	),
	"tree-ripples": decisionTree.on(
		sample{source: learners.Ripples, training: 180, heldOut: 120, seed: 5},
		calibration{best: 0.289047, tolerance: 0.00453},
	),
	"tree-clusters": decisionTree.on(
		sample{source: learners.Clusters, training: 150, heldOut: 150, seed: 6},
		calibration{best: 0.0666667, tolerance: 0.00133},
	),
	"forest-friedman": forest.on(
		sample{source: learners.Friedman, training: 100, heldOut: 100, seed: 7},
		calibration{best: 0.512391, tolerance: 0.00368},
	),
	"forest-spirals": forest.on(
		sample{source: learners.Spirals, training: 120, heldOut: 150, seed: 8},
		calibration{best: 0.00666667, tolerance: 0.000133},
	),
	"boosting-ripples": boosting.on(
		sample{source: learners.Ripples, training: 100, heldOut: 80, seed: 9},
		calibration{best: 0.250854, tolerance: 0.00502},
	),
	"boosting-votes": boosting.on(
		sample{source: learners.Votes, training: 80, heldOut: 120, seed: 10},
		calibration{best: 0.125, tolerance: 0.00158},
	),
	"network-friedman": network.on(
		sample{source: learners.Friedman, training: 80, heldOut: 100, seed: 11},
		calibration{best: 0.375586, tolerance: 0.00542},
	),
	"network-clusters": network.on(
		sample{source: learners.Clusters, training: 80, heldOut: 200, seed: 12},
		calibration{best: 0.09, tolerance: 0.0018},
	),
	"linear-sparse": linearRegressor.on(
		sample{source: learners.Sparse, training: 60, heldOut: 120, seed: 13},
		calibration{best: 0.365393, tolerance: 0.00513},
	),
	"linear-votes": linearClassifier.on(
		sample{source: learners.Votes, training: 80, heldOut: 220, seed: 14},
		calibration{best: 0.122727, tolerance: 0.00223},
	),
	"fourier-ripples": fourier.on(
		sample{source: learners.Ripples, training: 110, heldOut: 90, seed: 15},
		calibration{best: 0.358097, tolerance: 0.00656},
	),
	"fourier-spirals": fourier.on(
		sample{source: learners.Spirals, training: 110, heldOut: 140, seed: 16},
		calibration{best: 0.0214286, tolerance: 0.000429},
	),
}

// A sample describes a problem's data set.
type sample struct {
	source            learners.Source
	training, heldOut int // rows
	seed              uint64
}

// A calibration holds the best value that a randomized local search found, and the smaller of 2% of that and 1% of
// the median regret of the random settings that do not fail.
type calibration struct {
	best      float64
	tolerance float64
}

func (a algorithm) on(rows sample, known calibration) func() Problem {
	// Unlike regret and observe, start can report a value that is under the best known.
	start := func() severalOutcomes {
		data := rows.source.Draw(rows.training, rows.heldOut, rows.seed)
		return func(s Setting, _ *rand.Rand) ([]float64, float64) {
			value := a.configure(s).HeldOutError(data)
			if math.IsNaN(value) {
				return nil, value
			}
			return []float64{value}, max(value-known.best, 0)
		}
	}
	return func() Problem {
		return Problem{Params: a.params, Budget: 50, Tolerance: known.tolerance, start: start}
	}
}
