package main

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"

	"github.com/tune/tune/bench/trials/problems"
	"github.com/tune/tune/internal/figure"
)

// plotProgress draws the geometric mean of the best regret so far, with a panel for each problem.
func plotProgress(path string, all runs, suite problems.Suite, names []string) error {
	var panels []*plot.Plot
	for i, name := range names {
		p := plot.New()
		p.Title.Text, p.Legend.Left = name, true
		p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
		for j, optimizer := range append([]string{"tune"}, all.peersOn(name)...) {
			var points plotter.XYs
			for t, level := range all.progressOn(suite, name, all[optimizer][name]) {
				points = append(points, plotter.XY{X: float64(t + 1), Y: math.Exp(level)})
			}
			line := must(plotter.NewLine(points))
			if line.Color = plotutil.DarkColors[j]; j == 0 {
				line.Width *= 2.5
			}
			if p.Add(line); i == 0 {
				p.Legend.Add(optimizer, line)
			}
		}
		panels = append(panels, p)
	}
	return figure.SaveGrid(path, panels, min(5, len(panels)), 210, 170)
}
