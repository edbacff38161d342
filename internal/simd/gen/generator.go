package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of package simd.
const (
	floatBytes = 8
	rowLanes   = 24
	rowBytes   = floatBytes * rowLanes
	strip      = 8
	// tileVectors registers side by side make a line of a tile.
	tileVectors = 3
)

type (
	op     = operand.Op
	vector = reg.VecVirtual
)

// An isa is a vector instruction set.
type isa struct {
	name      string
	lanes     int // numbers in a register
	tileRows  int // lines of sums that fit in the registers
	depth     int // simd.Depth
	chains    int // polynomials that fit in the registers side by side
	newVector func(*build.Context) vector
}

func (set isa) isAVX512() bool { return set.name == "AVX512" }

type routine struct{ name, parameters string }

// A generator writes the routines for one instruction set.
type generator struct {
	*build.Context
	isa
	routines  []routine
	constants map[uint64]int // the place of each bit pattern in the table
	loops     int            // so far, to number their labels
}

// symbol is the name of a routine's assembly, such as subMulAVX2 for SubMul.
func (g *generator) symbol(name string) string {
	return strings.ToLower(name[:1]) + name[1:] + g.name
}

// routine emits a function with the given Go parameters.
func (g *generator) routine(name, parameters string, body func()) {
	g.routines = append(g.routines, routine{name: name, parameters: parameters})
	g.Function(g.symbol(name))
	g.Attributes(attr.NOSPLIT)
	rowType := fmt.Sprintf("[%d]float64", rowLanes)
	g.SignatureExpr("func(" + strings.ReplaceAll(parameters, "Row", rowType) + ")")
	body()
	g.VZEROUPPER()
	g.RET()
}

// base loads the address of a slice parameter's first element.
func (g *generator) base(slice string) reg.Register { return g.Load(g.Param(slice).Base(), g.GP64()) }

// length loads the length of a slice parameter.
func (g *generator) length(slice string) reg.Register { return g.Load(g.Param(slice).Len(), g.GP64()) }

// lanesOf counts the numbers in a parameter that is a slice of rows.
func (g *generator) lanesOf(slice string) reg.Register {
	count := g.length(slice)
	g.IMUL3Q(operand.U32(rowLanes), count, count)
	return count
}

// word loads a parameter that is an integer or a pointer.
func (g *generator) word(name string) reg.Register { return g.Load(g.Param(name), g.GP64()) }

// scalar loads a float64 parameter into every lane.
func (g *generator) scalar(name string) vector {
	parameter, err := g.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return g.broadcast(parameter.Addr)
}

func (g *generator) copyOf(r reg.Register) reg.Register {
	c := g.GP64()
	g.MOVQ(r, c)
	return c
}

// at addresses a lane of a row.
func at(base reg.Register, row, lane int) operand.Mem {
	return operand.Mem{Base: base, Disp: row*rowBytes + floatBytes*lane}
}

// advance moves pointers forward.
func (g *generator) advance(bytes int, pointers ...reg.Register) {
	for _, p := range pointers {
		g.ADDQ(operand.U32(bytes), p)
	}
}

// repeat runs body count/step times, and uses count up.
func (g *generator) repeat(count reg.Register, step int, body func()) {
	g.loops++
	top := fmt.Sprint("loop", g.loops)
	end := fmt.Sprint("done", g.loops)
	g.TESTQ(count, count)
	g.JLE(operand.LabelRef(end))
	g.Label(top)
	body()
	g.SUBQ(operand.U8(step), count)
	g.JG(operand.LabelRef(top))
	g.Label(end)
}

// unrolled covers count items with calls of body: of size items while so many are left, and then of one.
// size is a power of two. It uses count up.
func (g *generator) unrolled(count reg.Register, size int, body func(items int)) {
	whole := g.copyOf(count)
	g.ANDQ(operand.U8(size-1), count)
	g.SUBQ(count, whole)
	g.repeat(whole, size, func() { body(size) })
	g.repeat(count, 1, func() { body(1) })
}

// interleave emits n copies of body, an instruction of each in turn, to hide their latencies.
func (g *generator) interleave(n int, body func(i int)) {
	file, _ := g.Result() // errors are reported at the end
	functions := file.Functions()
	f := functions[len(functions)-1]
	start := len(f.Nodes)
	for i := range n {
		body(i)
	}
	emitted := slices.Clone(f.Nodes[start:])
	bodyLength := len(emitted) / n
	for i := range n {
		for k := range bodyLength {
			f.Nodes[start+k*n+i] = emitted[i*bodyLength+k]
		}
	}
}

// unary returns a fresh register that holds the result of a one-operand instruction.
func (g *generator) unary(instruction func(...op), source op) vector {
	v := g.newVector(g.Context)
	instruction(source, v)
	return v
}

// binary returns a fresh register that holds "a instruction b".
func (g *generator) binary(instruction func(...op), a vector, b op) vector {
	v := g.newVector(g.Context)
	instruction(b, a, v)
	return v
}

func (g *generator) add(a vector, b op) vector { return g.binary(g.VADDPD, a, b) }
func (g *generator) sub(a vector, b op) vector { return g.binary(g.VSUBPD, a, b) }
func (g *generator) mul(a vector, b op) vector { return g.binary(g.VMULPD, a, b) }
func (g *generator) div(a vector, b op) vector { return g.binary(g.VDIVPD, a, b) }

// min and max return b if either operand is a NaN.
func (g *generator) min(a vector, b op) vector { return g.binary(g.VMINPD, a, b) }
func (g *generator) max(a vector, b op) vector { return g.binary(g.VMAXPD, a, b) }

func (g *generator) sqrt(x op) vector      { return g.unary(g.VSQRTPD, x) }
func (g *generator) load(m op) vector      { return g.unary(g.VMOVUPD, m) }
func (g *generator) broadcast(m op) vector { return g.unary(g.VBROADCASTSD, m) }

func (g *generator) zero() vector {
	v := g.newVector(g.Context)
	g.VXORPD(v, v, v)
	return v
}

// line returns the registers of one line of a tile, each made from its first lane.
func (g *generator) line(first int, build func(lane int) vector) [tileVectors]vector {
	var line [tileVectors]vector
	for j := range line {
		line[j] = build(first + j*g.lanes)
	}
	return line
}

func (g *generator) zeroLine() [tileVectors]vector {
	return g.line(0, func(int) vector { return g.zero() })
}

// loadLine loads the line of a row that starts at the lane first.
func (g *generator) loadLine(base reg.Register, row, first int) [tileVectors]vector {
	return g.line(first, func(lane int) vector { return g.load(at(base, row, lane)) })
}

func (g *generator) storeLine(line [tileVectors]vector, base reg.Register, row, first int) {
	for j, v := range line {
		g.VMOVUPD(v, at(base, row, first+j*g.lanes))
	}
}

// eachColumn calls body with the first lane of each tile across a row.
func (g *generator) eachColumn(body func(first int)) {
	for first := 0; first < rowLanes; first += tileVectors * g.lanes {
		body(first)
	}
}
