package problems

import (
	"github.com/tune/tune/bench/trials/learners"
)

type learner interface {
	HeldOutError(learners.Data) float64
}

// An algorithm is a learner with the space of its hyperparameters.
type algorithm struct {
	params    []Param
	configure func(Setting) learner
}

var featureScaling = choice("scaling", "none", "standard", "minmax")

var kernelRidge = algorithm{
	params: []Param{
		choice("kernel", "rbf", "laplacian", "polynomial", "sigmoid"),
		floatRange("penalty", 1e-8, 100).onLogScale(),
		floatRange("gamma", 1e-4, 100).onLogScale(),
		intRange("degree", 2, 5),
		floatRange("offset", 0, 3),
		featureScaling,
	},
	configure: func(s Setting) learner {
		return learners.KernelRidge{
			Kernel:  s["kernel"],
			Penalty: s.number("penalty"),
			Gamma:   s.number("gamma"),
			Degree:  s.integer("degree"),
			Offset:  s.number("offset"),
			Scaling: s["scaling"],
		}
	},
}

var neighbors = algorithm{
	params: []Param{
		intRange("count", 1, 30).onLogScale(),
		choice("weights", "uniform", "distance", "gaussian"),
		floatRange("bandwidth", 0.01, 100).onLogScale(),
		choice("metric", "euclidean", "manhattan"),
		floatRange("features", 0.05, 1),
		floatRange("emphasis", 0, 3),
		featureScaling,
	},
	configure: func(s Setting) learner {
		return learners.Neighbors{
			Count:     s.integer("count"),
			Weights:   s["weights"],
			Bandwidth: s.number("bandwidth"),
			Metric:    s["metric"],
			Features:  s.number("features"),
			Emphasis:  s.number("emphasis"),
			Scaling:   s["scaling"],
		}
	},
}

var decisionTree = algorithm{
	params: []Param{
		intRange("depth", 1, 14),
		intRange("min_leaf", 1, 50).onLogScale(),
		floatRange("min_gain", 1e-5, 10).onLogScale(),
		floatRange("penalty", 1e-3, 100).onLogScale(),
		floatRange("features", 0.1, 1),
		intRange("bins", 4, 128).onLogScale(),
		choice("splits", "best", "random"),
	},
	configure: func(s Setting) learner {
		return learners.Tree{
			Depth:        s.integer("depth"),
			MinLeaf:      s.integer("min_leaf"),
			MinGain:      s.number("min_gain"),
			Penalty:      s.number("penalty"),
			Features:     s.number("features"),
			Bins:         s.integer("bins"),
			RandomSplits: s["splits"] == "random",
		}
	},
}

var forest = algorithm{
	params: []Param{
		intRange("trees", 1, 16).onLogScale(),
		floatRange("rows", 0.1, 1),
		intRange("depth", 1, 10),
		intRange("min_leaf", 1, 30).onLogScale(),
		floatRange("min_gain", 1e-3, 10).onLogScale(),
		floatRange("features", 0.1, 1),
		choice("splits", "best", "random"),
	},
	configure: func(s Setting) learner {
		return learners.Forest{
			Trees: s.integer("trees"),
			Rows:  s.number("rows"),
			Tree: learners.Tree{
				Depth:        s.integer("depth"),
				MinLeaf:      s.integer("min_leaf"),
				MinGain:      s.number("min_gain"),
				Features:     s.number("features"),
				RandomSplits: s["splits"] == "random",
				Bins:         16,
			},
		}
	},
}

var boosting = algorithm{
	params: []Param{
		intRange("rounds", 3, 32).onLogScale(),
		floatRange("rate", 0.005, 2).onLogScale(),
		floatRange("rows", 0.2, 1),
		intRange("depth", 1, 4),
		intRange("min_leaf", 1, 30).onLogScale(),
		floatRange("min_gain", 1e-4, 10).onLogScale(),
		floatRange("penalty", 1e-3, 100).onLogScale(),
		floatRange("features", 0.1, 0.8),
		intRange("bins", 4, 24).onLogScale(),
	},
	configure: func(s Setting) learner {
		return learners.Boosting{
			Rounds: s.integer("rounds"),
			Rate:   s.number("rate"),
			Rows:   s.number("rows"),
			Tree: learners.Tree{
				Depth:    s.integer("depth"),
				MinLeaf:  s.integer("min_leaf"),
				MinGain:  s.number("min_gain"),
				Penalty:  s.number("penalty"),
				Features: s.number("features"),
				Bins:     s.integer("bins"),
			},
		}
	},
}

var network = algorithm{
	params: []Param{
		intRange("hidden", 2, 12).onLogScale(),
		choice("activation", "relu", "tanh", "softsign"),
		choice("optimizer", "sgd", "adam"),
		floatRange("rate", 1e-4, 1).onLogScale(),
		floatRange("momentum", 0, 0.99),
		floatRange("decay", 1e-7, 0.1).onLogScale(),
		intRange("batch", 4, 64).onLogScale(),
		intRange("epochs", 4, 24),
		floatRange("init_scale", 0.01, 5).onLogScale(),
	},
	configure: func(s Setting) learner {
		return learners.Network{
			Hidden:     s.integer("hidden"),
			Activation: s["activation"],
			Optimizer:  s["optimizer"],
			Rate:       s.number("rate"),
			Momentum:   s.number("momentum"),
			Decay:      s.number("decay"),
			Batch:      s.integer("batch"),
			Epochs:     s.integer("epochs"),
			InitScale:  s.number("init_scale"),
		}
	},
}

var (
	linearRegressor  = linearWith("squared", "huber", "insensitive")
	linearClassifier = linearWith("squared", "huber", "hinge", "logistic")
)

func linearWith(losses ...string) algorithm {
	return algorithm{
		params: []Param{
			choice("loss", losses...),
			floatRange("epsilon", 0.01, 3).onLogScale(),
			floatRange("penalty", 1e-7, 1).onLogScale(),
			floatRange("l1_ratio", 0, 1),
			floatRange("rate", 1e-5, 3).onLogScale(),
			choice("schedule", "constant", "inverse-root", "linear"),
			intRange("epochs", 1, 40).onLogScale(),
			featureScaling,
		},
		configure: func(s Setting) learner {
			return learners.Linear{
				Loss:     s["loss"],
				Epsilon:  s.number("epsilon"),
				Penalty:  s.number("penalty"),
				L1Ratio:  s.number("l1_ratio"),
				Rate:     s.number("rate"),
				Schedule: s["schedule"],
				Epochs:   s.integer("epochs"),
				Scaling:  s["scaling"],
			}
		},
	}
}

var fourier = algorithm{
	params: []Param{
		intRange("features", 4, 80).onLogScale(),
		choice("kernel", "rbf", "laplacian"),
		floatRange("gamma", 1e-4, 100).onLogScale(),
		floatRange("penalty", 1e-9, 100).onLogScale(),
		featureScaling,
	},
	configure: func(s Setting) learner {
		return learners.Fourier{
			Features: s.integer("features"),
			Kernel:   s["kernel"],
			Gamma:    s.number("gamma"),
			Penalty:  s.number("penalty"),
			Scaling:  s["scaling"],
		}
	},
}
