package bayesopt

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/bayesopt/internal/model"
)

// average gives the mean of each metric, and its standard error where there are several values.
func average(repeats []Metrics) (means, stdErrs Metrics) {
	samples := map[string][]float64{}
	for _, metrics := range repeats {
		for name, value := range metrics {
			samples[name] = append(samples[name], value)
		}
	}
	means, stdErrs = Metrics{}, Metrics{}
	for name, sample := range samples {
		mean, deviation := model.MeanAndDeviation(sample)
		if slices.Min(sample) == slices.Max(sample) { // a sum would round, and turn a tie into a gain
			mean, deviation = sample[0], 0
		}
		means[name] = mean
		if len(sample) > 1 {
			stdErrs[name] = stat.StdErr(deviation, float64(len(sample)))
		}
	}
	return means, stdErrs
}

// averageRepeats is the result of a trial's repeats. With workloads, an objective has the mean of its rounds' values,
// whose scatter gives the standard error, and a constrained metric has the worst of its means.
func (s *schema) averageRepeats(repeats []Metrics) (means, stdErrs Metrics) {
	means, stdErrs = average(repeats)
	ofMeans, _ := s.Combine(means) // only an objective can have none
	errsOfMeans := s.CombineStdErrs(ofMeans, stdErrs)
	for _, name := range s.Metrics() {
		if _, has := errsOfMeans[name]; has && s.TakesWorst(name) {
			means[name], stdErrs[name] = ofMeans[name], errsOfMeans[name]
		}
	}
	return means, stdErrs
}
