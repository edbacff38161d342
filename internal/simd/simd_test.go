package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func random(rng *rand.Rand, n int, draw func(*rand.Rand) float64) []Row {
	rows := make([]Row, n)
	for i := range rows {
		for l := range Lanes {
			rows[i][l] = draw(rng)
		}
	}
	return rows
}

func normal(rng *rand.Rand) float64  { return rng.NormFloat64() }
func nearOne(rng *rand.Rand) float64 { return 1 + rng.Float64() }
func anySize(rng *rand.Rand) float64 { return math.Exp(1200*rng.Float64() - 600) }
func wide(rng *rand.Rand) float64    { return 1400*rng.Float64() - 700 }

var (
	weights = []float64{0.5, 2, 1, 3, 0.1}
	caps    = []float64{math.Inf(1), 1, 1, math.Inf(1), 0.3}
)

// relative is the error that every routine is allowed: a few roundings.
const relative = 2e-15

// A routineCase calls one routine on 100 random rows of each operand. n, from 0 to 99, varies the lengths.
type routineCase struct {
	name     string
	draw     func(*rand.Rand) float64
	absolute float64 // the further error that it is allowed, where terms cancel
	call     func(dst, a, b []Row, n int)
}

var routineCases = []routineCase{
	{
		name: "SubMul", draw: normal, absolute: 1e-13,
		call: func(dst, a, b []Row, n int) { SubMul(dst, a, 8, b[:n%17]) },
	},
	{
		name: "SubMulT", draw: normal, absolute: 1e-13,
		call: func(dst, a, b []Row, n int) { SubMulT(dst, a, 16, b[:n]) },
	},
	{
		name: "SubMulTile", draw: normal, absolute: 1e-13,
		call: func(dst, a, b []Row, n int) { SubMulTile(dst[:8*(n%4)], a, b[:n/2]) },
	},
	{
		name: "Solve", draw: nearOne, absolute: 1e-12,
		call: func(dst, a, _ []Row, _ int) { Solve(dst, a, 8) },
	},
	{
		name: "SolveT", draw: nearOne, absolute: 1e-12,
		call: func(dst, a, _ []Row, _ int) { SolveT(dst, a, 16) },
	},
	{
		name: "SolveRowT", draw: nearOne, absolute: 1e-11,
		call: func(dst, a, b []Row, n int) { SolveRowT(&dst[0], b[:n%3], a[:n%3*Lanes+8*(n%4)]) },
	},
	{
		name: "Combine", draw: normal, absolute: 1e-13,
		call: func(dst, a, b []Row, n int) { Combine(&dst[0], a[0][:], b[:n%25]) },
	},
	{
		name: "SubRowDots", draw: normal, absolute: 1e-13,
		call: func(dst, a, b []Row, n int) { SubRowDots(dst[0][:n%25], a, &b[0]) },
	},
	{
		name: "ColumnDots", draw: normal, absolute: 1e-13,
		call: func(dst, a, b []Row, n int) { ColumnDots(&dst[0], a[:n], b) },
	},
	{
		name: "Distances", draw: normal, absolute: 1e-13,
		call: func(dst, a, b []Row, n int) { Distances(dst[:n%25], a, b, weights[:n%6], caps) },
	},
	{
		name: "PlainDistances", draw: normal, absolute: 1e-13,
		call: func(dst, a, b []Row, n int) { PlainDistances(dst[:n%25], a, b[:n%6]) },
	},
	{
		name: "ScaleRows", draw: normal,
		call: func(dst, a, b []Row, n int) { ScaleRows(dst[:n%25], a, b[0][:]) },
	},
	{
		name: "AddCauchy", draw: normal, absolute: 1e-15,
		call: func(dst, a, b []Row, n int) { AddCauchy(dst[:n%25], dst[50:], &a[0], &b[0], 3, caps[n%5]) },
	},
	{
		name: "ScaleRowsFrom", draw: normal,
		call: func(dst, a, b []Row, n int) { ScaleRowsFrom(dst[:n%25], a, a[50:], b[0][:]) },
	},
	{
		name: "DistanceSums", draw: normal, absolute: 1e-12,
		call: func(dst, a, b []Row, n int) { DistanceSums(dst, a[30:][:n%25], a, b, weights, caps) },
	},
	{
		name: "DifferenceSums", draw: normal, absolute: 1e-12,
		call: func(dst, a, b []Row, n int) { DifferenceSums(dst, a[30:][:n%25], a, b, weights, caps) },
	},
	{
		name: "Exp", draw: wide,
		call: func(dst, a, _ []Row, n int) { Exp(dst[:n], a) },
	},
	{
		name: "Log", draw: anySize,
		call: func(dst, a, _ []Row, n int) { Log(dst[:n], a) },
	},
	{
		name: "Log near one", draw: nearOne,
		call: func(dst, a, _ []Row, n int) { Log(dst[:n], a) },
	},
	{
		name: "Sqrt", draw: anySize,
		call: func(dst, a, _ []Row, n int) { Sqrt(dst[:n], a) },
	},
	{
		name: "SinTurns", draw: wide, absolute: 1e-15,
		call: func(dst, a, _ []Row, n int) { SinTurns(dst[:n], a) },
	},
	{
		name: "Cauchy", draw: anySize,
		call: func(dst, a, _ []Row, n int) { Cauchy(dst[:n], a) },
	},
	{
		name: "Mul", draw: normal,
		call: func(dst, a, b []Row, n int) { Mul(dst[:n], a, b) },
	},
	{
		name: "Div", draw: normal,
		call: func(dst, a, b []Row, n int) { Div(dst[:n], a, b) },
	},
	{
		name: "Add", draw: normal,
		call: func(dst, a, _ []Row, n int) { Add(dst[:n], dst, a) },
	},
	{
		name: "Affine", draw: normal, absolute: 1e-15,
		call: func(dst, a, _ []Row, n int) { Affine(dst[:n], a, 3, -2) },
	},
	{
		name: "Matern", draw: nearOne,
		call: func(dst, a, _ []Row, n int) { Matern(dst[:n/2], dst[50:], a, &[4]float64{1, 2, 3, 4}) },
	},
	{
		name: "Matern at any distance", draw: anySize, absolute: 1e-17,
		call: func(dst, a, _ []Row, n int) { Matern(dst[:n/2], dst[50:], a, &[4]float64{1, 2, 3, 4}) },
	},
}

