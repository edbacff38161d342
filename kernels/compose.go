package kernels

import (
	"errors"
	"slices"
	"strings"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Sum is the kernel of a sum of independent functions.
func Sum(terms ...Kernel) Kernel {
	return fold("Sum", " + ", terms, func(a, b tile.Evaluator) tile.Evaluator { return &sum{a: a, b: b} })
}

// Product is the kernel of a product of independent functions.
func Product(factors ...Kernel) Kernel {
	return fold("Product", " × ", factors, func(a, b tile.Evaluator) tile.Evaluator { return &product{a: a, b: b} })
}

// fold joins any number of parts, two at a time.
func fold(name, operator string, parts []Kernel, join func(a, b tile.Evaluator) tile.Evaluator) node {
	return node{
		name: name, parts: slices.Clone(parts),
		format: func(parts []Kernel) string {
			words := make([]string, len(parts))
			for i, part := range parts {
				if words[i] = bracketed(part); name == "Product" {
					words[i] = bracketed(part, "Sum")
				}
			}
			return strings.Join(words, operator)
		},
		view: func(data Scale) (Scale, error) {
			if len(parts) == 0 {
				return data, errors.New("at least one kernel is needed")
			}
			return data, nil
		},
		build: func(n node, rest tile.Binding) (whole tile.Evaluator) {
			for i, part := range n.parts {
				var own tile.Binding
				own, rest = rest.Split(len(Values(part.Hypers())))
				if i == 0 {
					whole = part.Evaluator(own)
				} else {
					whole = join(whole, part.Evaluator(own))
				}
			}
			return whole
		},
	}
}

// bracketed writes k, in brackets if it is one of the operations that bind less tightly.
func bracketed(k Kernel, looser ...string) string {
	if n, ok := k.(node); ok && slices.Contains(looser, n.name) {
		return "(" + k.String() + ")"
	}
	return k.String()
}

type sum struct {
	a, b  tile.Evaluator
	value tile.Tile
}

func (s *sum) Fill(x, y tile.Group, rows int) []simd.Row {
	simd.Add(s.value.Rows(rows), s.a.Fill(x, y, rows), s.b.Fill(x, y, rows))
	return s.value.Rows(rows)
}

func (s *sum) Backward(w []simd.Row, byInput tile.Group) {
	s.a.Backward(w, byInput)
	s.b.Backward(w, byInput)
}

type product struct {
	a, b          tile.Evaluator
	first, second []simd.Row
	value, chain  tile.Tile
}

func (p *product) Fill(x, y tile.Group, rows int) []simd.Row {
	p.first, p.second = p.a.Fill(x, y, rows), p.b.Fill(x, y, rows)
	simd.Mul(p.value.Rows(rows), p.first, p.second)
	return p.value.Rows(rows)
}

func (p *product) Backward(w []simd.Row, byInput tile.Group) {
	chain := p.chain.Rows(len(w))
	simd.Mul(chain, w, p.second)
	p.a.Backward(chain, byInput)
	simd.Mul(chain, w, p.first)
	p.b.Backward(chain, byInput)
}
