package model

import (
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/xslices"
)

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
			inOrder := slices.Sorted(slices.Values(outliers))
			w.Done = xslices.Filter(w.Done, func(i int) bool {
				_, isOutlier := slices.BinarySearch(inOrder, i)
				return !isOutlier
			})
		}
	}
	return w
}

// outliers returns the trials above the first wide gap in an objective's sorted values, or nil.
func (p Problem) outliers(trials []int, objective int) []int {
	halved := func(i int) float64 { return p.Observations[i].Outcomes[objective] / 2 } // so as not to overflow
	having := xslices.Filter(trials, func(i int) bool { return p.Observations[i].Has(objective) })
	sorted := Least(having, len(having), halved)
	usual := max(p.usualMiss(having, objective)/2, usualLead(having, halved))
	scattered := false // the trials below the gap are more than one cluster
	for k := 1; k < len(sorted); k++ {
		below := max(halved(sorted[k-1])-halved(sorted[0]), usual)
		above := halved(sorted[k]) - halved(sorted[0])
		knowsUsual := k >= fewestInliers && scattered && below > 0
		isGap := knowsUsual && above/outlierGap > below

		// A few trials that are far better in one of several objectives may be an end of the front, such as a cost
		// of next to nothing. The many others are no outliers then, unless they all have one penalty.
		areFew := 2*k <= len(sorted)
		isOnePenalty := halved(sorted[k]) == halved(sorted[len(sorted)-1])
		isEnd := p.Objectives > 1 && areFew && !isOnePenalty
		if isGap && !isEnd && !p.contextSeparates(sorted[:k], sorted[k:]) {
			return sorted[k:]
		}
		nearBest := p.Region.Within(p.Observations[sorted[k]].X, p.Observations[sorted[0]].X, clusterRadius)
		scattered = scattered || !nearBest
	}
	return nil
}

// usualLead is half of how far the best trial is ahead of one of the first, random ones. The search may have
// converged, and that does not make outliers of the rest. It is 0 if that trial has the worst value, as a penalty has.
func usualLead(trials []int, halved func(int) float64) float64 {
	if len(trials) < fewestInliers {
		return 0
	}
	initial := halved(goodInitialTrial(trials, halved))
	if !slices.ContainsFunc(trials, func(i int) bool { return halved(i) > initial }) {
		return 0
	}
	return initial - halved(Least(trials, 1, halved)[0])
}

// usualMiss is how far from a match a trial lies that was not aimed at it, or 0 for another objective. Many settings
// may all but hit the value, and that does not make outliers of the rest.
func (p Problem) usualMiss(trials []int, objective int) float64 {
	if len(trials) < fewestInliers || p.Outcomes[objective].Match == nil {
		return 0
	}
	miss := func(i int) float64 { return p.Observations[i].Outcomes[objective] }
	return miss(goodInitialTrial(trials, miss))
}

// goodInitialTrial is one of the first trials that has done well by a loss. There must be two or more.
func goodInitialTrial(trials []int, loss func(int) float64) int {
	const (
		initial = 5 // the first trials
		rank    = 2 // of them, as one may be lucky, and the others outliers themselves
	)
	return Least(trials[:min(len(trials), initial)], rank, loss)[rank-1]
}

// contextSeparates reports whether some context parameter tells two groups of trials apart. That may then be why
// their results differ so much.
func (p Problem) contextSeparates(some, others []int) bool {
	for k, dim := range p.Region.Dims {
		if dim.Context && areApart(dim, p.coordinates(some, k), p.coordinates(others, k)) {
			return true
		}
	}
	return false
}

func (p Problem) coordinates(trials []int, k int) []float64 {
	values := make([]float64, len(trials))
	for j, i := range trials {
		values[j] = p.Observations[i].X[k]
	}
	return values
}

func areApart(dim space.Dim, a, b []float64) bool {
	if dim.Unordered {
		return !slices.ContainsFunc(a, func(v float64) bool { return slices.Contains(b, v) })
	}
	return slices.Max(a) < slices.Min(b) || slices.Max(b) < slices.Min(a)
}

// winsorized gathers an outcome of all the trials. Outliers stay in as just clearly bad, so that the model does
// not call their settings good.
func (p Problem) winsorized(outcome int) Data {
	w := p.All()
	d := p.Data(w.Done, outcome)
	inliers := p.WithoutOutliers(w).Done
	if len(inliers) == len(w.Done) || p.Outcomes[outcome].Role != history.Minimized {
		return d
	}
	usual := p.Data(inliers, outcome).Y
	lowest, highest := slices.Min(usual), slices.Max(usual)
	for i, y := range d.Y {
		d.Y[i] = min(y, highest+(highest-lowest))
		if d.Match != nil {
			d.Y[i] = max(d.Y[i], lowest-(highest-lowest))
		}
	}
	return d
}
