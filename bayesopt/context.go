package bayesopt

// This file is about context parameters, whose values are given with each trial.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt/analysis"
	"github.com/tune/tune/bayesopt/search"
	"github.com/tune/tune/bayesopt/space"
)

var (
	// ErrNoContext reports that a context parameter has not been given its value.
	ErrNoContext = space.ErrNoContext
	// ErrHasContext reports that a study cannot be confirmed or simplified, as it has context parameters.
	ErrHasContext = errors.New("the study has context parameters, so it has no one best trial to set against " +
		"the defaults: ask for the best setting in a context, and run that and the defaults there")
)

// A Prediction is a setting that the model expects to be best in a context. It may never have been tried.
type Prediction struct {
	Point Point
	// Estimates has each objective and each constrained metric.
	Estimates map[string]Estimate
}

// BestIn predicts the best setting in a context: the one with the best posterior mean, of those that keep the rules
// and are expected to keep the constraints. With several objectives it gives trade-offs between them, from the best
// in the first on. With ErrInfeasible it gives the setting that is likeliest to keep the constraints.
func (s *Study) BestIn(ctx context.Context, given Point) ([]Prediction, error) {
	if err := CheckContext(s.schema.Definition, given); err != nil {
		return nil, err
	}
	if err := s.schema.checkRules(); err != nil {
		return nil, err
	}
	study := s.Snapshot()
	p := plan{seen: analysis.WithSettledNoise(study)}
	if err := p.hold(given); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadSetting, err)
	}
	points, err := search.Optima(ctx, p.seen, s.options.Kernel)
	if errors.Is(err, ErrNoSetting) {
		return nil, fmt.Errorf("%w: with them, %w", ErrBadSetting, err)
	}
	if err != nil {
		return nil, err
	}
	estimates, err := analysis.Predict(ctx, study, s.options.Kernel, points...)
	if err != nil {
		return nil, err
	}
	chosen, err := analysis.BestPredicted(study, estimates)
	predictions := make([]Prediction, len(chosen))
	for k, i := range chosen {
		predictions[k] = Prediction{Point: points[i], Estimates: estimates[i]}
	}
	return predictions, err
}

// CheckContext tells why some values are not a context of a definition's space. The error is an ErrNoContext or an
// ErrBadSetting.
func CheckContext(d Definition, given Point) error {
	encoding := d.Encoding()
	if _, err := encoding.Holding(given); err != nil {
		return fmt.Errorf("%w: %w", ErrBadSetting, err)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if spec, _ := d.Param(name); !spec.Context {
			return fmt.Errorf("%w: %s is not a context parameter", ErrBadSetting, name)
		}
	}
	return encoding.CheckContext(given)
}

// CheckBaseline tells why a definition has no defaults to compare with: ErrHasContext or ErrNoBaseline.
func CheckBaseline(d Definition) error {
	switch {
	case d.HasContext():
		return ErrHasContext
	case d.Encoding().Baseline() == nil:
		return ErrNoBaseline
	default:
		return nil
	}
}

// hasTriedChoices reports whether any trial has a setting, in whichever context.
func (l *ledger) hasTriedChoices(p Point) bool {
	encoding := l.schema.encoding
	if len(encoding.Context()) == 0 {
		return l.hasTried(encoding.Encode(p))
	}
	choices := maps.Clone(p)
	for _, name := range encoding.Context() {
		delete(choices, name)
	}
	return slices.ContainsFunc(l.trials, func(t *Trial) bool { return t.Point.Has(choices) })
}
