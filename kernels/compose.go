package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Sum is the kernel of a sum of independent functions.
func Sum(terms ...Kernel) Kernel { return &node{kind: KindSum, parts: roots(terms...)} }

// Product is the kernel of a product of independent functions.
func Product(factors ...Kernel) Kernel { return &node{kind: KindProduct, parts: roots(factors...)} }

// joinParts gives each part its share of the binding, and joins them from the left (GPML, section 4.2.4).
func joinParts(parts []*node, b tile.Binding, join func(a, b tile.Evaluator) tile.Evaluator) tile.Evaluator {
	var joined tile.Evaluator
	for i, part := range parts {
		own, rest := b.Split(part.valueCount())
		if i == 0 {
			joined = part.Evaluator(own)
		} else {
			joined = join(joined, part.Evaluator(own))
		}
		b = rest
	}
	return joined
}

type sum struct {
	a, b  tile.Evaluator
	value tile.Tile
}

func newSum(a, b tile.Evaluator) tile.Evaluator { return &sum{a: a, b: b} }

func (s *sum) Fill(x, y tile.Group, rows int) []simd.Row {
	value := s.value.Rows(rows)
	simd.Add(value, s.a.Fill(x, y, rows), s.b.Fill(x, y, rows))
	return value
}

func (s *sum) Backward(w []simd.Row, byInput tile.Group) {
	s.a.Backward(w, byInput)
	s.b.Backward(w, byInput)
}

type product struct {
	a, b           tile.Evaluator
	aValue, bValue []simd.Row // of the last Fill
	value          tile.Tile
	byFactor       tile.Tile
}

func newProduct(a, b tile.Evaluator) tile.Evaluator { return &product{a: a, b: b} }

func (p *product) Fill(x, y tile.Group, rows int) []simd.Row {
	p.aValue = p.a.Fill(x, y, rows)
	p.bValue = p.b.Fill(x, y, rows)
	value := p.value.Rows(rows)
	simd.Mul(value, p.aValue, p.bValue)
	return value
}

// Backward is the product rule: each factor's weights are w times the other factor.
func (p *product) Backward(w []simd.Row, byInput tile.Group) {
	byFactor := p.byFactor.Rows(len(w))
	simd.Mul(byFactor, w, p.bValue)
	p.a.Backward(byFactor, byInput)
	simd.Mul(byFactor, w, p.aValue)
	p.b.Backward(byFactor, byInput)
}
