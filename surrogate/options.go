package surrogate

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tune/tune/kernels"
)

// Options describe a model and its fit. The zero value suits data in any units.
type Options struct {
	// Kernel defaults to a Constant times a Matern52 with a length for each input.
	// Unless Raw is set, it describes the standardized targets.
	Kernel kernels.Kernel
	// Noise defaults to one learned variance. Classifiers have none.
	Noise Noise
	// Mean is what the function tends to far from the data. It defaults to y's average or, with Raw, to zero.
	Mean Mean
	// Raw takes y as it is. Otherwise y is standardized.
	Raw bool
	// Robust finds the few observations that lie far from what the others predict, and gives each so much noise
	// of its own that it does not bend the fit.
	Robust bool
	// Inducing, if not zero, makes a sparse model that sums up the data in so many points. For m of them it takes
	// O(n·m²) time and O(n + m²) memory. As long as there are no more observations than that, the model is exact.
	Inducing int
	// Restarts is the number of further fits, from random starts. The best is kept.
	Restarts int
	// Seed determines those starts, and the draws of a sparse model.
	Seed uint64
	// Optimizer replaces the default search, which is LBFGS from the given hyperparameters and, where the
	// data suggests a start that promises more, from there too.
	Optimizer Optimizer
}

// check reports a count that is out of range.
func (o Options) check() error {
	return cmp.Or(checkCount("restarts", o.Restarts), checkCount("inducing points", o.Inducing))
}

func checkCount(what string, count int) error {
	if count < 0 {
		return fmt.Errorf("the number of %s is %d: it must not be negative", what, count)
	}
	return nil
}

// checkForClassifier also refuses what a classifier would otherwise have to ignore.
func (o Options) checkForClassifier() error {
	if o.Inducing != 0 || o.Robust || o.Mean.kind != defaultMean {
		return errors.New("the options Inducing, Robust and Mean are for regression, and not for a classifier")
	}
	return o.check()
}
