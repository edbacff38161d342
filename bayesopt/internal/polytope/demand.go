package polytope

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Demand is a row, or else that at least Need of its Parts are met. So the zero value is always met.
type Demand struct {
	Row   *Row
	Parts []Demand
	Need  int
}

// IsMet reports whether a point meets the demand.
func (d Demand) IsMet(x []float64) bool {
	if d.Row != nil {
		return d.Row.excess(x) == 0
	}
	met := 0
	for _, part := range d.Parts {
		if part.IsMet(x) {
			met++
		}
	}
	return met >= d.Need
}

// distance is zero if a point meets the demand, and otherwise about how far it is from that.
func (d Demand) distance(x, scale []float64) float64 {
	if d.Row != nil {
		return d.Row.distance(x, scale)
	}
	if d.Need > len(d.Parts) {
		return math.Inf(1)
	}
	distances := make([]float64, len(d.Parts))
	for i, part := range d.Parts {
		distances[i] = part.distance(x, scale)
	}
	slices.Sort(distances)
	return floats.Sum(distances[:max(d.Need, 0)])
}

// addAll adds the rows that some demands leave no choice about, and appends the choices to open.
func (p *Polytope) addAll(demands []Demand, open *[]Demand) bool {
	for _, d := range demands {
		if 0 < d.Need && d.Need < len(d.Parts) {
			d = p.undecided(d)
		}
		possible := true
		switch {
		case d.Row != nil:
			possible = p.add(d.Row)
		case d.Need >= len(d.Parts):
			possible = d.Need == len(d.Parts) && p.addAll(d.Parts, open)
		case d.Need > 0:
			*open = append(*open, d)
		}
		if !possible {
			return false
		}
	}
	return true
}

// undecided takes those parts out of a choice that the bounds already meet, or rule out.
func (p *Polytope) undecided(d Demand) Demand {
	rest := Demand{Need: d.Need}
	for _, part := range d.Parts {
		if r := part.Row; r != nil && r.isBound() {
			low, high := p.Low[r.Terms[0].Var], p.High[r.Terms[0].Var]
			if r.Low <= low && high <= r.High {
				rest.Need--
				continue
			}
			if !r.meets(low, high) {
				continue
			}
		}
		rest.Parts = append(rest.Parts, part)
	}
	if rest.Need <= 0 {
		return Demand{}
	}
	return rest
}
