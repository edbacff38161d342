package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (g *generator) matrixRoutines() {
	const stripProduct = "c, a []Row, column int, b []Row"
	g.routine("SubMul", stripProduct, func() { g.subtractFromStrip(product{rowStep: rowBytes, termStep: floatBytes}) })
	g.routine("SubMulT", stripProduct, func() { g.subtractFromStrip(product{rowStep: floatBytes, termStep: rowBytes}) })
	g.routine("SubMulTile", "c, a, b []Row", g.subtractFromTile)

	const triangle = "x, u []Row, column int"
	g.routine("Solve", triangle, func() { g.substitute(false) })
	g.routine("SolveT", triangle, func() { g.substitute(true) })
	g.routine("SolveRowT", "x *Row, solved, u []Row", g.substituteRow)

	g.routine("Combine", "dst *Row, weights []float64, b []Row", g.combine)
	g.routine("SubRowDots", "dst []float64, a []Row, x *Row", g.subtractRowDots)
	g.routine("ColumnDots", "dst *Row, a, b []Row", g.columnDots)
}

// atColumn returns the address of the parameter "column" in a slice's first row.
func (g *generator) atColumn(slice string) reg.Register {
	p := g.base(slice)
	g.LEAQ(operand.Mem{Base: p, Index: g.word("column"), Scale: floatBytes}, p)
	return p
}

// substitute solves with a triangle of one strip, forward if it is transposed and else backward.
func (g *generator) substitute(transposed bool) {
	x := g.base("x")
	u := g.atColumn("u")
	reciprocals := g.diagonalReciprocals(u)
	order := make([]int, strip) // in which the rows are solved
	for i := range order {
		order[i] = i
	}
	if !transposed {
		slices.Reverse(order)
	}
	for lane := 0; lane < rowLanes; lane += g.lanes {
		var rows [strip]vector
		for i := range rows {
			rows[i] = g.load(at(x, i, lane))
		}
		for k, p := range order {
			g.VMULPD(g.broadcast(reciprocals.Offset(floatBytes*p)), rows[p], rows[p])
			g.VMOVUPD(rows[p], at(x, p, lane))
			for _, i := range order[k+1:] {
				entry := g.broadcast(at(u, min(i, p), max(i, p))) // of the upper triangle
				g.VFNMADD231PD(entry, rows[p], rows[i])
			}
		}
	}
}

// diagonalReciprocals stores 1/u[i][i] on the stack, for the rows of a strip.
func (g *generator) diagonalReciprocals(u reg.Register) operand.Mem {
	reciprocals := g.AllocLocal(floatBytes * strip)
	for i := range strip {
		g.VMOVSD(g.reciprocal(at(u, i, i)), reciprocals.Offset(floatBytes*i))
	}
	return reciprocals
}

// reciprocal returns a register whose first lane holds that of one number.
func (g *generator) reciprocal(number op) vector {
	r := g.XMM()
	g.VMOVSD(g.constant(1), r)
	g.VDIVSD(number, r, r)
	return r
}

func (g *generator) substituteRow() {
	x := g.word("x")
	u := g.base("u")
	g.sumRows(g.VFNMADD231PD, x, u, g.lanesOf("solved"), g.weightsOf("solved"))
	rows := g.length("u")
	g.SUBQ(g.lanesOf("solved"), rows)
	g.substituteInTriangle(x, u, rows)
}

