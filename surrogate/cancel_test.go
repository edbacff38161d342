package surrogate_test

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
	"testing"

	"github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// The work that follows a cancellation is counted in covariances, and not in time.
func TestAFitEndsWithinItsFactorizationOrItsGradient(t *testing.T) {
	const n = 720
	x, y := wave(n, 1)
	labels := make([]int, n)
	labels[0] = 1
	for name, fit := range map[string]func(context.Context, kernels.Kernel) error{
		"regression": func(ctx context.Context, k kernels.Kernel) error {
			_, err := surrogate.Fit(ctx, x, y, surrogate.Options{Kernel: k})
			return err
		},
		"robust regression": func(ctx context.Context, k kernels.Kernel) error {
			_, err := surrogate.Fit(ctx, x, y, surrogate.Options{Kernel: k, Robust: true})
			return err
		},
		"sparse regression": func(ctx context.Context, k kernels.Kernel) error {
			_, err := surrogate.Fit(ctx, x, y, surrogate.Options{Kernel: k, Inducing: 300})
			return err
		},
		"classification": func(ctx context.Context, k kernels.Kernel) error {
			_, err := surrogate.FitClassifier(ctx, x, labels, surrogate.Options{Kernel: k})
			return err
		},
	} {
		for _, cancelAt := range []int64{1, n * n / 100, n * n * 3 / 4} { // the last is in the first gradient
			ctx, cancel := context.WithCancel(t.Context())
			var calls atomic.Int64
			counting := kernels.Func("counting", func(a, b, values []float64) float64 {
				if calls.Add(1) == cancelAt {
					cancel()
				}
				return math.Exp(-math.Abs(a[0]-b[0]) / values[0])
			}, kernels.Hyper{Name: "length", Values: []float64{1}})
			err := fit(ctx, counting)
			if after := calls.Load() - cancelAt; !errors.Is(err, context.Canceled) || after > n*n/5 {
				t.Errorf("%s, cancelled at %d: %d covariances followed, and then %v", name, cancelAt, after, err)
			}
			cancel()
		}
	}
}
