package bayesopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
)

// A Func measures a setting. An error fails that trial, and the search goes on.
type Func func(ctx context.Context, p Point) (float64, error)

// Minimize runs a campaign, and returns the setting that it recommends for the lowest value of f.
// With a Match among the options, that is the lowest distance. If the context ends first, it returns the best so far
// with the context's error.
func Minimize(ctx context.Context, f Func, space Space, options Options) (Recommendation, error) {
	return optimize(ctx, f, space, options, false)
}

// Maximize is Minimize for the highest value.
func Maximize(ctx context.Context, f Func, space Space, options Options) (Recommendation, error) {
	return optimize(ctx, f, space, options, true)
}

func optimize(ctx context.Context, f Func, space Space, options Options, maximize bool) (Recommendation, error) {
	if space == nil { // to Open, that would mean the stored one
		space = Space{}
	}
	study, err := open(ctx, space, options, singleObjective(options, maximize))
	if err != nil {
		return Recommendation{}, err
	}
	name := study.schema.required[0]
	var lastFailure atomic.Pointer[error]
	err = study.Optimize(ctx, func(ctx context.Context, run Run) Result {
		value, err := f(ctx, run.Point)
		if err != nil {
			lastFailure.Store(&err)
			return Result{Err: err}
		}
		return Result{Metrics: Metrics{name: value}}
	})
	best, bestErr := study.Best(context.WithoutCancel(ctx))
	trials := study.Snapshot().Trials
	if errors.Is(bestErr, ErrNoResult) && len(trials) > 0 {
		cause := errors.New(trials[len(trials)-1].Reason)
		if failure := lastFailure.Load(); failure != nil {
			cause = *failure
		}
		bestErr = fmt.Errorf("%w; the last ended with: %w", bestErr, cause)
	}
	return best, cmp.Or(err, bestErr)
}

// singleObjective checks that a definition suits a Func, and sets its direction.
func singleObjective(options Options, maximize bool) adjustment {
	return func(d *Definition) error {
		if len(d.Workloads) > 0 {
			return errors.New("the study has workloads, and the function is not told of them: use Study.Optimize")
		}
		if names := d.Required(); len(names) != 1 {
			const several = "the study needs the metrics %s, and the function gives one value: use Study.Optimize"
			return fmt.Errorf(several, strings.Join(names, ", "))
		}
		if len(options.Objectives) > 0 && options.Objectives[0].Maximize && !maximize {
			return fmt.Errorf("the objective is to %v: use Maximize", options.Objectives[0])
		}
		if len(options.Objectives) == 0 { // the stored study's is not what was asked for
			d.Objectives[0].Match = nil
		}
		d.Objectives[0].Maximize = maximize
		return nil
	}
}
