package model

import (
	"errors"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/internal/xslices"
)

// ErrTooFew reports that there is not enough to model.
var ErrTooFew = errors.New("there are too few results to model: at least two are needed")

// Data is what one model is fitted to.
type Data struct {
	Trials     []int
	X          [][]float64 // the model's inputs
	Y, StdErrs []float64
	Noisy      bool // known to be
	// Match, unless it is nil, is the value that is best. Otherwise lower is better.
	Match *float64
	// InContexts tells that the values are an objective's in several contexts, which may multiply them.
	InContexts bool
	// AtLeast, unless it is nil, tells of each value whether it is only a lower bound.
	AtLeast []bool
	// Scatters, unless it is nil, has one for each value, which is then the mean of all the runs of its setting.
	Scatters []Scatter
	// Informants indexes those of the problem that know this outcome.
	Informants []int
}

// Data gathers an outcome of those trials that have it.
func (p Problem) Data(trials []int, outcome int) Data {
	d := Data{Noisy: p.Outcomes[outcome].Noisy, Match: p.Outcomes[outcome].Match}
	d.InContexts = outcome < p.Objectives && p.hasContext()
	for _, i := range trials {
		if o := p.Observations[i]; o.Has(outcome) {
			d.Trials = append(d.Trials, i)
			d.Y = append(d.Y, o.Modelled(outcome, p.Outcomes[outcome]))
			d.StdErrs = append(d.StdErrs, o.StdErrs[outcome])
			d.AtLeast = append(d.AtLeast, o.Partial && p.Outcomes[outcome].IsCost)
		}
	}
	d.X = p.InputsOf(d.Trials)
	for k, informant := range p.Informants {
		if informant.Outcome == outcome {
			d.Informants = append(d.Informants, k)
		}
	}
	return d
}

// Failures is 1 for each failure and 0 for each other trial. A regression finds a sharp edge in that where
// there is one, and takes it for noise where trials fail at random.
func (p Problem) Failures(w Window) Data {
	d := Data{Trials: slices.Concat(w.Done, w.Failed)}
	d.X = p.InputsOf(d.Trials)
	d.Y = append(make([]float64, len(w.Done)), slices.Repeat([]float64{1}, len(w.Failed))...)
	// A program whose results vary may also fail by chance.
	d.Noisy = slices.ContainsFunc(p.Outcomes, func(o history.OutcomeSpec) bool { return o.Noisy })
	return d
}

// Varies reports whether there is anything to model.
func (d Data) Varies() bool { return len(d.Y) > 1 && slices.Min(d.Y) < slices.Max(d.Y) }

const (
	// outlierGap is how many times further from the best an outlier lies than the next better value.
	outlierGap = 1000
	// fewestInliers is how many values it takes to tell what is usual.
	fewestInliers = 3
	// clusterRadius bounds a cluster of trials that has simply converged, far below the rest.
	clusterRadius = 0.2
)

// WithoutOutliers moves the trials whose objective is wildly worse than all the rest to the failures. Such a
// value is a penalty or a diverged run, and no scale holds both it and the differences between the others.
func (p Problem) WithoutOutliers(w Window) Window {
	for objective := range p.Objectives {
		if outliers := p.outliers(w.Done, objective); outliers != nil {
			w.Failed = slices.Concat(w.Failed, outliers)
			w.Done = xslices.Filter(w.Done, func(i int) bool { return !slices.Contains(outliers, i) })
		}
	}
	return w
}

// usualLead is half of how far the best trial is ahead of one that was not aimed. The search may have converged, and
// that does not make outliers of the rest. It is 0 if that trial has the worst value, which may be a penalty.
func usualLead(trials []int, halved func(int) float64) float64 {
	if len(trials) < fewestInliers {
		return 0
	}
	unaimed := halved(goodUnaimed(trials, halved))
	if !slices.ContainsFunc(trials, func(i int) bool { return halved(i) > unaimed }) {
		return 0
	}
	return unaimed - halved(Least(trials, 1, halved)[0])
}

func (p Problem) outliers(trials []int, objective int) []int {
	halved := func(i int) float64 { return p.Observations[i].Outcomes[objective] / 2 } // so as not to overflow
	having := xslices.Filter(trials, func(i int) bool { return p.Observations[i].Has(objective) })
	sorted := Least(having, len(having), halved)
	usual := max(p.usualMiss(having, objective)/2, usualLead(having, halved))
	scattered := false
	for k := 1; k < len(sorted); k++ {
		lower := max(halved(sorted[k-1])-halved(sorted[0]), usual)
		next := halved(sorted[k]) - halved(sorted[0])
		isGap := k >= fewestInliers && scattered && lower > 0 && next/outlierGap > lower
		// A few trials that are far better in one of several objectives may be an end of the front, such as a cost
		// of next to nothing. The many others are no outliers then, unless they all have one penalty.
		isEnd := p.Objectives > 1 && 2*k <= len(sorted) && halved(sorted[k]) < halved(sorted[len(sorted)-1])
		if isGap && !isEnd && !p.contextSeparates(sorted[:k], sorted[k:]) {
			return sorted[k:]
		}
		nearBest := p.Region.Within(p.Observations[sorted[k]].X, p.Observations[sorted[0]].X, clusterRadius)
		scattered = scattered || !nearBest
	}
	return nil
}
