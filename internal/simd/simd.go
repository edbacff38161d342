// Package simd holds the inner loops of the numerical code. Each is written once in plain
// Go, which defines it, and generated for AVX2 and AVX-512 by the module in gen/.
//
// The assembly checks no bounds: the length of the first slice decides how much is done,
// unless a routine says otherwise, and the other slices must be long enough.
package simd

//go:generate go run -C gen . ..

const (
	// Lanes is the length of a Row: three AVX-512 registers, or six of AVX2.
	Lanes = 24
	// Strip is the number of rows that the matrix routines work on at once.
	Strip = 8
)

// A Row is the unit of all work. Matrices are stored as panels, []Row, of Lanes columns.
type Row = [Lanes]float64

// The routines in use. Their plain twins, of the same names, document them.
var (
	SubMul     func(c, a []Row, column int, b []Row)
	SubMulT    func(c, a []Row, column int, b []Row)
	SubMulTile func(c, a, b []Row)
	Solve      func(x, u []Row, column int)
	SolveT     func(x, u []Row, column int)
	SolveRowT  func(x *Row, solved, u []Row)
	Combine    func(dst *Row, weights []float64, b []Row)
	SubRowDots func(dst []float64, a []Row, x *Row)
	ColumnDots func(dst *Row, a, b []Row)

	Distances      func(dst, x, y []Row, weights, caps []float64)
	PlainDistances func(dst, x, y []Row)
	AddCauchy      func(sum, squares []Row, x, y *Row, weight, limit float64)
	DistanceSums   func(dst, g, x, y []Row, weights, caps []float64)
	DifferenceSums func(dst, g, x, y []Row, weights, caps []float64)

	Exp           func(dst, x []Row)
	Log           func(dst, x []Row)
	Sqrt          func(dst, x []Row)
	SinTurns      func(dst, x []Row)
	Cauchy        func(dst, x []Row)
	Mul           func(dst, a, b []Row)
	Div           func(dst, a, b []Row)
	Add           func(dst, a, b []Row)
	Affine        func(dst, x []Row, scale, shift float64)
	ScaleRows     func(dst, x []Row, factors []float64)
	ScaleRowsFrom func(dst, x, origins []Row, factors []float64)
	Matern        func(value, slope, squared []Row, c *[4]float64)
)

// Depth is the number of rows that SubMulTile is best given at once. They stay in the L1 cache while it passes
// over them, so each is fetched once, and early. The size and speed of the other caches then hardly matter.
var Depth int

// A Path is one implementation of all the routines.
type Path struct {
	Name string
	// Use switches to the path. It is for tests: nothing may be computing meanwhile.
	Use func()
}

// Paths lists what this processor can run. The last is the fastest, and in use at the start.
func Paths() []Path { return append([]Path{{Name: "go", Use: useGo}}, vectorPaths()...) }

func init() {
	paths := Paths()
	paths[len(paths)-1].Use()
}

func useGo() {
	Depth = piece

	SubMul = subMul
	SubMulT = subMulT
	SubMulTile = subMulTile
	Solve = solve
	SolveT = solveT
	SolveRowT = solveRowT
	Combine = combine
	SubRowDots = subRowDots
	ColumnDots = columnDots

	Distances = distances
	PlainDistances = plainDistances
	AddCauchy = addCauchy
	DistanceSums = distanceSums
	DifferenceSums = differenceSums

	Exp = exp
	Log = log
	Sqrt = sqrt
	SinTurns = sinTurns
	Cauchy = cauchy
	Mul = mul
	Div = div
	Add = add
	Affine = affine
	ScaleRows = scaleRows
	ScaleRowsFrom = scaleRowsFrom
	Matern = matern
}
