package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	cacheLineBytes = 64
	// termsPerTurn of the micro-kernel's loop share its counting. With one term a turn, the instructions are
	// nearly too many for a core that decodes four in a cycle to keep two multipliers busy.
	termsPerTurn = 4
)

// A product describes c -= a·b to the micro-kernel.
type product struct {
	// The steps, in bytes, lead through a from one row of the result to the next,
	// and from one term of the sum to the next.
	rowStep, termStep int
	// eachTurn, if not nil, emits further work for each whole turn of the loop.
	eachTurn func()
}

func (g *generator) subtractFromStrip(p product) {
	rows := g.GP64()
	g.MOVQ(operand.U32(strip), rows)
	g.subtractProduct(p, g.atColumn("a"), rows)
}

// subtractFromTile meanwhile prefetches what follows a and b, at a pace that covers as many rows as they have.
func (g *generator) subtractFromTile() {
	size := g.length("b")
	g.IMUL3Q(operand.U32(rowBytes), size, size)
	nextA, nextB := g.base("a"), g.base("b")
	g.ADDQ(size, nextA)
	g.ADDQ(size, nextB)

	passes := rowLanes / g.tileRows * rowLanes / (tileVectors * g.lanes) // of the micro-kernel over the terms
	bytesPerTurn := termsPerTurn * rowBytes / passes
	prefetch := func() {
		for offset := 0; offset < bytesPerTurn; offset += cacheLineBytes {
			g.PREFETCHT0(operand.Mem{Base: nextA, Disp: offset})
			g.PREFETCHT0(operand.Mem{Base: nextB, Disp: offset})
		}
		g.advance(bytesPerTurn, nextA, nextB)
	}
	g.subtractProduct(product{rowStep: floatBytes, termStep: rowBytes, eachTurn: prefetch}, g.base("a"), g.length("c"))
}

// subtractProduct runs the micro-kernel over so many rows of c. It uses a and rows up.
func (g *generator) subtractProduct(p product, a, rows reg.Register) {
	c := g.base("c")
	g.repeat(rows, g.tileRows, func() {
		g.eachColumn(func(first int) { g.microKernel(p, c, g.copyOf(a), first) })
		g.advance(g.tileRows*rowBytes, c)
		g.advance(g.tileRows*p.rowStep, a)
	})
}

// microKernel keeps tileRows lines of c, from the lane first on, in registers while it subtracts all their terms.
func (g *generator) microKernel(p product, c, a reg.Register, first int) {
	b := g.base("b")
	sums := make([][tileVectors]vector, g.tileRows)
	for i := range sums {
		sums[i] = g.loadLine(c, i, first)
	}
	g.unrolled(g.length("b"), termsPerTurn, func(terms int) {
		for k := range terms {
			line := g.loadLine(b, k, first)
			for i := range sums {
				factor := g.broadcast(operand.Mem{Base: a, Disp: i*p.rowStep + k*p.termStep})
				for j, term := range line {
					g.VFNMADD231PD(term, factor, sums[i][j])
				}
			}
		}
		g.advance(terms*p.termStep, a)
		g.advance(terms*rowBytes, b)
		if terms == termsPerTurn && p.eachTurn != nil {
			p.eachTurn()
		}
	})
	for i := range sums {
		g.storeLine(sums[i], c, i, first)
	}
}
