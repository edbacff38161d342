package linalg

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/simd/simdtest"
)

func randomMatrix(rows, columns int) *mat.Dense {
	rng := rand.New(rand.NewPCG(uint64(rows), uint64(columns)))
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, m)
	return m
}

func positiveDefinite(n int) *mat.SymDense {
	var a mat.SymDense
	a.SymOuterK(1/float64(n), randomMatrix(n, n+3))
	for i := range n {
		a.SetSym(i, i, a.At(i, i)+0.1)
	}
	return &a
}

// filler leaves junk in the padding, which must not matter.
func filler(a mat.Matrix) func(int, []simd.Row) {
	rows, columns := a.Dims()
	return func(j int, panel []simd.Row) {
		for i := range panel {
			for l := range lanes {
				panel[i][l] = 7
				if i < rows && j*lanes+l < columns {
					panel[i][l] = a.At(i, j*lanes+l)
				}
			}
		}
	}
}

func factored(t *testing.T, a *mat.SymDense) *Cholesky {
	t.Helper()
	c := NewCholesky(a.SymmetricDim())
	if !c.Factor(0, filler(a)) {
		t.Fatal("not positive definite")
	}
	return c
}

func agree(t *testing.T, what string, want mat.Matrix, got func(i, j int) float64) {
	t.Helper()
	rows, columns := want.Dims()
	for i := range rows {
		for j := range columns {
			if !(math.Abs(got(i, j)-want.At(i, j)) < 1e-10) {
				t.Fatalf("%s, n=%d: (%d, %d) is %v, want %v", what, rows, i, j, got(i, j), want.At(i, j))
			}
		}
	}
}

func TestAgainstGonum(t *testing.T) {
	simdtest.EachPath(t, func(t *testing.T) {
		for _, n := range []int{1, 2, 7, 8, 9, 23, 24, 25, 47, 48, 50, 73, 131} {
			a, b := positiveDefinite(n), randomMatrix(n, lanes)
			var oracle mat.Cholesky
			var solved, product, correlated mat.Dense
			var inverse mat.SymDense
			if !oracle.Factorize(a) || oracle.SolveTo(&solved, b) != nil || oracle.InverseTo(&inverse) != nil {
				t.Fatal("gonum failed")
			}
			c, first := factored(t, a), mat.Col(nil, 0, b)
			if math.Abs(c.LogDet()-oracle.LogDet()) > 1e-10 {
				t.Errorf("n=%d: log determinant %v, want %v", n, c.LogDet(), oracle.LogDet())
			}
			column := func(x []float64) func(i, _ int) float64 { return func(i, _ int) float64 { return x[i] } }
			agree(t, "Solve", solved.ColView(0), column(c.Solve(first)))
			correlated.Mul(oracle.RawU().T(), b)
			agree(t, "Correlate", correlated.ColView(0), column(c.Correlate(first)))

			u := NewUpper(n)
			for j := range Panels(n) {
				panel := u.Panel(j)
				filler(a)(j, panel)
			}
			product.Mul(a, b)
			agree(t, "MulVec", product.ColView(0), column(u.MulVec(first)))

			panel := make([]simd.Row, Padded(n))
			filler(b)(0, panel)
			c.Forward(panel)
			c.Backward(panel)
			agree(t, "Forward and Backward", &solved, func(i, j int) float64 { return panel[i][j] })

			var v Inverse
			v.Invert(c)
			agree(t, "Diagonal", mat.NewVecDense(n, v.Diagonal()), func(i, _ int) float64 { return inverse.At(i, i) })
			columns := newPanels(Panels(n), func(int) int { return Padded(n) })
			for j, panel := range columns {
				for i := j; i < len(columns); i++ {
					v.SubtractTile(panel[i*lanes:min((i+1)*lanes, len(panel))], i, j)
				}
			}
			agree(t, "SubtractTile", &inverse, func(i, j int) float64 { return -columns[min(i, j)/lanes][max(i, j)][min(i, j)%lanes] })
		}
	})
}

func TestGrownEqualsFresh(t *testing.T) {
	a := positiveDefinite(80)
	for _, n := range []int{1, 24, 30, 72, 79} {
		small := factored(t, a.SliceSym(0, n).(*mat.SymDense))
		before := small.LogDet()
		grown := small.Grown(80)
		if !grown.Factor(0, filler(a)) || !reflect.DeepEqual(grown.u, factored(t, a).u) || small.LogDet() != before {
			t.Errorf("growing from %d differs from a fresh factor, or changed the old one", n)
		}
	}
}

func TestSameOnAnyNumberOfThreads(t *testing.T) {
	a := positiveDefinite(400)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := factored(t, a)
	for _, threads := range []int{2, 7} {
		runtime.GOMAXPROCS(threads)
		if !reflect.DeepEqual(factored(t, a), want) {
			t.Errorf("%d threads give another factor", threads)
		}
	}
}

func TestRefusesWhatIsNotPositiveDefinite(t *testing.T) {
	for _, bad := range []float64{-1, 0, math.NaN(), math.Inf(1)} {
		for _, i := range []int{0, 100, 299} {
			a := positiveDefinite(300)
			a.SetSym(i, i, bad)
			if NewCholesky(300).Factor(0, filler(a)) {
				t.Errorf("accepted %v at %d on the diagonal", bad, i)
			}
		}
	}
}

func BenchmarkFactor(b *testing.B) {
	for _, n := range []int{200, 2000} {
		u, fill := NewUpper(n), filler(positiveDefinite(n))
		for j := range Panels(n) {
			panel := u.Panel(j)
			fill(j, panel)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				NewCholesky(n).Factor(0, func(j int, panel []simd.Row) { copy(panel, u.panels[j]) })
			}
		})
	}
}
