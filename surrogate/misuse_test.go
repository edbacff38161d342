package surrogate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/surrogate"
)

func panicOf(call func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	call()
	return ""
}

func TestACallersMistakeIsNamed(t *testing.T) {
	x, y := wave(4, 2)
	gp := must(surrogate.New(x, y, surrogate.Options{}))
	outputs := must(surrogate.NewOutputs(x, x, surrogate.Options{}))
	classifier := must(surrogate.NewClassifier(x, []int{0, 1, 0, 1}, surrogate.Options{}))
	means, stds := make([]float64, 4), make([]float64, 4)
	wide, narrow := xslices.Matrix(4, 2), xslices.Matrix(4, 1)

	for want, calls := range map[string][]func(){
		"has room for 1 values, and needs 2": {
			func() { gp.GradientsTo(means, stds, narrow, wide, x) },
			func() { gp.GradientsTo(means, stds, wide, narrow, x) },
			func() { gp.MeanGradientsTo(means, narrow, x) },
			func() { outputs.PredictTo(narrow, nil, x) },
			func() { outputs.PredictTo(wide, narrow, x) },
			func() { classifier.ProbabilitiesTo(narrow, x) },
		},
		"the model has 2, counted from 0": {
			func() { outputs.Output(2) },
			func() { outputs.Output(-1) },
		},
		"the model is empty": {
			func() { new(surrogate.GP).Predict(x[0]) },
			func() { new(surrogate.GP).PredictTo(means, stds, x) },
			func() { new(surrogate.GP).Covariance(x) },
			func() { new(surrogate.GP).LeaveOneOut() },
			func() { new(surrogate.GP).LikelihoodGradient() },
			func() { new(surrogate.GP).Kernel() },
			func() { new(surrogate.Outputs).Predict(x[0]) },
			func() { new(surrogate.Classifier).Predict(x[0]) },
		},
		"RegisterMean takes what MeanFunc returns": {
			func() { surrogate.RegisterMean(surrogate.LinearMean()) },
		},
	} {
		for i, call := range calls {
			if got := panicOf(call); !strings.Contains(got, want) {
				t.Errorf("call %d panics with %q, want %q", i, got, want)
			}
		}
	}
}

func TestANegativeCountIsAnError(t *testing.T) {
	x, y := wave(4, 2)
	_, sampleErr := surrogate.SamplePrior(nil, x, -1, nil)
	_, fitErr := surrogate.Fit(t.Context(), x, y, surrogate.Options{Optimizer: surrogate.LBFGS{Evaluations: -1}})
	for _, err := range []error{sampleErr, fitErr} {
		if err == nil || !strings.Contains(err.Error(), "is -1: it must not be negative") {
			t.Errorf("got %v", err)
		}
	}
}

func TestSpareRoomInARowChangesNoProbability(t *testing.T) {
	x, _ := wave(6, 2)
	classifier := must(surrogate.NewClassifier(x, []int{0, 1, 2, 0, 1, 2}, surrogate.Options{}))
	row := []float64{0, 0, 0, 9}
	classifier.ProbabilitiesTo([][]float64{row}, x[:1])
	allNear(t, "the row", row, append(classifier.Probabilities(x[0]), 9), 0)
}
