package search

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

type member struct {
	Soft            float64
	Rbf             bool
	Rel             float64
	Quad            bool
	Add, Rot, Plain bool
	jit             []float64
	Params          []float64
	Score           float64
}

type model struct {
	*surrogate.GP
	warp   warp
	score  float64
	params []float64
	x      [][]float64
	z      []float64
	rot    *mat.Dense
	mem    *member
	bowl   func(x, g []float64) float64
}

func (m *model) turn(x [][]float64) [][]float64 {
	if m.rot == nil || len(x) == 0 {
		return x
	}
	out := matrix(len(x), len(x[0]))
	for i := range x {
		for k := range out[i] {
			out[i][k] = floats.Dot(m.rot.RawRowView(k), x[i])
		}
	}
	return out
}

func (m *model) GradientsTo(means, stds []float64, a, b, x [][]float64) {
	m.GP.GradientsTo(means, stds, a, b, m.turn(x))
	defer func() {
		if m.bowl != nil {
			for i := range x {
				var g []float64
				if a != nil {
					g = a[i]
				}
				means[i] += m.bowl(x[i], g)
			}
		}
	}()
	if m.rot != nil {
		for _, g := range slices.Concat(a, b) {
			old := slices.Clone(g)
			clear(g)
			for k, v := range old {
				floats.AddScaled(g, v, m.rot.RawRowView(k))
			}
		}
	}
}

func (s Space) rotation(x [][]float64, y []float64, nums []int) *mat.Dense {
	d := len(nums)
	order := make([]int, len(y))
	floats.Argsort(slices.Clone(y), order)
	top := order[:min(len(y), max(int(knob("rk", 2)*float64(d))+2, int(knob("rf", 0.3)*float64(len(y)))))]
	cov := mat.NewSymDense(d, nil)
	v := mat.NewVecDense(d, nil)
	for rank, i := range top {
		for a, k := range nums {
			v.SetVec(a, x[i][k]-x[top[0]][k])
		}
		if nrm := v.Norm(2); nrm > 0 {
			cov.SymRankOne(cov, math.Log(float64(len(top)+1)/float64(rank+1))*math.Pow(nrm, -knob("rn", 1)), v)
		}
	}
	var e mat.EigenSym
	e.Factorize(cov, true)
	var vec mat.Dense
	e.VectorsTo(&vec)
	vals := e.Values(nil)
	rot := mat.NewDense(len(x[0]), len(x[0]), nil)
	for k := range x[0] {
		rot.Set(k, k, 1)
	}
	mean := floats.Sum(vals)/float64(d) + 1e-300
	for a, k := range nums {
		f := math.Pow(vals[a]/mean+0.01, -knob("rp", 0.15))
		for b, l := range nums {
			rot.Set(k, l, f*vec.At(b, a))
		}
	}
	return rot
}

func (s Space) features(dst, u []float64) []float64 {
	for k, dim := range s.Dims {
		dst[k] = u[k] - 0.5
		if math.IsNaN(u[k]) {
			if dst[k] = 0; dim.Unordered {
				dst[k] = -1
			}
		}
	}
	return dst
}

func (s Space) featuresOf(us [][]float64) [][]float64 {
	x := matrix(len(us), len(s.Dims))
	for i, u := range us {
		s.features(x[i], u)
	}
	return x
}

// params: a, b, c, noise, addshift, lengths...
const head = 5

func (s Space) priorMean() []float64 {
	d := float64(len(s.Dims))
	p := []float64{knob("a", 0), knob("b", -1), knob("c", -3), knob("nz", -6), knob("sh", 0)}
	for _, dim := range s.Dims {
		l := knob("l", 0.5) * math.Sqrt(d)
		if dim.Unordered {
			l *= knob("lcat", 1.5)
		}
		p = append(p, math.Log(l))
	}
	return p
}

type tied struct {
	expand  []int
	shifted []bool
	mean    []float64
	params  *[]float64
	prior   *float64
	evals   int
	quad    bool
}

