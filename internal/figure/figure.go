// Package figure draws the pictures of the examples and benchmarks.
package figure

import (
	"bytes"
	"image/color"
	"os"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// The palette.
var (
	Blue   = color.NRGBA{R: 31, G: 102, B: 190, A: 255}
	Orange = color.NRGBA{R: 214, G: 96, B: 24, A: 255}
	Grey   = color.NRGBA{R: 90, G: 90, B: 90, A: 255}
)

func pairs(x, y []float64) plotter.XYs {
	points := make(plotter.XYs, len(x))
	for i := range x {
		points[i] = plotter.XY{X: x[i], Y: y[i]}
	}
	return points
}

// Line is a curve, dashed if it is grey.
func Line(x, y []float64, c color.NRGBA) *plotter.Line {
	line := &plotter.Line{XYs: pairs(x, y), LineStyle: draw.LineStyle{Color: c, Width: 1.5}}
	if c == Grey {
		line.Width, line.Dashes = 1, []vg.Length{4, 3}
	}
	return line
}

// Dots marks points.
func Dots(x, y []float64, c color.NRGBA) *plotter.Scatter {
	return &plotter.Scatter{XYs: pairs(x, y), GlyphStyle: draw.GlyphStyle{Color: c, Radius: 2.5, Shape: draw.CircleGlyph{}}}
}

// Band shades two standard deviations either side of a mean.
func Band(x, means, stds []float64) *plotter.Polygon {
	above, below, shade := pairs(x, means), pairs(x, means), Blue
	for i, std := range stds {
		above[i].Y, below[i].Y = means[i]+2*std, means[i]-2*std
	}
	slices.Reverse(below)
	shade.A = 50
	return &plotter.Polygon{XYs: []plotter.XYs{append(above, below...)}, Color: shade}
}

// SaveGrid writes panels of the given size, in points, row by row to a PNG file.
func SaveGrid(path string, panels []*plot.Plot, columns int, width, height vg.Length) error {
	rows := slices.Collect(slices.Chunk(panels, columns))
	last := len(rows) - 1
	rows[last] = append(rows[last], make([]*plot.Plot, columns-len(rows[last]))...)
	image := vgimg.New(width*vg.Length(columns), height*vg.Length(len(rows)))
	tiles := draw.Tiles{Rows: len(rows), Cols: columns, PadX: 8, PadY: 8, PadTop: 4, PadBottom: 4, PadLeft: 4, PadRight: 8}
	canvases := plot.Align(rows, tiles, draw.New(image))
	for i, p := range panels {
		p.Draw(canvases[i/columns][i%columns])
	}
	var png bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: image}).WriteTo(&png); err != nil {
		return err
	}
	return os.WriteFile(path, png.Bytes(), 0o644)
}

// Points makes one-dimensional points of numbers.
func Points(x []float64) [][]float64 { return slices.Collect(slices.Chunk(x, 1)) }

// Values applies f to each number.
func Values(f func(float64) float64, x []float64) (y []float64) {
	for _, v := range x {
		y = append(y, f(v))
	}
	return y
}