// substituteInTriangle solves for the lanes of x, one after the other. Each waits for the last, so the time is
// used to prefetch the next panel, and the registers are narrow, as their lanes are quicker to reach.
func (g *generator) substituteInTriangle(x, u, rows reg.Register) {
	const (
		narrow        = 4          // lanes
		everyLane     = 0b01010101 // times a lane's number, this selects it for all four
		prefetchBytes = 4 * cacheLineBytes
	)
	var rests [rowLanes / narrow]vector
	for j := range rests {
		rests[j] = g.YMM()
		g.VMOVUPD(at(x, 0, j*narrow), rests[j])
	}
	for i := range rowLanes {
		if i%strip == 0 {
			g.CMPQ(rows, operand.U8(i))
			g.JLE(operand.LabelRef("solved"))
		}
		unknown, scale := g.YMM(), g.YMM()
		g.VBROADCASTSD(g.reciprocal(at(u, i, i)), scale)
		g.VPERMPD(operand.U8(i%narrow*everyLane), rests[i/narrow], unknown)
		g.VMULPD(scale, unknown, unknown)
		g.VMOVSD(unknown.AsX(), at(x, 0, i))
		for j := (i + 1) / narrow; j < len(rests); j++ {
			g.VFNMADD231PD(at(u, i, j*narrow), unknown, rests[j])
		}
		for offset := 0; offset < prefetchBytes; offset += cacheLineBytes {
			g.PREFETCHT0(at(u, rowLanes, 0).Offset(i*prefetchBytes + offset))
		}
	}
	g.Label("solved")
}

// rowFactors gives what one row is multiplied by, in the register that starts at a lane.
type rowFactors func(lane int) vector

// weightsOf steps through a parameter that has one factor for each row.
func (g *generator) weightsOf(slice string) func() rowFactors {
	weights := g.base(slice)
	return func() rowFactors {
		weight := g.broadcast(at(weights, 0, 0))
		g.advance(floatBytes, weights)
		return func(int) vector { return weight }
	}
}

func (g *generator) combine() {
	g.sumRows(g.VFMADD231PD, g.word("dst"), g.base("b"), g.length("b"), g.weightsOf("weights"))
}

func (g *generator) columnDots() {
	a := g.base("a")
	g.sumRows(g.VFMADD231PD, g.word("dst"), g.base("b"), g.length("a"), func() rowFactors {
		g.advance(rowBytes, a)
		return func(lane int) vector { return g.load(at(a, -1, lane)) }
	})
}

// sumRows takes count rows of b into dst, by an instruction that adds or subtracts a product, and leaves b past them.
// nextRow steps to the next row, and gives its factors.
func (g *generator) sumRows(accumulate func(...op), dst, b, count reg.Register, nextRow func() rowFactors) {
	sums := make([]vector, rowLanes/g.lanes)
	for j := range sums {
		sums[j] = g.load(at(dst, 0, j*g.lanes))
	}
	addRow := func(sums []vector) {
		factor := nextRow()
		for j, sum := range sums {
			accumulate(at(b, 0, j*g.lanes), factor(j*g.lanes), sum)
		}
		g.advance(rowBytes, b)
	}
	odd := make([]vector, len(sums)) // every other row has its own sums, so as not to wait for the last
	for j := range odd {
		odd[j] = g.zero()
	}
	g.unrolled(count, 2, func(rows int) {
		addRow(sums)
		if rows == 2 {
			addRow(odd)
		}
	})
	for j, sum := range sums {
		g.VMOVUPD(g.add(sum, odd[j]), at(dst, 0, j*g.lanes))
	}
}

func (g *generator) subtractRowDots() {
	dst := g.base("dst")
	a := g.base("a")
	x := g.word("x")
	g.repeat(g.length("dst"), 1, func() {
		sum := g.zero()
		for lane := 0; lane < rowLanes; lane += g.lanes {
			g.VFMADD231PD(at(a, 0, lane), g.load(at(x, 0, lane)), sum)
		}

		// Fold the register in half until its first lane holds the sum of all.
		other := g.newVector(g.Context)
		if g.isAVX512() {
			g.VEXTRACTF64X4(operand.U8(1), sum, other.AsY())
			g.VADDPD(other.AsY(), sum.AsY(), sum.AsY())
		}
		g.VEXTRACTF128(operand.U8(1), sum.AsY(), other.AsX())
		g.VADDPD(other.AsX(), sum.AsX(), sum.AsX())
		g.VHADDPD(sum.AsX(), sum.AsX(), sum.AsX())

		g.VMOVSD(at(dst, 0, 0), other.AsX())
		g.VSUBSD(sum.AsX(), other.AsX(), other.AsX())
		g.VMOVSD(other.AsX(), at(dst, 0, 0))
		g.advance(floatBytes, dst)
		g.advance(rowBytes, a)
	})
}