func (t tied) logPrior(grad, p []float64) float64 {
	sum := 0.0
	for i, sd := range []float64{knob("sa", 1), knob("sb", 2), knob("sc", 2.5), knob("snz", 3), knob("ssh", 0.7)} {
		if t.quad && i < 2 {
			sd = 3
		}
		if i == 0 && p[0] > t.mean[0] {
			sd = max(sd, knob("saup", 0))
		}
		sum -= math.Log(sd) * map[bool]float64{true: 0, false: 1}[i == 0 && !t.quad]
		z := (p[i] - t.mean[i]) / sd
		sum -= z * z / 2
		grad[i] -= z / sd
	}
	dev := make([]float64, len(p)-head)
	for i := range dev {
		dev[i] = p[head+i] - t.mean[head+i]
	}
	if nu := knob("nu", 0); nu > 0 {
		sd, shared := knob("sl", 0.7), knob("sls", 0.7)
		m := 0.0
		for range 5 {
			num, den := 0.0, 1/(shared*shared)
			for _, v := range dev {
				w := (nu + 1) / (nu*sd*sd + (v-m)*(v-m))
				num, den = num+w*v, den+w
			}
			m = num / den
		}
		sum -= m * m / (2 * shared * shared)
		for i, v := range dev {
			sum -= (nu + 1) / 2 * math.Log1p((v-m)*(v-m)/(nu*sd*sd))
			grad[head+i] -= (nu + 1) * (v - m) / (nu*sd*sd + (v-m)*(v-m))
		}
		return sum
	}
	return sum + kernels.LogNormal{Median: 1, Sigma: knob("sl", 0.7), Shared: knob("sls", 0.7)}.LogDensity(grad[head:], dev)
}

func (t tied) full(p []float64) []float64 {
	x := make([]float64, len(t.expand))
	for i, j := range t.expand {
		if x[i] = p[j]; t.shifted[i] {
			x[i] += p[4]
		}
	}
	return x
}

func (t tied) Minimize(ctx context.Context, problem surrogate.Problem) ([]float64, error) {
	n := len(t.mean)
	lower, upper := slices.Repeat([]float64{-6}, n), slices.Repeat([]float64{6}, n)
	lower[0], lower[1], lower[2], lower[3], upper[3] = -16, -16, -16, knob("nzmin", -20), 1
	upper[0] = 10
	g := make([]float64, len(t.expand))
	sc := slices.Repeat([]float64{1}, n)
	if on("pre", 1) {
		sc[0], sc[1], sc[2], sc[3] = 1.5, 2, 2.5, 4
		if t.quad {
			sc[0], sc[1] = 4, 4
		}
	}
	start := slices.Clone(*t.params)
	for i := range sc {
		start[i], lower[i], upper[i] = start[i]/sc[i], lower[i]/sc[i], upper[i]/sc[i]
	}
	p, err := surrogate.LBFGS{Evaluations: t.evals, Tolerance: knob("tol", 0.02)}.Minimize(ctx, surrogate.Problem{
		Start: start, Lower: lower, Upper: upper,
		Loss: func(grad, q []float64) float64 {
			p := floats.MulTo(make([]float64, n), q, sc)
			loss := problem.Loss(g, t.full(p))
			clear(grad)
			loss -= t.logPrior(grad, p)
			for i := range grad {
				grad[i] = -grad[i]
			}
			for i, j := range t.expand {
				if grad[j] += g[i]; t.shifted[i] {
					grad[4] += g[i]
				}
			}
			floats.Mul(grad, sc)
			return loss
		},
	})
	if err != nil {
		return nil, err
	}
	floats.Mul(p, sc)
	*t.params, *t.prior = p, t.logPrior(make([]float64, n), p)
	return t.full(p), nil
}

