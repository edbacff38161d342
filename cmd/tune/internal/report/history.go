package report

import (
	"fmt"
	"html/template"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// The charts of what was measured.

func (p *page) scaleOf(o bayesopt.Objective) scale {
	var values []float64
	for _, t := range p.complete {
		if v, measured := t.Metrics[o.Name]; measured {
			values = append(values, v)
		}
	}
	return metricScale(o, values)
}

// countScale is for the whole numbers from 1 on.
func countScale(title string, last int) scale { return paramScale(bayesopt.Int(title, 1, last).Spec()) }

const longestTooltip = 100 // characters

func (p *page) tooltip(t bayesopt.Trial) string {
	return fmt.Sprintf("trial %d: %s", t.Number, text.Clip(p.Outcome(t), longestTooltip))
}

// markTrials draws each trial in the colour of its kind.
func (p *page) markTrials(c chart, trials []bayesopt.Trial, place func(bayesopt.Trial) point) {
	for _, t := range thinned(trials, mostDots) {
		colour := muted
		if p.Feasible(t) {
			colour = accent
		} else if t.State == bayesopt.Failed {
			colour = red
		}
		c.dot(place(t), crowdDot(colour, len(trials)), p.tooltip(t))
	}
}

func (p *page) markBest(c chart, place func(bayesopt.Trial) point) {
	best := p.Analysis.Best.Trial
	c.dot(place(best), bestDot, p.tooltip(best))
}

func (p *page) progress(o bayesopt.Objective) template.HTML {
	x := countScale("trial", len(p.trials))
	y := p.scaleOf(o)
	worstEdge := 1.0
	if o.Maximize {
		worstEdge = 0
	}
	place := func(t bayesopt.Trial) point {
		value, measured := t.Metrics[o.Name]
		if !measured || t.State == bayesopt.Failed {
			return point{X: x.place(t.Number), Y: worstEdge}
		}
		return point{X: x.place(t.Number), Y: y.at(value)}
	}

	c := newChart(x, y)
	finished := filtered(p.trials, func(t bayesopt.Trial) bool { return t.State.Finished() && !t.Excluded })
	p.markTrials(c, finished, place)
	if corners := staircase(mapped(p.improvements(o), place)); corners != nil {
		last := corners[len(corners)-1]
		end := point{X: x.place(len(p.trials)), Y: last.Y}
		c.line(append(thinned(corners, mostDots), last, end), bestSoFarLine)
	}
	if baseline := p.Analysis.Best.Baseline; baseline != nil {
		height := place(*baseline).Y
		c.guide(point{X: 0, Y: height}, point{X: 1, Y: height})
	}
	p.markBest(c, place)
	return c.svg(o.Name+" by trial", usualSize)
}

// improvements returns the feasible trials that beat all before them.
func (p *page) improvements(o bayesopt.Objective) []bayesopt.Trial {
	loss := func(t bayesopt.Trial) float64 { return o.Loss(t.Metrics[o.Name]) }
	var records []bayesopt.Trial
	for _, t := range p.complete {
		isRecord := records == nil || loss(t) < loss(records[len(records)-1])
		if isRecord && p.Feasible(t) {
			records = append(records, t)
		}
	}
	return records
}

// staircase joins points by going across, and then up or down.
func staircase(points []point) []point {
	var corners []point
	for i, next := range points {
		if i > 0 {
			corners = append(corners, point{X: next.X, Y: points[i-1].Y})
		}
		corners = append(corners, next)
	}
	return corners
}

// More would only blur, and make the page larger.
const (
	mostCurves      = 80
	mostCurvePoints = 200
)

func (p *page) curves() template.HTML {
	o := p.Objectives[0]
	shown := filtered(p.trials, func(t bayesopt.Trial) bool { return len(t.Curves[o.Name].Steps) > 1 && !t.Excluded })
	if len(shown) == 0 {
		return ""
	}
	shown = thinned(shown, mostCurves)
	best := p.Analysis.Best.Trial

	var values []float64
	first, last := math.Inf(1), math.Inf(-1)
	for _, t := range slices.Concat(shown, []bayesopt.Trial{best}) {
		curve := t.Curves[o.Name]
		values = append(values, curve.Values...)
		if curve.Length() > 0 {
			first, last = min(first, curve.Position(0)), max(last, curve.End())
		}
	}
	x := rangeScale("step", first, last, false)
	y := metricScale(o, values)
	trace := func(t bayesopt.Trial) []point {
		curve := t.Curves[o.Name]
		points := make([]point, len(curve.Steps))
		for i, value := range curve.Values {
			points[i] = point{X: x.at(curve.Position(i)), Y: y.at(value)}
		}
		return points
	}

	c := newChart(x, y)
	for _, t := range shown {
		look := unfinishedCurve
		if t.State == bayesopt.Complete {
			look = completeCurve
		}
		c.line(thinned(trace(t), mostCurvePoints), look)
	}
	c.line(trace(best), bestCurve)
	return c.svg("learning curves", usualSize)
}

// mostPaired bounds the objectives that get a chart for each pair, as the pairs grow with the square.
const mostPaired = 4

func (p *page) fronts() []template.HTML {
	objectives := firstOf(p.Objectives, mostPaired)
	var charts []template.HTML
	for i, a := range objectives {
		for _, b := range objectives[i+1:] {
			charts = append(charts, p.front(a, b))
		}
	}
	return charts
}

func (p *page) front(a, b bayesopt.Objective) template.HTML {
	x, y := p.scaleOf(a), p.scaleOf(b)
	place := func(t bayesopt.Trial) point { return point{X: x.at(t.Metrics[a.Name]), Y: y.at(t.Metrics[b.Name])} }
	c := newChart(x, y)
	p.markTrials(c, p.complete, place)
	if len(p.Objectives) == 2 { // with more, the front is no line
		c.line(mapped(p.pareto, place), thinBestLine)
	}
	for _, t := range thinned(p.pareto, fewDots) {
		c.dot(place(t), frontDot, p.tooltip(t))
	}
	return c.svg("the Pareto front", usualSize)
}
