package space

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/internal/xmath"
)

// MaxDescriptors bounds the numbers that describe one choice, in all their rows.
const MaxDescriptors = 5_000_000

// Descriptors hold a row of numbers for each value of a choice, such as a solvent's polarity and boiling point.
// They must not be changed once they are in use.
type Descriptors struct {
	Columns int `json:"columns"`
	// Cells has row after row, as little-endian float64s. Decimals would take ten times as long to store and load.
	Cells []byte `json:"cells"`

	once       sync.Once
	standard   *mat.Dense // nil if no column varies
	components *mat.Dense
}

const cellBytes = 8

// NewDescriptors takes a row for each of a choice's values, in their order. What a row lacks, Validate reports.
func NewDescriptors(rows [][]float64) *Descriptors {
	d := &Descriptors{}
	for _, row := range rows {
		d.Columns = max(d.Columns, len(row))
	}
	d.Cells = make([]byte, 0, len(rows)*d.Columns*cellBytes)
	for _, row := range rows {
		missing := slices.Repeat([]float64{math.NaN()}, d.Columns-len(row))
		for _, v := range slices.Concat(row, missing) {
			d.Cells = binary.LittleEndian.AppendUint64(d.Cells, math.Float64bits(v))
		}
	}
	return d
}

// Descriptors gives each value of a choice a row of numbers, so that the search learns about values which it has not
// tried. Rows for other values are ignored. The choice is then unordered.
func (p Typed[T]) Descriptors(rows map[T][]float64) Typed[T] {
	byValue := make(map[any][]float64, len(rows))
	for value, row := range rows {
		byValue[plain(value)] = row
	}
	inOrder := make([][]float64, len(p.spec.Values))
	for i, value := range p.spec.Values {
		inOrder[i] = byValue[value]
	}
	p.spec.Descriptors = NewDescriptors(inOrder)
	p.spec.Ordered = false
	return p
}

// Row returns the descriptors of the value at an index.
func (d *Descriptors) Row(index int) []float64 {
	row := make([]float64, d.Columns)
	for column := range row {
		row[column] = d.at(index, column)
	}
	return row
}

func (d *Descriptors) at(row, column int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(d.Cells[(row*d.Columns+column)*cellBytes:]))
}

func (s Spec) validateDescriptors() error {
	d := s.Descriptors
	switch {
	case d == nil:
		return nil
	case s.Kind != ChoiceKind:
		return fmt.Errorf("a %s has no descriptors", s.Kind)
	case s.Ordered:
		return errors.New("it cannot be ordered and have descriptors: give its order as one more descriptor")
	case d.Columns < 1:
		return errors.New("none of its values has descriptors")
	case d.Columns > MaxDescriptors/len(s.Values):
		return fmt.Errorf("its descriptors are over the limit of %d numbers", MaxDescriptors)
	case len(d.Cells) != len(s.Values)*d.Columns*cellBytes:
		return fmt.Errorf("its descriptors need a row for each of its %d values", len(s.Values))
	}
	for row, value := range s.Values {
		for column := range d.Columns {
			if !xmath.IsFinite(d.at(row, column)) {
				return fmt.Errorf("descriptor %d of %s is missing, or not finite", column+1, s.Format(value))
			}
		}
	}
	return nil
}

// Standardized has the columns that vary, each with a mean of 0 and a variance of 1, so that their units do not
// matter. It is nil if none varies, or d is nil. It must not be changed.
func (d *Descriptors) Standardized() *mat.Dense {
	if d == nil {
		return nil
	}
	d.once.Do(func() {
		d.standard = d.standardize()
		if d.standard != nil {
			evenly := slices.Repeat([]float64{1}, d.standard.RawMatrix().Cols)
			d.components = principalComponents(d.standard, evenly)
		}
	})
	return d.standard
}

// roundingSpread is the range, as a share of its size, that a constant may get from the rounding of calculations.
const roundingSpread = 1e-12

func (d *Descriptors) standardize() *mat.Dense {
	rows := len(d.Cells) / cellBytes / d.Columns
	kept := make([]float64, 0, rows*d.Columns)
	values := make([]float64, rows)
	for column := range d.Columns {
		for row := range values {
			values[row] = d.at(row, column)
		}
		size := floats.Norm(values, math.Inf(1))
		if floats.Max(values)-floats.Min(values) <= roundingSpread*size {
			continue
		}
		for row := range values {
			values[row] /= size // so that no square overflows
		}
		mean, deviation := stat.PopMeanStdDev(values, nil)
		for _, v := range values {
			kept = append(kept, (v-mean)/deviation)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return mat.DenseCopyOf(mat.NewDense(len(kept)/rows, rows, kept).T())
}

// DescribedLevel gives the row of the descriptors at a coordinate. An inactive parameter has none, and neither has a
// value that is no longer a choice.
func (d Dim) DescribedLevel(u float64) (row int, exists bool) {
	if d.Held || math.IsNaN(u) || u > 1 || d.Descriptors.Standardized() == nil {
		return 0, false
	}
	return d.Level(u), true
}

// Unlikeness is Gap, except that described values are as far apart as their descriptors: by 1, on average.
func (d Dim) Unlikeness(a, b float64) float64 {
	first, hasFirst := d.DescribedLevel(a)
	second, hasSecond := d.DescribedLevel(b)
	if !hasFirst || !hasSecond {
		return d.Gap(a, b)
	}
	z := d.Descriptors.Standardized()
	typical := math.Sqrt(2 * float64(z.RawMatrix().Cols))
	return floats.Distance(z.RawRowView(first), z.RawRowView(second), 2) / typical
}
