package surrogate

import (
	"context"
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
)

const (
	// Newton's method ends after a move this small, in log odds. Its error is then about the square of that.
	newtonTolerance = 1e-5
	// maxNewtonSteps ends a search that rounding keeps from converging.
	maxNewtonSteps = 100
	// A step is halved while it lowers the objective by more than rounding would, up to maxHalvings times.
	objectiveSlack = 1e-9
	maxHalvings    = 30
)

// laplace approximates the posterior of one class's log odds f by a Gaussian at its mode (GPML, section 3.4).
// With π = logistic(f) and S² = diag(π(1-π)), which is GPML's W, its factor is that of B = I + SKS.
type laplace struct {
	classModel
	targets     []float64    // 1 in the class, and 0 outside it
	covariances linalg.Upper // K
}

// A classModel is what a classifier keeps of a laplace.
type classModel struct {
	posterior
	mode []float64
}

// An iterate is a point of the search for the mode.
type iterate struct {
	alpha     []float64
	f         []float64 // Kα
	objective float64   // Ψ = ln p(y|f) - ½fᵀK⁻¹f
}

// newLaplace sets a class against the rest. covariances is room for K. The model is not yet conditioned.
func newLaplace(g gram, covariances linalg.Upper, labels []int, class int) *laplace {
	targets := make([]float64, g.n)
	for i, label := range labels {
		if label == class {
			targets[i] = 1
		}
	}
	m := &laplace{targets: targets, covariances: covariances}
	m.posterior = posterior{gram: g, factor: linalg.NewCholesky(g.n), rowScales: make([]float64, g.n)}
	return m
}

// conditionWith implements trainable.
func (m *laplace) conditionWith(ctx context.Context, values []float64) (logLikelihood float64, err error) {
	copy(m.values, values)
	err = m.condition(ctx)
	return m.logLikelihood, err
}

// condition finds the mode by Newton's method, and the approximate likelihood (GPML, algorithm 3.1).
func (m *laplace) condition(ctx context.Context) error {
	m.fillCovariances(ctx)
	if err := ctx.Err(); err != nil {
		return err
	}

	current := m.firstIterate()
	moved := math.Inf(1)
	for step := 0; ; step++ {
		if !m.factorAt(ctx, current.f) {
			return ErrNotPositiveDefinite
		}
		if moved < newtonTolerance || step == maxNewtonSteps {
			break
		}
		next := m.newtonStep(ctx, current)
		moved = floats.Distance(current.f, next.f, math.Inf(1))
		current = next
	}
	m.setAlpha(current.alpha)
	m.mode = current.f
	m.logLikelihood = current.objective - m.factor.LogDet()/2
	return nil
}

// fillCovariances computes K. If ctx ends, it soon leaves it unfinished.
func (m *laplace) fillCovariances(ctx context.Context) {
	cost := m.entryCost() * time.Duration(m.n*m.n/2)
	parallel.For(len(m.groups), cost, func(j int) {
		if ctx.Err() == nil {
			m.fillPanel(j, m.covariances.Panel(j), 0)
		}
	})
}

// firstIterate is zero, or a warm start from the α of the last hyperparameters if that is better.
func (m *laplace) firstIterate() iterate {
	zero := m.newIterate(make([]float64, m.n), make([]float64, m.n))
	if m.alpha == nil {
		return zero
	}
	warm := m.newIterate(m.alpha, m.covariances.MulVec(m.alpha))
	if warm.objective > zero.objective {
		return warm
	}
	return zero
}

// newIterate evaluates the objective at f = Kα.
func (m *laplace) newIterate(alpha, f []float64) iterate {
	objective := -floats.Dot(alpha, f) / 2
	for i, target := range m.targets {
		sign := 2*target - 1
		objective += logLogistic(sign * f[i])
	}
	return iterate{alpha: alpha, f: f, objective: objective}
}

// factorAt computes S at f and factors B. It reports whether B is positive definite.
func (m *laplace) factorAt(ctx context.Context, f []float64) bool {
	for i, v := range f {
		m.rowScales[i] = 0.5 / math.Cosh(v/2) // √(π(1-π)), without cancellation
	}
	scales := linalg.RowsOf(m.rowScales)
	return m.factor.Factor(ctx, 0, func(j int, panel []simd.Row) {
		copy(panel, m.covariances.Panel(j))
		for i := range j + 1 {
			scaleTile(panel[i*lanes:][:m.tileHeight(i)], scales, i, j)
		}
		for l := range linalg.Width(m.n, j) {
			panel[j*lanes+l][l]++
		}
	})
}

// newtonStep follows factorAt, and returns the next iterate. It backtracks if the full step overshoots.
func (m *laplace) newtonStep(ctx context.Context, from iterate) iterate {
	b := make([]float64, m.n) // S²f + ∇ln p(y|f)
	for i, s := range m.rowScales {
		b[i] = s*s*from.f[i] + m.targets[i] - logistic(from.f[i])
	}
	alpha := m.solveNewton(ctx, b)
	f := m.covariances.MulVec(alpha)

	next := m.newIterate(alpha, f)
	for halvings := 0; halvings < maxHalvings && next.objective < from.objective-objectiveSlack; halvings++ {
		for i := range alpha {
			alpha[i] = (alpha[i] + from.alpha[i]) / 2
			f[i] = (f[i] + from.f[i]) / 2
		}
		next = m.newIterate(alpha, f)
	}
	return next
}

// solveNewton returns (I + S²K)⁻¹b, which by the matrix inversion lemma is b - SB⁻¹SKb.
func (m *laplace) solveNewton(ctx context.Context, b []float64) []float64 {
	v := m.covariances.MulVec(b)
	floats.Mul(v, m.rowScales)
	v = m.factor.Solve(ctx, v)
	floats.Mul(v, m.rowScales)
	return floats.SubTo(v, b, v)
}

// likelihoodGradient follows GPML's algorithm 5.1, with its terms gathered into one matrix of weights:
//
//	ααᵀ - SB⁻¹S + uαᵀ + αuᵀ = αvᵀ + vαᵀ - SB⁻¹S, with v = u + α/2
//
// u accounts for the mode's own movement with the hyperparameters.
func (m *laplace) likelihoodGradient(ctx context.Context, inverse *linalg.Inverse) []float64 {
	inverse.Invert(ctx, m.factor)
	if ctx.Err() != nil {
		return nil
	}
	byMode := inverse.Diagonal() // becomes the likelihood's derivative by the mode
	for i, f := range m.mode {
		byMode[i] = (1 - byMode[i]) * (logistic(f) - 0.5)
	}
	v := m.solveNewton(ctx, byMode) // u, so far
	floats.AddScaled(v, 0.5, m.alpha)

	vRows := linalg.RowsOf(v)
	minusV := negatedRowsOf(v)
	alphaRows := linalg.RowsOf(m.alpha)
	scales := linalg.RowsOf(m.rowScales)
	return m.gradient(ctx, func(dst []simd.Row, i, j int) {
		inverse.SubtractTile(dst, i, j)
		scaleTile(dst, scales, i, j)
		addOuter(dst, m.minusAlpha, vRows, i, j)
		addOuter(dst, minusV, alphaRows, i, j)
	})
}
