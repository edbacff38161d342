package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of package simd.
const (
	rowLanes = 24
	rowBytes = 8 * rowLanes
	strip    = 8
	// tileVectors registers side by side make a line of a tile.
	tileVectors = 3
)

type (
	op     = operand.Op
	vector = reg.VecVirtual
)

// An isa is a vector instruction set.
type isa struct {
	name     string
	lanes    int
	tileRows int // lines of sums that fit in the registers
	chains   int // polynomials that fit in the registers side by side
	vector   func(*build.Context) vector
}

type routine struct{ name, parameters string }

// A generator writes the routines for one instruction set.
type generator struct {
	*build.Context
	isa
	routines  []routine
	constants map[uint64]int
	labels    int
}

func (g *generator) symbol(name string) string {
	return strings.ToLower(name[:1]) + name[1:] + g.name
}

func (g *generator) routine(name, parameters string, body func()) {
	g.routines = append(g.routines, routine{name, parameters})
	g.Function(g.symbol(name))
	g.Attributes(attr.NOSPLIT)
	g.SignatureExpr("func(" + strings.ReplaceAll(parameters, "Row", fmt.Sprintf("[%d]float64", rowLanes)) + ")")
	body()
	g.VZEROUPPER()
	g.RET()
}

func (g *generator) base(slice string) reg.Register   { return g.Load(g.Param(slice).Base(), g.GP64()) }
func (g *generator) length(slice string) reg.Register { return g.Load(g.Param(slice).Len(), g.GP64()) }
func (g *generator) word(name string) reg.Register    { return g.Load(g.Param(name), g.GP64()) }

func (g *generator) copyOf(r reg.Register) reg.Register {
	c := g.GP64()
	g.MOVQ(r, c)
	return c
}

// at addresses a lane of a row.
func at(base reg.Register, row, lane int) operand.Mem {
	return operand.Mem{Base: base, Disp: row*rowBytes + 8*lane}
}

func (g *generator) advance(bytes int, pointers ...reg.Register) {
	for _, p := range pointers {
		g.ADDQ(operand.U32(bytes), p)
	}
}

// repeat runs body count/step times, and uses count up.
func (g *generator) repeat(count reg.Register, step int, body func()) {
	g.labels++
	top, end := fmt.Sprint("loop", g.labels), fmt.Sprint("done", g.labels)
	g.TESTQ(count, count)
	g.JLE(operand.LabelRef(end))
	g.Label(top)
	body()
	g.SUBQ(operand.U8(step), count)
	g.JG(operand.LabelRef(top))
	g.Label(end)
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
	copies := slices.Clone(f.Nodes[start:])
	for i := range copies {
		f.Nodes[start+i] = copies[i%n*len(copies)/n+i/n]
	}
}

// into returns a fresh register that holds the result of a one-operand instruction.
func (g *generator) into(instruction func(...op), source op) vector {
	v := g.vector(g.Context)
	instruction(source, v)
	return v
}

// of returns a fresh register that holds "a instruction b".
func (g *generator) of(instruction func(...op), a vector, b op) vector {
	v := g.vector(g.Context)
	instruction(b, a, v)
	return v
}

func (g *generator) load(m op) vector      { return g.into(g.VMOVUPD, m) }
func (g *generator) broadcast(m op) vector { return g.into(g.VBROADCASTSD, m) }

func (g *generator) zero() vector {
	v := g.vector(g.Context)
	g.VXORPD(v, v, v)
	return v
}

// line returns the registers of one line of a tile, each made from its first lane.
func (g *generator) line(first int, build func(lane int) vector) (line [tileVectors]vector) {
	for j := range line {
		line[j] = build(first + j*g.lanes)
	}
	return line
}

// eachColumn calls body with the first lane of each tile across a row.
func (g *generator) eachColumn(body func(first int)) {
	for first := 0; first < rowLanes; first += tileVectors * g.lanes {
		body(first)
	}
}

func (g *generator) constant(v float64) op { return g.bits(math.Float64bits(v)) }

// bits addresses a vector whose lanes all hold the pattern.
func (g *generator) bits(pattern uint64) op {
	if _, ok := g.constants[pattern]; !ok {
		g.constants[pattern] = len(g.constants)
	}
	return operand.NewDataAddr(operand.NewStaticSymbol("constants"), 8*g.lanes*g.constants[pattern])
}

// broadcastConstants has AVX-512 read one lane of each constant. The linker aligns the table
// to 32 bytes only, so a whole vector may straddle two cache lines.
func broadcastConstants(file *ir.File) {
	for _, f := range file.Functions() {
		for _, i := range f.Instructions() {
			if len(i.Operands) == 0 {
				continue
			}
			switch source, _ := i.Operands[0].(operand.Mem); {
			case source.Symbol.Name != "constants" || i.Opcode == "VMOVSD":
			case i.Opcode == "VMOVUPD":
				i.Opcode = "VBROADCASTSD"
			default:
				i.Suffixes = []string{"BCST"}
			}
		}
	}
}

func (g *generator) constantTable() {
	patterns := make([]uint64, len(g.constants))
	for pattern, i := range g.constants {
		patterns[i] = pattern
	}
	g.StaticGlobal("constants")
	g.DataAttributes(attr.RODATA | attr.NOPTR)
	for _, pattern := range patterns {
		for range g.lanes {
			g.AppendDatum(operand.U64(pattern))
		}
	}
}
