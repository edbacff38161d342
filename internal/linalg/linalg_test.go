package linalg

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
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
	if !c.Factor(t.Context(), 0, filler(a)) {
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

func upperOf(a *mat.SymDense) Upper {
	u := NewUpper(a.SymmetricDim())
	for j := range u.panels {
		filler(a)(j, u.Panel(j))
	}
	return u
}

// column reads a vector as a matrix of one column.
func column(x []float64) func(i, j int) float64 {
	return func(i, _ int) float64 { return x[i] }
}

func TestAgainstGonum(t *testing.T) {
	simdtest.EachPath(t, func(t *testing.T) {
		for _, n := range []int{1, 2, 7, 8, 9, 23, 24, 25, 47, 48, 50, 73, 131} { // about the ends of strips and panels
			a := positiveDefinite(n)
			var oracle mat.Cholesky
			if !oracle.Factorize(a) {
				t.Fatal("gonum failed")
			}
			c := factored(t, a)
			if math.Abs(c.LogDet()-oracle.LogDet()) > 1e-10 {
				t.Errorf("n=%d: log determinant %v, want %v", n, c.LogDet(), oracle.LogDet())
			}
			checkSolves(t, c, &oracle)
			checkProducts(t, a, c, &oracle)
			checkInverse(t, c, &oracle)
		}
	})
}

func checkSolves(t *testing.T, c *Cholesky, oracle *mat.Cholesky) {
	t.Helper()
	b := randomMatrix(c.u.N, lanes)
	var want mat.Dense
	if err := oracle.SolveTo(&want, b); err != nil {
		t.Fatal(err)
	}
	agree(t, "Solve", want.ColView(0), column(c.Solve(t.Context(), mat.Col(nil, 0, b))))

	panel := make([]simd.Row, Padded(c.u.N))
	filler(b)(0, panel)
	c.Forward(panel)
	c.Backward(panel)
	agree(t, "Forward and Backward", &want, func(i, j int) float64 { return panel[i][j] })
}

func checkProducts(t *testing.T, a *mat.SymDense, c *Cholesky, oracle *mat.Cholesky) {
	t.Helper()
	b := randomMatrix(c.u.N, lanes)
	x := mat.Col(nil, 0, b)
	var want mat.Dense
	want.Mul(oracle.RawU().T(), b)
	agree(t, "Correlate", want.ColView(0), column(c.Correlate(x)))
	want.Mul(a, b)
	agree(t, "MulVec", want.ColView(0), column(upperOf(a).MulVec(x)))
}

func checkInverse(t *testing.T, c *Cholesky, oracle *mat.Cholesky) {
	t.Helper()
	n := c.u.N
	var want mat.SymDense
	if err := oracle.InverseTo(&want); err != nil {
		t.Fatal(err)
	}
	var inverse Inverse
	inverse.Invert(t.Context(), c)
	agree(t, "Diagonal", mat.NewVecDense(n, inverse.Diagonal()), func(i, _ int) float64 { return want.At(i, i) })

	negated := newPanels(Panels(n), func(int) int { return Padded(n) }) // only the lower triangle is filled
	for j, panel := range negated {
		for i := j; i < len(negated); i++ {
			inverse.SubtractTile(panel[i*lanes:Height(n, i)], i, j)
		}
	}
	agree(t, "SubtractTile", &want, func(i, j int) float64 {
		row, column := max(i, j), min(i, j)
		return -negated[column/lanes][row][column%lanes]
	})
}

func TestGrownEqualsFresh(t *testing.T) {
	a := positiveDefinite(80)
	for _, n := range []int{1, 24, 30, 72, 79} {
		small := factored(t, a.SliceSym(0, n).(*mat.SymDense))
		before := small.LogDet()
		grown := small.Grown(80)
		if !grown.Factor(t.Context(), 0, filler(a)) || !reflect.DeepEqual(grown.u, factored(t, a).u) {
			t.Errorf("growing from %d differs from a fresh factor", n)
		}
		if small.LogDet() != before {
			t.Errorf("growing from %d changed the old factor", n)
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

func TestALargeMatrixIsAllocatedOnlyAsTheWorkProceeds(t *testing.T) {
	const n = 2520
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	a := mat.NewSymDense(n, slices.Repeat([]float64{0.5}, n*n))
	for i := range n {
		a.SetSym(i, i, 2)
	}
	c := NewCholesky(n)
	var inverse Inverse
	c.Factor(cancelled, 0, filler(a))
	inverse.Invert(cancelled, c)
	if rows := len(slices.Concat(c.u.panels...)) + len(slices.Concat(inverse.v...)); rows > 0 {
		t.Errorf("cancelled work has allocated %d rows", rows)
	}

	if !c.Factor(t.Context(), 0, filler(a)) {
		t.Fatal("not positive definite")
	}
	inverse.Invert(t.Context(), c)
	last := make([]float64, n)
	last[n-1] = 1
	solved := c.Solve(t.Context(), last)
	agree(t, "Solve and MulVec", mat.NewVecDense(n, last), column(upperOf(a).MulVec(solved)))
	agree(t, "Diagonal", mat.NewVecDense(1, solved[n-1:]), column(inverse.Diagonal()[n-1:]))
}

func TestRefusesWhatIsNotPositiveDefinite(t *testing.T) {
	for _, bad := range []float64{-1, 0, math.NaN(), math.Inf(1)} {
		for _, i := range []int{0, 100, 299} {
			a := positiveDefinite(300)
			a.SetSym(i, i, bad)
			if NewCholesky(300).Factor(t.Context(), 0, filler(a)) {
				t.Errorf("accepted %v at %d on the diagonal", bad, i)
			}
		}
	}
}

func BenchmarkFactor(b *testing.B) {
	for _, n := range []int{200, 2000} {
		u := upperOf(positiveDefinite(n))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				NewCholesky(n).Factor(b.Context(), 0, func(j int, panel []simd.Row) { copy(panel, u.panels[j]) })
			}
		})
	}
}
