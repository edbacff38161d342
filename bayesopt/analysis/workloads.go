package analysis

import (
	"math"

	"github.com/tune/tune/bayesopt/history"
)

// A WorkloadResult is a trial's first objective on one workload, as it was measured.
type WorkloadResult struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	// Baseline is the value at the defaults. Without one, the further fields are zero too.
	Baseline *float64 `json:"baseline,omitempty"`
	// Gain is how much better the value is than the baseline, and Relative is that as a share of the baseline
	// or, for a match, of its distance. Either is nil if it is not finite.
	Gain     *float64 `json:"gain,omitempty"`
	Relative *float64 `json:"relative,omitempty"`
	// Worse tells that the value is worse than the baseline.
	Worse bool `json:"worse"`
}

// ByWorkload compares a trial with the baseline on each workload. baseline may be nil.
func ByWorkload(d history.Definition, trial history.Trial, baseline *history.Trial) []WorkloadResult {
	objective := d.Objectives[0]
	var atDefaults history.Metrics
	if baseline != nil {
		atDefaults = baseline.Metrics
	}
	var results []WorkloadResult
	for _, workload := range d.Workloads {
		name := history.OnWorkload(objective.Name, workload)
		value, measured := trial.Metrics[name]
		if !measured {
			continue
		}
		result := WorkloadResult{Name: workload, Value: value}
		if before, known := atDefaults[name]; known {
			gain := objective.Loss(before) - objective.Loss(value)
			result.Baseline = &before
			result.Gain = ifFinite(gain)
			result.Relative = ifFinite(gain / math.Abs(objective.Loss(before)))
			result.Worse = gain < 0
		}
		results = append(results, result)
	}
	return results
}

func ifFinite(value float64) *float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return &value
}
