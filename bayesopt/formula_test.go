package bayesopt_test

import (
	"context"
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
)

// priced has one setting at first: threads=3, and spin inactive.
func priced(t *testing.T, options bayesopt.Options, formulas ...bayesopt.Formula) (*bayesopt.Study, error) {
	t.Helper()
	threads := bayesopt.Int("threads", 1, 8).Default(3)
	spin := bayesopt.Float("spin", 0, 1).Spec()
	spin.When = &bayesopt.Rule{Text: "threads > 4"}
	options.Objectives = []bayesopt.Objective{{Name: "total"}}
	options.Formulas = formulas
	return bayesopt.Open(t.Context(), bayesopt.Space{threads, spin}, options)
}

func totalOf(text string) bayesopt.Formula { return bayesopt.Formula{Metric: "total", Text: text} }

func measuring(metrics bayesopt.Metrics) bayesopt.Evaluator {
	return func(context.Context, bayesopt.Run) bayesopt.Result { return bayesopt.Result{Metrics: metrics} }
}

func TestAFormulaComputesItsMetric(t *testing.T) {
	measured := bayesopt.Metrics{"latency": 0.1, "read.iops": 100, "ns/op": 16}
	for text, want := range map[string]float64{
		"latency + 2 * threads":            6.1,
		"latency + 0.2":                    0.3,
		"threads / 2":                      1.5,
		`log10(read.iops) * $env["ns/op"]`: 32,
		"sqrt(double + 3) + log(exp(0))":   3,
		"let l = latency; l * l":           0.01,
		"(spin ?? 5) + max(latency, 1)":    6,
		"latency > 1 ? 1 : 2":              2,
	} {
		double := bayesopt.Formula{Metric: "double", Text: "2 * threads"}
		study, err := priced(t, bayesopt.Options{Trials: 1}, totalOf(text), double)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if err := study.Optimize(t.Context(), measuring(measured)); err != nil {
			t.Fatal(err)
		}
		wanted := bayesopt.Metrics{"total": want, "double": 6}
		maps.Copy(wanted, measured)
		if got := study.Trials()[0]; !maps.Equal(got.Metrics, wanted) {
			t.Errorf("%s gives %v %s", text, got.Metrics, got.Reason)
		}
	}
}

func TestAFormulaThatCannotBeComputedFailsTheTrial(t *testing.T) {
	for text, reason := range map[string]string{
		"latency + spin": "the formula of total fails",
		"latency / 0":    "total is +Inf",
		"latency + size": "there is no value for size",
	} {
		study, err := priced(t, bayesopt.Options{Trials: 1}, totalOf(text))
		if err != nil {
			t.Fatal(err)
		}
		_ = study.Optimize(t.Context(), measuring(bayesopt.Metrics{"latency": 1}))
		if got := study.Trials()[0]; got.State != bayesopt.Failed || !strings.Contains(got.Reason, reason) {
			t.Errorf("%s leaves the trial %s: %s", text, got.State, got.Reason)
		}
	}
}

func TestAWrongFormulaIsRefused(t *testing.T) {
	for _, text := range []string{"", "latency +", "total + 1", "latency > 1", `"fast"`, "cube(latency)", "log()"} {
		if _, err := priced(t, bayesopt.Options{}, totalOf(text)); err == nil {
			t.Errorf("%q is taken", text)
		}
	}
}

func TestAChangedFormulaIsAConflictAndThenAppliesToEarlierTrials(t *testing.T) {
	options := bayesopt.Options{Store: &bayesopt.MemoryStore{}, Trials: 1, Repeats: 2}
	study, err := priced(t, options, totalOf("latency"))
	if err != nil {
		t.Fatal(err)
	}
	err = study.Optimize(t.Context(), func(_ context.Context, run bayesopt.Run) bayesopt.Result {
		return bayesopt.Result{Metrics: bayesopt.Metrics{"latency": float64(1 + 2*run.Repeat)}}
	})
	if err != nil {
		t.Fatal(err)
	}
	_, err = priced(t, options, totalOf("latency ^ 2"))
	if _, isConflict := errors.AsType[*bayesopt.ConflictError](err); !isConflict {
		t.Fatalf("got %v", err)
	}

	options.KeepHistory = true
	study, err = priced(t, options, totalOf("latency ^ 2"))
	if err != nil {
		t.Fatal(err)
	}
	if got := study.Trials()[0]; got.Value() != 5 || got.StdErrs["total"] != 4 {
		t.Errorf("the mean of 1 and 9 is %v, with the standard error %v", got.Value(), got.StdErrs["total"])
	}
	study, err = priced(t, options, totalOf("size"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := study.Best(t.Context()); !errors.Is(err, bayesopt.ErrNoResult) {
		t.Errorf("a trial without a size still counts: %v", err)
	}
}

func TestAFormulaHasTheCurveOfItsInputs(t *testing.T) {
	study, err := priced(t, bayesopt.Options{Trials: 1}, totalOf("a - b"))
	if err != nil {
		t.Fatal(err)
	}
	err = study.Optimize(t.Context(), func(ctx context.Context, _ bayesopt.Run) bayesopt.Result {
		var err error
		for _, epoch := range []float64{10, 20} {
			err = errors.Join(err, bayesopt.ReportAt(ctx, epoch, "a", epoch), bayesopt.ReportAt(ctx, epoch, "b", 1))
		}
		return bayesopt.Result{Metrics: bayesopt.Metrics{"a": 20, "b": 1}, Err: err}
	})
	if err != nil {
		t.Fatal(err)
	}
	curve := study.Trials()[0].Curves["total"]
	if curve.Length() != 2 || curve.Values[0] != 9 || curve.Values[1] != 19 || curve.End() != 20 {
		t.Errorf("got %v", curve)
	}
}

func TestAFormulaOfTheParametersAloneIsPredictedExactly(t *testing.T) {
	options := bayesopt.Options{
		Trials:      4,
		Formulas:    []bayesopt.Formula{{Metric: "price", Text: "2 * net"}, {Metric: "net", Text: "3 * x + y"}},
		Constraints: []bayesopt.Constraint{bayesopt.AtMost("price", 100)},
	}
	s := finished(t, plane, options, func(p bayesopt.Point) bayesopt.Metrics {
		return bayesopt.Metrics{"value": bowl(p)}
	})
	predicted := must(s.Predict(t.Context(), bayesopt.Point{"x": 0.1, "y": 0.9}))[0]
	value := predicted["value"]
	if predicted["price"] != (bayesopt.Estimate{Value: 2.4, Low: 2.4, High: 2.4}) || value.Low == value.High {
		t.Error(predicted)
	}
}
