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

// TestVectorPathsMatchPlainGo runs each routine on the same inputs on every path.
func TestVectorPathsMatchPlainGo(t *testing.T) {
	normal := (*rand.Rand).NormFloat64
	nearOne := func(rng *rand.Rand) float64 { return 1 + rng.Float64() }
	anySize := func(rng *rand.Rand) float64 { return math.Exp(1200*rng.Float64() - 600) }
	wide := func(rng *rand.Rand) float64 { return 1400*rng.Float64() - 700 }
	weights, caps := []float64{0.5, 2, 1, 3, 0.1}, []float64{math.Inf(1), 1, 1, math.Inf(1), 0.3}

	for name, c := range map[string]struct {
		draw     func(*rand.Rand) float64
		absolute float64
		call     func(dst, a, b []Row, n int)
	}{
		"SubMul":         {normal, 1e-13, func(dst, a, b []Row, n int) { SubMul(dst, a, 8, b[:n%17]) }},
		"SubMulT":        {normal, 1e-13, func(dst, a, b []Row, n int) { SubMulT(dst, a, 16, b[:n]) }},
		"Solve":          {nearOne, 1e-12, func(dst, a, _ []Row, _ int) { Solve(dst, a, 8) }},
		"SolveT":         {nearOne, 1e-12, func(dst, a, _ []Row, _ int) { SolveT(dst, a, 16) }},
		"Combine":        {normal, 1e-13, func(dst, a, b []Row, n int) { Combine(&dst[0], a[0][:], b[:n%25]) }},
		"SubRowDots":     {normal, 1e-13, func(dst, a, b []Row, n int) { SubRowDots(dst[0][:n%25], a, &b[0]) }},
		"ColumnDots":     {normal, 1e-13, func(dst, a, b []Row, n int) { ColumnDots(&dst[0], a[:n], b) }},
		"Distances":      {normal, 1e-13, func(dst, a, b []Row, n int) { Distances(dst[:8*(n%4)], a, b, weights[:n%6], caps) }},
		"PlainDistances": {normal, 1e-13, func(dst, a, b []Row, n int) { PlainDistances(dst[:8*(n%4)], a, b[:n%6]) }},
		"ScaleRows":      {normal, 0, func(dst, a, b []Row, n int) { ScaleRows(dst[:n%25], a, b[0][:]) }},
		"AddCauchy":      {normal, 1e-15, func(dst, a, b []Row, n int) { AddCauchy(dst[:n%25], dst[50:], &a[0], &b[0], 3, caps[n%5]) }},
		"ScaleRowsFrom":  {normal, 0, func(dst, a, b []Row, n int) { ScaleRowsFrom(dst[:n%25], a, a[50:], b[0][:]) }},
		"DistanceSums":   {normal, 1e-12, func(dst, a, b []Row, n int) { DistanceSums(dst, a[30:][:n%25], a, b, weights, caps) }},
		"DifferenceSums": {normal, 1e-12, func(dst, a, b []Row, n int) { DifferenceSums(dst, a[30:][:n%25], a, b, weights, caps) }},
		"Exp":            {wide, 0, func(dst, a, _ []Row, n int) { Exp(dst[:n], a) }},
		"Log":            {anySize, 0, func(dst, a, _ []Row, n int) { Log(dst[:n], a) }},
		"Log near one":   {nearOne, 0, func(dst, a, _ []Row, n int) { Log(dst[:n], a) }},
		"Sqrt":           {anySize, 0, func(dst, a, _ []Row, n int) { Sqrt(dst[:n], a) }},
		"SinTurns":       {wide, 1e-15, func(dst, a, _ []Row, n int) { SinTurns(dst[:n], a) }},
		"Cauchy":         {anySize, 0, func(dst, a, _ []Row, n int) { Cauchy(dst[:n], a) }},
		"Mul":            {normal, 0, func(dst, a, b []Row, n int) { Mul(dst[:n], a, b) }},
		"Div":            {normal, 0, func(dst, a, b []Row, n int) { Div(dst[:n], a, b) }},
		"Add":            {normal, 0, func(dst, a, _ []Row, n int) { Add(dst[:n], dst, a) }},
		"Affine":         {normal, 1e-15, func(dst, a, _ []Row, n int) { Affine(dst[:n], a, 3, -2) }},
		"Matern":         {nearOne, 0, func(dst, a, _ []Row, n int) { Matern(dst[:n/2], dst[50:], a, &[4]float64{1, 2, 3, 4}) }},
	} {
		t.Run(name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			for n := range 100 {
				start, a, b := random(rng, 100, c.draw), random(rng, 100, c.draw), random(rng, 100, c.draw)
				var want []Row
				for _, path := range Paths() {
					path.Use()
					got := slices.Clone(start)
					c.call(got, a, b, n)
					if want == nil {
						want = got
					}
					for i := range got {
						for l, v := range got[i] {
							if !(math.Abs(v-want[i][l]) <= c.absolute+2e-15*math.Abs(v)) {
								t.Fatalf("%s, n=%d: [%d][%d] is %v, want %v", path.Name, n, i, l, v, want[i][l])
							}
						}
					}
				}
			}
		})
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
		x = []Row{{-1, 1, 0}}
		Log(x, x)
		if got := x[0]; !math.IsNaN(got[0]) || got[1] != 0 || math.Abs(got[2]-math.Log(Tiny)) > 1e-12 {
			t.Errorf("%s: Log gives %v", path.Name, got[:3])
		}
	}
}