func TestVectorPathsMatchPlainGo(t *testing.T) {
	for _, c := range routineCases {
		t.Run(c.name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			for n := range 100 {
				c.comparePaths(t, rng, n)
			}
		})
	}
}

// comparePaths runs the routine on the same inputs on every path.
func (c routineCase) comparePaths(t *testing.T, rng *rand.Rand, n int) {
	t.Helper()
	start := random(rng, 100, c.draw)
	a := random(rng, 100, c.draw)
	b := random(rng, 100, c.draw)
	var want []Row
	for _, path := range Paths() {
		path.Use()
		got := slices.Clone(start)
		c.call(got, a, b, n)
		if want == nil { // the first path is plain Go
			want = got
		}
		for i := range got {
			for l, v := range got[i] {
				if !(math.Abs(v-want[i][l]) <= c.absolute+relative*math.Abs(v)) {
					t.Fatalf("%s, n=%d: [%d][%d] is %v, want %v", path.Name, n, i, l, v, want[i][l])
				}
			}
		}
	}
}

func TestEndsOfTheRange(t *testing.T) {
	for _, path := range Paths() {
		path.Use()
		x := []Row{{math.Inf(-1), -1e4, 0, 1e4, math.NaN()}}
		Exp(x, x)
		if got := x[0]; got[0] != 0 || got[1] != 0 || got[2] != 1 || !math.IsInf(got[3], 1) || !math.IsNaN(got[4]) {
			t.Errorf("%s: Exp gives %v", path.Name, got[:5])
		}
		x = []Row{{-1, 1, 0, math.NaN()}}
		Log(x, x)
		if got := x[0]; !math.IsNaN(got[0]) || got[1] != 0 || math.Abs(got[2]-math.Log(Tiny)) > 1e-12 {
			t.Errorf("%s: Log gives %v", path.Name, got[:3])
		}
		if got := x[0][3]; !math.IsNaN(got) {
			t.Errorf("%s: the Log of a NaN is %v", path.Name, got)
		}
	}
}
