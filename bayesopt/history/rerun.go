package history

import (
	"slices"
	"time"
)

// A Rerun is a further run of a trial's setting, with another seed, made to see whether the results are noisy.
// It is no trial, and teaches the model nothing.
type Rerun struct {
	Time time.Time `json:"time"`
	// Setup is the definition's at that time. Under another, the rerun is void.
	Setup   string  `json:"setup,omitempty"`
	Metrics Metrics `json:"metrics,omitempty"`
	// Failure says why there are no metrics.
	Failure string `json:"failure,omitempty"`
}

// Failed reports whether the run gave no metrics.
func (r Rerun) Failed() bool { return r.Failure != "" }

// HasFailedRerun reports whether a trial is complete, and one of its reruns under today's set-up has failed.
func (d Definition) HasFailedRerun(t Trial) bool {
	return t.State == Complete && slices.ContainsFunc(d.RerunsOf(&t), Rerun.Failed)
}

// RerunsOf lists a trial's reruns under today's set-up.
func (d Definition) RerunsOf(t *Trial) []Rerun {
	var reruns []Rerun
	for _, rerun := range t.Reruns {
		if rerun.Setup == d.Setup {
			reruns = append(reruns, rerun)
		}
	}
	return reruns
}

// ConfirmationsOf lists a trial's confirmations that are of today's defaults, objective and set-up.
func (s *Snapshot) ConfirmationsOf(t *Trial) []Confirmation {
	if len(t.Confirmations) == 0 {
		return nil
	}
	return t.ConfirmationsOf(s.Definition.Subject(t.Point, s.Encoding.Baseline()))
}
