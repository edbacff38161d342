package analysis

import (
	"fmt"
	"slices"

	"github.com/tune/tune/bayesopt/history"
)

// A trace is the course of the first objective over the trials that could be recommended.
type trace struct {
	values []float64             // to minimize
	loss   func(float64) float64 // turns the metric into such a value
	// searched counts the last of them that the search chose. Only their lack of gain says anything of its future.
	searched int
}

// earlyResults is the number of results whose median stands for where a campaign began.
const earlyResults = 10

func traceOf(study *history.Snapshot) trace {
	t := trace{loss: study.Definition.Objectives[firstObjective].Loss}
	for i, observation := range study.Observations {
		if !observation.Eligible() {
			continue
		}
		t.values = append(t.values, observation.Outcomes[firstObjective])
		t.searched++
		if study.Trials[i].Origin == history.FromAdd {
			t.searched = 0
		}
	}
	return t
}

func (t trace) flat() []Advice {
	if len(t.values) < leastToAnalyze || slices.Min(t.values) != slices.Max(t.values) {
		return nil
	}
	text := fmt.Sprintf("All %d results are the same. If a program gave them, "+
		"check that the parameters reach it, and that the right line is read.", len(t.values))
	return []Advice{{Kind: Flat, Text: text}}
}

// stalled tells if the gain is lost in the noise, or else if it has ceased.
func (t trace) stalled(a Analysis) []Advice {
	if len(t.values) < 2*earlyResults {
		return nil
	}
	if advice := t.noiseExceedsGain(a); advice != nil {
		return advice
	}
	return t.converged(a.Noise)
}

func (t trace) start() float64 { return history.Median(t.values[:earlyResults]) }

func (t trace) noiseExceedsGain(a Analysis) []Advice {
	if a.Best.Estimate == nil || a.Best.Verdict.ShowsGain() {
		return nil
	}
	start := t.start()
	if a.Best.Baseline != nil {
		start = t.loss(a.Best.Baseline.Value())
	}
	if gain := start - t.loss(a.Best.Estimate.Value); a.Noise > gain {
		text := fmt.Sprintf("The noise of one measurement (about %.3g) exceeds the gain found so far, so a "+
			"trial that measures better may just be lucky. Repeats or a longer run would show smaller gains.", a.Noise)
		return []Advice{{Kind: NoiseExceeds, Text: text}}
	}
	return nil
}

// converged looks at the last third of the results.
func (t trace) converged(noise float64) []Advice {
	const (
		leastRecent     = 15    // a search that is going well may still gain nothing in fewer
		negligibleShare = 0.005 // of the whole gain
	)
	recent := max(leastRecent, len(t.values)/3)
	best := slices.Min(t.values)
	recentGain := slices.Min(t.values[:len(t.values)-recent]) - best
	negligible := max(negligibleShare*(t.start()-best), noise/2)
	if t.searched >= recent && recentGain <= negligible {
		text := fmt.Sprintf("The last %d results brought next to no gain, "+
			"so further trials in this space look unlikely to help.", recent)
		return []Advice{{Kind: Converged, Text: text}}
	}
	return nil
}
