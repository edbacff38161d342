package report

import (
	"cmp"
	"html/template"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/plot/plotter"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/numeral"
)

const (
	// bandCount is about as many shades of one colour as the eye tells apart.
	bandCount = 8
	// The opacity falls from the best band on, and the worst is still seen.
	bestOpacity, opacityStep = 0.85, 0.11
	// rasterSize is the number of cells along each axis, of about three pixels each.
	rasterSize = 120
)

// A band is the values between two contour lines.
type band struct {
	From    string
	Opacity float64
}

// contour draws the model's objective over two parameters, and returns its legend too.
func (p *page) contour() (template.HTML, []band) {
	grid := p.Analysis.Contour
	if grid == nil {
		return "", nil
	}
	s := surface{
		x:         p.gridAxis(grid.Params[0], grid.Values[0]),
		y:         p.gridAxis(grid.Params[1], grid.Values[1]),
		values:    grid.Objective,
		objective: p.Objectives[0],
	}
	edges := s.bandEdges()

	c := newChart(s.x.scale, s.y.scale)
	var legend []band
	for b, rectangles := range s.rasterize(edges) {
		if rectangles == nil {
			continue
		}
		opacity := bestOpacity - opacityStep*float64(b)
		c.area(accent.faded(opacity), rectangles...)
		legend = append(legend, band{From: numeral.Rounded(edges[b], legendDigits), Opacity: opacity})
	}

	place := func(t bayesopt.Trial) point {
		return point{X: s.x.place(t.Point[grid.Params[0]]), Y: s.y.place(t.Point[grid.Params[1]])}
	}
	for _, t := range thinned(p.trials, fewDots) {
		mark := contourDot
		if t.State == bayesopt.Failed {
			mark.paint = red
		}
		c.dot(place(t), mark, p.tooltip(t))
	}
	p.markBest(c, place)
	return c.svg("the objective over "+grid.Params[0]+" and "+grid.Params[1], tallSize), legend
}

// A gridAxis is a parameter's scale, and the places on it where the model was asked.
type gridAxis struct {
	scale
	lines []float64
}

func (p *page) gridAxis(name string, values []any) gridAxis {
	spec, _ := p.Param(name)
	s := paramScale(spec)
	return gridAxis{scale: s, lines: mapped(values, s.place)}
}

// bracket gives the two grid lines about the middle of a cell, and the weight of the second.
func (a gridAxis) bracket(cell int) (first, second int, weight float64) {
	place := (float64(cell) + 0.5) / rasterSize
	second = min(sort.SearchFloat64s(a.lines, place), len(a.lines)-1)
	first = max(second-1, 0)
	if first < second {
		weight = min((place-a.lines[first])/(a.lines[second]-a.lines[first]), 1)
	}
	if a.levels != nil { // there is nothing between two choices
		weight = math.Round(weight)
	}
	return first, second, weight
}

// A surface is an objective on a grid.
type surface struct {
	x, y      gridAxis
	values    [][]float64 // by x, and then by y
	objective bayesopt.Objective
}

// valueAt interpolates bilinearly.
func (s surface) valueAt(column, row int) float64 {
	left, right, across := s.x.bracket(column)
	below, above, up := s.y.bracket(row)
	atLeft := lerp(s.values[left][below], s.values[left][above], up)
	atRight := lerp(s.values[right][below], s.values[right][above], up)
	return lerp(atLeft, atRight, across)
}

// lerp gives an end itself where the other has no weight, as that may be NaN.
func lerp(a, b, weight float64) float64 {
	switch weight {
	case 0:
		return a
	case 1:
		return b
	default:
		return (1-weight)*a + weight*b
	}
}

// bandEdges gives the best value of each band. Band b starts at the quantile (b / bandCount)², so that the
// bands are finer near the best.
func (s surface) bandEdges() []float64 {
	bestFirst := slices.DeleteFunc(slices.Concat(s.values...), math.IsNaN)
	slices.SortFunc(bestFirst, func(a, b float64) int { return cmp.Compare(s.objective.Loss(a), s.objective.Loss(b)) })
	edges := make([]float64, bandCount)
	for b := range edges {
		edges[b] = bestFirst[len(bestFirst)*b*b/(bandCount*bandCount)]
	}
	return edges
}

// noBand is that of a cell which an equality rules out.
const noBand = -1

// rasterize returns the rectangles of each band. Each is a run of cells within a row.
func (s surface) rasterize(edges []float64) [bandCount][]plotter.XYs {
	loss := s.objective.Loss
	bandAt := func(column, row int) int {
		value := s.valueAt(column, row)
		if math.IsNaN(value) {
			return noBand
		}
		return sort.Search(bandCount-1, func(b int) bool { return loss(edges[b+1]) >= loss(value) })
	}
	var rectangles [bandCount][]plotter.XYs
	for row := range rasterSize {
		for start := 0; start < rasterSize; {
			b := bandAt(start, row)
			end := start + 1
			for end < rasterSize && bandAt(end, row) == b {
				end++
			}
			if b != noBand {
				rectangles[b] = append(rectangles[b], cellRun(row, start, end))
			}
			start = end
		}
	}
	return rectangles
}

func cellRun(row, start, end int) plotter.XYs {
	left, right := float64(start)/rasterSize, float64(end)/rasterSize
	bottom, top := float64(row)/rasterSize, float64(row+1)/rasterSize
	return plotter.XYs{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}}
}