func (s Space) fit(ctx context.Context, m *member, x [][]float64, y, extra []float64, evals int) (*model, error) {
	d := len(s.Dims)
	var cats, nums []int
	for k, dim := range s.Dims {
		if dim.Unordered {
			cats = append(cats, k)
		} else {
			nums = append(nums, k)
		}
	}
	ones := slices.Repeat([]float64{1}, d)
	var prior float64
	t := tied{mean: s.priorMean(), params: &m.Params, prior: &prior, evals: evals, quad: m.Quad}
	if m.Quad {
		t.mean[0], t.mean[1], t.mean[2] = knob("qa", -3), knob("qa", -3)-1, knob("qc", 0.5)
	}
	if m.Add {
		t.mean[0], t.mean[1], t.mean[4], t.quad = knob("aa", -2), 0, knob("ash", -1), true
	}
	if m.Plain {
		t.mean[1], t.mean[2] = knob("exb", -4), knob("exc", -6)
		for k := range d {
			t.mean[head+k] += knob("exl", 0)
		}
	}
	var rot *mat.Dense
	if m.Rot && len(nums) > 1 {
		rot = s.rotation(x, y, nums)
		x = (&model{rot: rot}).turn(x)
	}
	if m.Rbf {
		for k := range d {
			t.mean[head+k] += knob("rbfl", -0.3)
		}
	}
	for i, v := range m.jit {
		t.mean[i] += v
	}
	if m.Params == nil {
		m.Params = slices.Clone(t.mean)
		t.evals = 30
	}
	if need := (d + 1) * (d + 2) / 2; m.Quad && on("qreset", 0) && len(y) > need && (len(y)-need)%3 == 1 && m.Params[0] > -7 {
		copy(m.Params, t.mean)
		m.Params[0], m.Params[1], m.Params[3] = -10, -10, -14
	}
	add := func(j int, sh bool) { t.expand, t.shifted = append(t.expand, j), append(t.shifted, sh) }
	main := kernels.Matern52(ones...)
	if m.Rbf {
		main = kernels.RBF(ones...)
	}
	terms := []kernels.Kernel{kernels.Product(kernels.Constant(1), main)}
	add(0, false)
	for k := range d {
		add(head+k, false)
	}
	if on("add", 1) && d > 1 {
		terms = append(terms, kernels.Product(kernels.Constant(1), kernels.Additive(ones...)))
		add(1, false)
		for k := range d {
			add(head+k, true)
		}
	}
	if on("quad", 1) && len(nums) > 0 {
		s0 := float64(len(nums)) / 12
		q := kernels.Power(kernels.Fixed(kernels.DotProduct(math.Sqrt(s0)), "sigma0"), 2)
		terms = append(terms, kernels.Product(kernels.Constant(1), kernels.Fixed(kernels.Constant(1/(s0*s0)), "variance"), kernels.On(q, nums...)))
		add(2, false)
	}
	if c := knob("const", 0); c > 0 {
		terms = append(terms, kernels.Fixed(kernels.Constant(c), "variance"))
	}
	add(3, false)
	w := newWarp(y, m.Soft, map[bool]float64{true: knob("expess", 0), false: knob("pess", 0)}[m.Plain])
	z := w.all(y)
	var bowl func(x, g []float64) float64
	if shrink := knob("bowl", 0); shrink > 0 && rot == nil && !m.Quad && floats.Max(y) != 1 {
		c, beta, off := x[floats.MinIdx(y)], 1.0, 0.0
		wt := make([]float64, d)
		for _, k := range nums {
			wt[k] = math.Exp(-2 * m.Params[head+k])
		}
		pw, eps := knob("bowlp", 0.5), 0.01*floats.Sum(wt)/12+1e-12
		bowl = func(x, g []float64) float64 {
			r2 := eps
			for k := range x {
				r2 += wt[k] * (x[k] - c[k]) * (x[k] - c[k])
			}
			v := beta * math.Pow(r2, pw)
			for k := range g {
				g[k] += v * pw / r2 * 2 * wt[k] * (x[k] - c[k])
			}
			return v + off
		}
		phi := make([]float64, len(x))
		for i := range x {
			phi[i] = bowl(x[i], nil)
		}
		_, b := stat.LinearRegression(phi, z, nil, false)
		if !(b > 0) {
			b = 0
		}
		beta = shrink * b
		off = -beta * stat.Mean(phi, nil)
		for i := range z {
			z[i] -= bowl(x[i], nil)
		}
	}
	noise := surrogate.LearnedNoise(1)
	if m.Rel > 0 || extra != nil {
		each := make([]float64, len(y))
		for i := range each {
			each[i] = math.Pow(m.Rel*w.reduced(y[i])*w.slope(y[i]), 2)
			if extra != nil {
				each[i] += extra[i]
			}
		}
		noise = noise.Plus(each)
	}
	gp, err := surrogate.Fit(ctx, x, z, surrogate.Options{Kernel: kernels.Unordered(kernels.Sum(terms...), cats...), Raw: true, Noise: noise, Optimizer: t})
	if err != nil {
		return nil, fmt.Errorf("fit: %w", err)
	}
	score := gp.LogMarginalLikelihood() + prior
	if m.Rot {
		score -= knob("rpen", 1) * float64(d)
	}
	for _, v := range y {
		score += math.Log(w.slope(v))
	}
	if wt := knob("loo", 0); wt > 0 {
		mu, sd := gp.LeaveOneOut()
		cut := slices.Sorted(slices.Values(y))[min(len(y)-1, int(knob("look", 2)*float64(d+1)), len(y)/2)]
		score *= knob("lml", 0.3)
		for i, v := range y {
			if v <= cut {
				r := (z[i] - mu[i]) / sd[i]
				score += wt * (-2.5*math.Log1p(r*r/4) - math.Log(sd[i]) + math.Log(w.slope(v)))
			}
		}
	}
	m.Score = score
	return &model{gp, w, score, m.Params, x, z, rot, m, bowl}, nil
}

func (m *model) bowlAt(x []float64) float64 {
	if m.bowl == nil {
		return 0
	}
	return m.bowl(x, nil)
}
