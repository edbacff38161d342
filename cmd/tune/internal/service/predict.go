package service

import (
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// Predict estimates each objective and constrained metric at a setting. Parameters that are left out are as in
// the best trial, except that the shares of a mixture make up for the given ones.
func (s *Study) Predict(ctx context.Context, given bayesopt.Point) ([]Prediction, error) {
	if err := s.ledger.Snapshot().Encoding.CheckContext(given); err != nil {
		return nil, err
	}
	filled, err := s.filledFromBest(ctx, given)
	if err != nil {
		return nil, err
	}
	point, err := s.balanced(filled, given)
	if err != nil {
		return nil, &UsageError{Err: err}
	}
	estimates, err := s.ledger.Predict(ctx, point)
	if errors.Is(err, bayesopt.ErrTooFew) {
		return nil, err
	}
	if err != nil {
		return nil, &UsageError{Err: err}
	}
	for _, objection := range s.view.Objections(point) {
		s.service.notifyf("The setting %s.", objection)
	}
	var predictions []Prediction
	for _, metric := range s.view.Metrics() {
		predictions = append(predictions, Prediction{Metric: metric, Estimate: estimates[0][metric]})
	}
	return predictions, nil
}

// balanced has the shares that were not given make up a mixture's sum, and tells which have changed.
func (s *Study) balanced(filled, given bayesopt.Point) (bayesopt.Point, error) {
	encoding := s.ledger.Snapshot().Encoding
	whole, err := encoding.Accept(filled)
	if err != nil {
		return filled, nil //nolint:nilerr // the prediction names what is wrong, or that it has too few results
	}
	point, err := encoding.Balanced(whole, given)
	if err != nil {
		return nil, err
	}
	var moved []string
	for _, spec := range s.view.Params {
		if value := point[spec.Name]; value != nil && value != whole[spec.Name] {
			moved = append(moved, spec.Name+"="+spec.Format(value))
		}
	}
	if len(moved) > 0 {
		s.service.notifyf("To keep the rules, it has %s.", strings.Join(moved, " "))
	}
	return point, nil
}

func (s *Study) filledFromBest(ctx context.Context, given bayesopt.Point) (bayesopt.Point, error) {
	if len(given) >= len(s.view.Params) {
		return given, nil
	}
	if s.HasContext() {
		return s.filledInContext(ctx, given), nil
	}
	best, _ := s.ledger.Best(ctx) // without one, the library names what is missing
	point := bayesopt.Point{}
	for _, name := range s.paramNames() {
		if value, active := best.Point[name]; active {
			point[name] = value
		}
	}
	maps.Copy(point, given)
	if len(point) == len(given) {
		return point, nil
	}
	if lacking := s.lacking(point); lacking != nil {
		return nil, Usagef("give a value for %s too: the best trial, %d, has none",
			strings.Join(lacking, " and "), best.Number)
	}
	s.service.notifyf("The other parameters are as in the best trial, %d.", best.Number)
	return point, nil
}

// lacking names the parameters that are active in a setting, and have no value.
func (s *Study) lacking(point bayesopt.Point) (names []string) {
	encoding := s.ledger.Snapshot().Encoding
	if _, err := encoding.Accept(point); err == nil { // a value that is itself inactive activates nothing
		return nil
	}
	for _, axis := range encoding.Axes {
		if axis.Lacks(point) {
			names = append(names, axis.Name)
		}
	}
	return names
}

func (s *Study) filledInContext(ctx context.Context, given bayesopt.Point) bayesopt.Point {
	encoding := s.ledger.Snapshot().Encoding
	if _, err := encoding.Accept(given); err == nil {
		return given
	}
	best, _ := s.ledger.BestIn(ctx, encoding.ContextOf(given))
	if len(best) == 0 {
		return given
	}
	maps.Copy(best[0].Point, given)
	s.service.notify("The other parameters are as in the best setting for this context.")
	return best[0].Point
}
