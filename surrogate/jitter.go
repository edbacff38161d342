package surrogate

import "errors"

// ErrNotPositiveDefinite reports a kernel that is no valid covariance on the given points.
var ErrNotPositiveDefinite = errors.New("the covariance matrix is not positive definite, even with jitter: " +
	"the kernel overflows, or is not valid on these inputs (as Periodic on more than one)")

// jitters are the shares by which the diagonal may be raised, in the order in which they are tried.
// A matrix that needs more than the last is not indefinite by rounding alone.
var jitters = []float64{0, 1e-10, 1e-8, 1e-6, 1e-4}

// withJitter calls factor with ever more jitter, from the least on, until it succeeds.
// It returns the jitter that it needed.
func withJitter(least float64, factor func(jitter float64) bool) (float64, error) {
	for _, jitter := range jitters {
		if jitter >= least && factor(jitter) {
			return jitter, nil
		}
	}
	return 0, ErrNotPositiveDefinite
}
