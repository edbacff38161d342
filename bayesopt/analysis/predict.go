package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/internal/model"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/xmath"
	"github.com/tune/tune/kernels"
)

// ErrTooFew reports that there are too few results to model.
var ErrTooFew = model.ErrTooFew

// Predict estimates each objective and each constrained metric at the given settings. A metric that has always had
// the same value is estimated at that value everywhere, and a formula of the parameters alone is computed.
func Predict(
	ctx context.Context, study *history.Snapshot, kernel kernels.Kernel, points ...space.Point,
) ([]map[string]Estimate, error) {
	derivations, _ := study.Definition.Derivations() // a study's formulas are valid
	settings := make([][]float64, len(points))
	predictions := make([]map[string]Estimate, len(points))
	for i, given := range points {
		point, err := study.Encoding.Accept(given)
		if err != nil {
			return nil, err
		}
		settings[i] = study.Encoding.Encode(point)
		predictions[i] = computed(study.Definition, derivations, point)
	}
	for _, metric := range study.Definition.Metrics() {
		estimates, err := predictMetric(ctx, study, kernel, metric, settings)
		if err != nil {
			return nil, err
		}
		for i, estimate := range estimates {
			if _, isKnown := predictions[i][metric]; !isKnown {
				predictions[i][metric] = estimate
			}
		}
	}
	return predictions, nil
}

// computed gives the objectives and the constrained metrics that follow from a setting without any measurement.
func computed(d history.Definition, derivations []history.Derivation, p space.Point) map[string]Estimate {
	values := history.Metrics{}
	history.Derive(derivations, p, values)
	known := map[string]Estimate{}
	for _, metric := range d.Metrics() {
		isSum := len(d.Workloads) > 0 && metric == d.Cost // and so not the value of one run
		if value, has := values[metric]; has && xmath.IsFinite(value) && !isSum {
			known[metric] = Estimate{Value: value, Low: value, High: value}
		}
	}
	return known
}

func predictMetric(
	ctx context.Context, study *history.Snapshot, kernel kernels.Kernel, metric string, settings [][]float64,
) ([]Estimate, error) {
	fitted, err := newAnalyzer(ctx, study, kernel, outcomeOf(study, metric)).fitted()
	if errors.Is(err, ErrTooFew) {
		if estimate, ok := constantEstimate(study, metric); ok {
			return slices.Repeat([]Estimate{estimate}, len(settings)), nil
		}
		if len(study.Definition.Sources) > 0 {
			return nil, fmt.Errorf("%w, as an earlier study tells which settings are better, but not their values", err)
		}
	}
	if err != nil {
		return nil, err
	}
	return fitted.metricAt(settings), nil
}

// constantEstimate is for a metric that does not vary between trials, and reports whether at least two show that.
// Only their standard errors give the interval a width.
func constantEstimate(study *history.Snapshot, metric string) (Estimate, bool) {
	var value, stdErrOfSum, count float64
	for _, t := range study.Trials {
		measurement, measured := t.Metrics[metric]
		if measured && t.Teaches() && !t.Excluded {
			value = measurement
			stdErrOfSum = math.Hypot(stdErrOfSum, t.StdErrs[metric])
			count++
		}
	}
	margin := model.Tail * stdErrOfSum / count
	return Estimate{Value: value, Low: value - margin, High: value + margin}, count >= 2
}
