package bayesopt_test

import (
	"reflect"
	"testing"

	"github.com/tune/tune/bayesopt"
)

func TestAnImportedStoppedTrialDoesNotMoveTheModel(t *testing.T) {
	entry := func(x, y float64, err error) bayesopt.Entry {
		result := bayesopt.Result{Point: bayesopt.Point{"x": x}, Metrics: bayesopt.Metrics{"y": y}, Err: err}
		return bayesopt.Entry{Result: result}
	}
	predict := func(entries ...bayesopt.Entry) any {
		t.Helper()
		options := bayesopt.Options{Seed: 1, Objectives: []bayesopt.Objective{{Name: "y"}}}
		study, err := bayesopt.Open(t.Context(), bayesopt.Space{bayesopt.Float("x", 0, 9)}, options)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := study.Import(t.Context(), entries); err != nil {
			t.Fatal(err)
		}
		predicted, err := study.Predict(t.Context(), bayesopt.Point{"x": 4.5})
		if err != nil {
			t.Fatal(err)
		}
		return predicted
	}
	for _, slope := range []float64{0, 2} {
		var entries []bayesopt.Entry
		for x := range 9 {
			entries = append(entries, entry(float64(x), 1+slope*float64(x), nil))
		}
		want := predict(entries...)
		got := predict(append(entries, entry(4.5, -50, bayesopt.ErrStopped))...)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("with a stopped trial the prediction is %v, and without it %v", got, want)
		}
	}
}
