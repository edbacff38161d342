package main

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"

	"github.com/tune/tune/bench/internal/fatal"
	"github.com/tune/tune/bench/trials/score"
	"github.com/tune/tune/internal/figure"
)

// The layout fits 15 problems on a page of the manual.
const (
	mostColumns = 5
	panelWidth  = 210
	panelHeight = 170
	ourEmphasis = 2.5 // how many times wider our line is than a peer's
)

// plot draws the geometric mean of the best regret so far, with a panel for each problem.
func (c comparison) plot(path string) error {
	var panels []*plot.Plot
	for i, name := range c.names {
		withLegend := i == 0
		panels = append(panels, c.panel(name, withLegend))
	}
	return figure.SaveGrid(path, panels, min(mostColumns, len(panels)), panelWidth, panelHeight)
}

func (c comparison) panel(problem string, withLegend bool) *plot.Plot {
	panel := plot.New()
	panel.Title.Text = problem
	panel.Legend.Left = true
	panel.Y.Scale = plot.LogScale{}
	panel.Y.Tick.Marker = plot.LogTicks{Prec: -1}

	optimizers := append([]string{ourName}, c.records.peersOn(problem)...)
	for i, optimizer := range optimizers {
		line := lineOf(c.progressOf(optimizer, problem))
		line.Color = plotutil.DarkColors[i]
		if optimizer == ourName {
			line.Width *= ourEmphasis
		}
		panel.Add(line)
		if withLegend {
			panel.Legend.Add(optimizer, line)
		}
	}
	return panel
}

func lineOf(curve score.Curve) *plotter.Line {
	points := make(plotter.XYs, len(curve))
	for i, level := range curve {
		points[i] = plotter.XY{X: float64(i + 1), Y: math.Exp(level)}
	}
	return fatal.Must(plotter.NewLine(points))
}
