package analysis

import "github.com/tune/tune/bayesopt/history"

// Describe presents a measured trial that was chosen in another way than by Best. It fits no model.
func Describe(study *history.Snapshot, number int) Recommendation {
	c := newContest(study, NoiseOf(study))
	r := c.describe(number - 1)
	r.Verdict = c.comparison(r)
	return r
}
