package surrogate

import (
	"math"
	"testing"
)

func TestALonePredictionAgreesForAClassifiersLatentFunction(t *testing.T) {
	x := make([][]float64, 50)
	labels := make([]int, len(x))
	for i := range x {
		x[i] = []float64{float64(i)}
		labels[i] = i / 10 % 2
	}
	classifier, err := NewClassifier(x, labels, Options{})
	if err != nil {
		t.Fatal(err)
	}
	latent := classifier.models[0]
	query := []float64{31.5}
	mean, variance := latent.atPoint(query)
	latent.eachGroup([][]float64{query}, 1, func(w *worker, _, _ int) {
		wantMean, wantStd := latent.means(w)[0], latent.deviations(w)[0]
		if !(math.Hypot(mean-wantMean, variance-wantStd*wantStd) < 1e-12) {
			t.Errorf("the prediction is %v ± %v, want %v ± %v", mean, math.Sqrt(variance), wantMean, wantStd)
		}
	})
}
