package report

import (
	"cmp"
	"html/template"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// What fits into a chart of parallel coordinates.
const (
	mostParallelParams = 9
	mostParallelTrials = 250
	titleLetters       = 140 // for all the axes together
	tickLetters        = 12
)

// parallel draws each trial as a line through the most important parameters, and the objectives.
func (p *page) parallel() template.HTML {
	params := firstOf(p.byImportance(), mostParallelParams)
	axes := parallelAxes(slices.Concat(mapped(params, paramScale), mapped(p.Objectives, p.scaleOf)))
	c := newChart(scale{}, scale{})
	c.HideY()

	// The better a trial, the later it is drawn, and so the more it shows.
	loss := func(t bayesopt.Trial) float64 { return p.Objectives[0].Loss(t.Value()) }
	worstFirst := slices.Clone(p.complete)
	slices.SortFunc(worstFirst, func(a, b bayesopt.Trial) int { return cmp.Compare(loss(b), loss(a)) })
	others := thinned(worstFirst, mostParallelTrials)
	bestQuarter := (len(others) + 1) * 3 / 4
	for rank, t := range others {
		look := otherTrialLine
		if rank >= bestQuarter {
			look = goodTrialLine
		}
		c.line(axes.trace(t), look)
	}
	c.line(axes.trace(p.Analysis.Best.Trial), bestTrialLine)

	axes.draw(c)
	return c.svg("parallel coordinates", wideSize)
}

// byImportance lists the parameters, the most important first, and last those that were not judged.
func (p *page) byImportance() []bayesopt.Spec {
	ranks := map[string]int{}
	for rank, importance := range p.Analysis.Importances {
		ranks[importance.Param] = rank
	}
	rankOf := func(spec bayesopt.Spec) int {
		if rank, judged := ranks[spec.Name]; judged {
			return rank
		}
		return math.MaxInt
	}
	params := slices.Clone(p.Params)
	slices.SortStableFunc(params, func(a, b bayesopt.Spec) int { return cmp.Compare(rankOf(a), rankOf(b)) })
	return params
}

type parallelAxes []scale

// x is where an axis stands. There is more room on the right, for the last one's labels.
func (axes parallelAxes) x(i int) float64 {
	const leftRoom, extraRoom = 0.35, 0.1 // of the distance between two axes
	return (leftRoom + float64(i)) / (float64(len(axes)) + extraRoom)
}

// trace passes by the axes of inactive parameters.
func (axes parallelAxes) trace(t bayesopt.Trial) []point {
	var points []point
	for i, axis := range axes {
		y := axis.place(t.Point[axis.title])
		if value, measured := t.Metrics[axis.title]; measured {
			y = axis.at(value)
		}
		if !math.IsNaN(y) {
			points = append(points, point{X: axes.x(i), Y: y})
		}
	}
	return points
}

func (axes parallelAxes) draw(c chart) {
	var titles plot.ConstantTicks
	for i, axis := range axes {
		x := axes.x(i)
		titles = append(titles, plot.Tick{Value: x, Label: text.Clip(axis.title, titleLetters/len(axes))})
		c.line(vertical(x), plainLine)
		for _, tick := range axis.Ticks(0, 1) {
			c.label(point{X: x, Y: tick.Value}, text.Clip(tick.Label, tickLetters))
		}
	}
	c.X.Tick.Marker = titles
}
