package history

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tune/tune/bayesopt/space"
)

// A Confirmation compares fresh runs of a recommendation and of the baseline, on the first objective. Its verdict
// takes in the trial's earlier ones of the same subject. It grows stricter with each confirmation in the study, so
// that neither asking again nor trying other trials brings luck.
type Confirmation struct {
	Time time.Time `json:"time"`
	// Subject is a digest of what was compared: the two settings, the objective and the set-up.
	Subject string `json:"subject"`
	// Runs counts those of each setting that the verdict rests on.
	Runs int `json:"runs"`
	// Gain is how much better the recommendation is, in the objective's units: the median of the differences
	// between its runs and the baseline's. Low and High bound it with 95% confidence.
	Gain float64 `json:"gain"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Significant tells that the whole interval is above zero, and that the runs kept the constraints.
	Significant bool `json:"significant"`
	// Recommended and Baseline are the values of this confirmation's own runs.
	Recommended []float64 `json:"recommended"`
	Baseline    []float64 `json:"baseline"`
	// Match is that of the objective. The gain is then in the runs' distances from it.
	Match *float64 `json:"match,omitempty"`
	// Metrics and BaselineMetrics are the means of all that those runs measured.
	Metrics         Metrics `json:"metrics,omitempty"`
	BaselineMetrics Metrics `json:"baseline_metrics,omitempty"`
	// Failure or BaselineFailure says why a run of that setting failed. That ended the confirmation without a verdict.
	Failure         string `json:"failure,omitempty"`
	BaselineFailure string `json:"baseline_failure,omitempty"`
	// ChosenFrom is how many trials the study had, if this was then the most promising of them. Otherwise it is 0.
	ChosenFrom int `json:"chosen_from,omitzero"`
}

// Failed reports whether a run of either setting failed.
func (c Confirmation) Failed() bool { return c.Failure != "" || c.BaselineFailure != "" }

// Relative gives a difference, such as the gain, as a share of the baseline's median or, for a match, of its
// median distance.
func (c Confirmation) Relative(difference float64) float64 {
	if len(c.Baseline) == 0 {
		return math.NaN()
	}
	losses := make([]float64, len(c.Baseline))
	for i, value := range c.Baseline {
		losses[i] = Objective{Match: c.Match}.Loss(value)
	}
	return difference / math.Abs(Median(losses))
}

// Subject is a digest of what a confirmation of a setting compares.
func (d Definition) Subject(setting, baseline space.Point) string {
	var setup any = d.Setup
	if d.Setup == "" {
		setup = d.Program
	}
	compared := []any{setting, baseline, d.Objectives[0].String(), setup}
	encoded, _ := json.Marshal(compared) // they have been stored, so they encode
	return fmt.Sprintf("%.8x", sha256.Sum256(encoded))
}

// ConfirmationsOf lists those of a subject.
func (t Trial) ConfirmationsOf(subject string) []Confirmation {
	return slices.DeleteFunc(slices.Clone(t.Confirmations), func(c Confirmation) bool { return c.Subject != subject })
}

// Median is the middle value, or the mean of the two in the middle. There must be at least one.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	lower := sorted[(len(sorted)-1)/2]
	upper := sorted[len(sorted)/2]
	return lower/2 + upper/2 // their sum might overflow
}
