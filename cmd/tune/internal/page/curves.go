package page

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/internal/xslices"
)

const (
	// curveBudget is how many points the curves of one metric may have together: about 2 MB, which a browser
	// draws at once.
	curveBudget = 100_000
	// fewestPoints are a curve's ends and its extremes, which it keeps even past the budget.
	fewestPoints = 4
)

// overviews has the curves of each metric that has any: first those of the goals, and then the others by name.
func (f Findings) overviews() []Curves {
	byMetric := map[string][]RowCurve{}
	for _, t := range f.Trials {
		for _, c := range curvesOf(t) {
			byMetric[c.Metric] = append(byMetric[c.Metric], RowCurve{Row: rowOf(t), Curve: c.Curve})
		}
	}
	all := []Curves{}
	for _, metric := range slices.Concat(f.Metrics(), slices.Sorted(maps.Keys(byMetric))) {
		if curves := byMetric[metric]; curves != nil {
			all = append(all, overview(metric, f.axisOf(metric), curves))
			delete(byMetric, metric)
		}
	}
	return all
}

// axisOf names the steps of a metric's curves.
func (f Findings) axisOf(metric string) string {
	for _, spec := range f.Program.Metrics {
		if spec.Name == metric && spec.Step != "" {
			return spec.Step
		}
	}
	return "step"
}

// curvesOf lists a trial's curves by name. A single value is none.
func curvesOf(t bayesopt.Trial) []MetricCurve {
	curves := []MetricCurve{}
	for _, metric := range slices.Sorted(maps.Keys(t.Curves)) {
		if stored := t.Curves[metric]; len(stored.Values) > 0 && stored.Reported() > 1 {
			curves = append(curves, MetricCurve{Metric: metric, Curve: newCurve(stored)})
		}
	}
	return curves
}

func newCurve(stored history.Curve) Curve {
	c := Curve{Steps: make([]float64, len(stored.Values)), Values: stored.Values}
	for i := range c.Steps {
		c.Steps[i] = stored.Position(i)
	}
	return c
}

func overview(metric, axis string, curves []RowCurve) Curves {
	o := Curves{Metric: metric, Axis: axis, Curves: curves}
	total, longest := 0, 0
	for _, c := range curves {
		total += len(c.Values)
		longest = max(longest, len(c.Values))
	}
	most := max(curveBudget/len(curves), fewestPoints)
	if total <= curveBudget || longest <= most {
		return o
	}
	for i, c := range curves {
		curves[i].Curve = c.thinned(most)
	}
	const note = "The curves have %d points in all, so each is drawn with at most %d: its start, its end, and its " +
		"highs and lows. Open a trial to see its whole curve."
	o.Note = fmt.Sprintf(note, total, most)
	return o
}

// thinned keeps a curve's ends, and the lowest and the highest point of each of some equal stretches between them.
func (c Curve) thinned(most int) Curve {
	if len(c.Values) <= most {
		return c
	}
	last := len(c.Values) - 1
	stretches := (most - 2) / 2
	kept := []int{0, last}
	for i := range stretches {
		from, to := 1+i*(last-1)/stretches, 1+(i+1)*(last-1)/stretches
		stretch := c.Values[from:to]
		lowest, highest := slices.Index(stretch, slices.Min(stretch)), slices.Index(stretch, slices.Max(stretch))
		kept = append(kept, from+lowest, from+highest)
	}
	slices.Sort(kept)
	kept = slices.Compact(kept)
	return Curve{
		Steps:  xslices.Map(kept, func(i int) float64 { return c.Steps[i] }),
		Values: xslices.Map(kept, func(i int) float64 { return c.Values[i] }),
	}
}
