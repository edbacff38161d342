package bayesopt_test

import (
	"context"
	"errors"
	"testing"

	b "github.com/tune/tune/bayesopt"
)

// finished runs a campaign, and returns its study.
func finished(t *testing.T, space b.Space, options b.Options, f func(b.Point) b.Metrics) *b.Study {
	t.Helper()
	options.Seed = 1
	s := must(b.Open(t.Context(), space, options))
	err := s.Optimize(t.Context(), func(_ context.Context, run b.Run) b.Result {
		return b.Result{Metrics: f(run.Point)}
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestNoiseCountsForTheMetricThatIsSaidToHaveIt(t *testing.T) {
	size, time := b.Objective{Name: "size"}, b.Objective{Name: "time", Noisy: true}
	for _, objectives := range [][]b.Objective{{size, time}, {time, size}} {
		options := b.Options{Trials: 5, Objectives: objectives, Constraints: []b.Constraint{b.AtMost("cost", 9)}}
		s := finished(t, plane, options, func(p b.Point) b.Metrics {
			return b.Metrics{"size": bowl(p), "time": bowl(p), "cost": bowl(p)}
		})
		predicted := must(s.Predict(t.Context(), s.Trials()[0].Point))[0]
		width := func(name string) float64 { return predicted[name].High - predicted[name].Low }
		if width("time") < 5*width("size") || width("time") < 5*width("cost") {
			t.Errorf("with %v, the estimates at a measured setting are %v", objectives, predicted)
		}
	}
}

func TestAMetricThatNeverVariesIsPredicted(t *testing.T) {
	at := b.Point{"x": 0.2, "y": 0.9}
	options := b.Options{Trials: 15, Constraints: []b.Constraint{b.AtMost("errors", 1)}}
	for _, f := range []func(b.Point) float64{bowl, func(b.Point) float64 { return 7 }} {
		s := finished(t, plane, options, func(p b.Point) b.Metrics { return b.Metrics{"value": f(p), "errors": 0.1} })
		predicted := must(s.Predict(t.Context(), at))[0]
		value := predicted["value"]
		covered := value.Low <= f(at) && f(at) <= value.High
		if predicted["errors"] != (b.Estimate{Value: 0.1, Low: 0.1, High: 0.1}) || !covered {
			t.Errorf("the estimates are %v, and the value is %v", predicted, f(at))
		}
	}
	one := finished(t, plane, b.Options{Trials: 1}, func(b.Point) b.Metrics { return b.Metrics{"value": 7} })
	if _, err := one.Predict(t.Context(), at); !errors.Is(err, b.ErrTooFew) {
		t.Errorf("one result gives %v", err)
	}
}

func TestAMetricThatSeldomVariesIsModelled(t *testing.T) {
	s := must(b.Open(t.Context(), b.Space{x}, b.Options{}))
	odd := b.Point{"x": 0.501}
	for i := range 1000 {
		p, value := b.Point{"x": float64(i) / 1000}, 0.0
		if p["x"] == odd["x"] {
			value = 1
		}
		if err := s.Add(t.Context(), p, value); err != nil {
			t.Fatal(err)
		}
	}
	if e := must(s.Predict(t.Context(), odd))[0]["value"]; e.Value <= 0 || e.Low == e.High {
		t.Errorf("the estimate is %v", e)
	}
}

func TestAPredictionDoesNotDependOnEarlierOnes(t *testing.T) {
	at := b.Point{"x": 0.2, "y": 0.9}
	options := b.Options{Trials: 8, Store: &b.MemoryStore{}}
	s := finished(t, plane, options, func(p b.Point) b.Metrics { return b.Metrics{"value": bowl(p)} })
	last := must(s.Predict(t.Context(), at))[0]["value"]

	var early b.Trial
	changes := []struct {
		name    string
		make    func() error
		teaches bool
	}{
		{"a pending trial", func() (err error) { early, err = s.Ask(t.Context()); return err }, false},
		{"a later result", func() error { return s.Add(t.Context(), b.Point{"x": 0.3, "y": 0.8}, 4) }, true},
		{"an earlier result", func() error { return s.Tell(t.Context(), early.Number, 3) }, true},
		{"an exclusion", func() error { return s.Exclude(t.Context(), 2, true) }, true},
	}
	for _, change := range changes {
		if err := change.make(); err != nil {
			t.Fatal(err)
		}
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		_, _ = s.Predict(cancelled, at) // what that leaves half done must not be kept

		reopened := must(b.Open(t.Context(), nil, b.Options{Store: options.Store}))
		want := must(reopened.Predict(t.Context(), at))[0]["value"]
		got := must(s.Predict(t.Context(), at))[0]["value"]
		if got != want || (got != last) != change.teaches {
			t.Errorf("after %s, the estimate goes from %v to %v, and is %v afresh", change.name, last, got, want)
		}
		last = got
	}
}
