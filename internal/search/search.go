// Package search decides what to try next.
package search

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/acquisition"
)

// A Request asks for a suggestion, which is a pure function of it.
type Request struct {
	Problem
	// Remaining is the number of trials left, this one included, or 0 if that is not known.
	Remaining int
	Random    *rand.Rand
	// Tried reports whether any trial has the setting.
	Tried func(u []float64) bool
}

// A Suggestion is a setting that is allowed and new.
type Suggestion struct {
	X []float64
	// Memo, if not nil, is for the next request.
	Memo []byte
	// ModelErr tells that the model failed, and X only fills a gap.
	ModelErr error
}

type memo struct {
	Members []member
	Crash   member
	EI      float64
	Plain   member
}

func Suggest(ctx context.Context, r Request) (s Suggestion, err error) {
	var us, failed, pending [][]float64
	var y []float64
	for _, o := range r.History {
		switch {
		case o == nil:
		case o.Pending:
			pending = append(pending, o.X)
		case o.Failed:
			failed = append(failed, o.X)
		case o.has(0):
			us, y = append(us, o.X), append(y, o.Outcomes[0])
		}
	}
	d := len(r.Space.Dims)
	if len(y) < 2 || len(r.History) < int(knob("init", 5)+knob("initd", 0)*float64(min(d, 10))) || floats.Min(y) == floats.Max(y) {
		s.X, err = r.spread()
		return s, err
	}
	var m memo
	_ = json.Unmarshal(r.Memo, &m)
	if m.Members == nil {
		for i, mem := range []member{{Soft: 0}, {Soft: knob("s1", 1)}, {Soft: knob("s2", 0.1)}, {Soft: 0, Rbf: true}, {Soft: 1, Rbf: true}, {Soft: -knob("fs", 0.3)}, {Rel: knob("rel", 0.1)}, {Soft: 0.01}, {Quad: true}, {Quad: true, Soft: -knob("fs", 0.3)}, {Quad: true, Soft: 1}, {Quad: true, Rel: knob("rel", 0.1)}, {Soft: knob("s3", 4), Rbf: true}, {Add: true, Soft: 1}, {Add: true}, {Rot: true, Soft: 1}, {Rot: true, Soft: 0.1}} {
			if on("m"+fmt.Sprint(i), map[bool]float64{true: 1}[i < 3]) {
				m.Members = append(m.Members, mem)
			}
		}
	}
	x := r.Space.featuresOf(us)
	n := len(y)
	choose := func(members []member, x [][]float64, y []float64) (best *model, all []*model, err error) {
		jit := make([]float64, head+d)
		for k := range d {
			jit[head+k] = knob("rml", 0) * r.Random.NormFloat64()
		}
		for i := range members {
			members[i].jit = jit
			mod, err := r.Space.fit(ctx, &members[i], x, y, nil, int(knob("evals", 8)))
			if err != nil {
				return nil, nil, err
			}
			if cold := int(knob("cold", 0)); cold > 0 && (len(r.History)+i*cold/len(members))%cold == 0 {
				fresh := members[i]
				fresh.Params = nil
				if other, err := r.Space.fit(ctx, &fresh, x, y, nil, 0); err == nil && other.score > mod.score {
					mod, members[i] = other, fresh
				}
			}
			mod.score += knob("temp", 0) * -math.Log(-math.Log(r.Random.Float64()))
			if members[i].Soft > 0 {
				mod.score += knob("wb", 0)
			}
			all = append(all, mod)
			if best == nil || mod.score > best.score {
				best = mod
			}
		}
		return best, all, nil
	}
	best, everyone, err := choose(m.Members, x, y)
	if err != nil {
		s.ModelErr = err
		s.X, err = r.spread()
		return s, err
	}
	if cut := knob("outl", 0); cut > 0 && n > 10 {
		means, stds := best.LeaveOneOut()
		extra, count := make([]float64, n), 0
		for i := range extra {
			if res := best.z[i] - means[i]; res > cut*stds[i] {
				extra[i] = res*res - cut*cut*stds[i]*stds[i]
				count++
			}
		}
		if count > 0 {
			mem := *best.mem
			if mod, err := r.Space.fit(ctx, &mem, x, y, extra, 10); err == nil && mod.score > best.score+knob("outp", 4)*float64(count) {
				everyone[slices.Index(everyone, best)] = mod
				best = mod
			}
		}
	}
	means := make([]float64, n)
	best.GradientsTo(means, nil, nil, nil, x)
	order := make([]int, n)
	floats.Argsort(slices.Clone(means), order)
	centre := us[order[0]]
	progress := 0.0
	if r.Remaining > 0 {
		progress = float64(len(r.History)) / float64(len(r.History)+r.Remaining)
	}
	box := acquisition.Box{Lower: make([]float64, d), Upper: slices.Repeat([]float64{1}, d)}
	greed := knob("sig", 1) * (1 - knob("sigend", 0)*progress)
	tol := knob("sttol", 0.001) + math.Sqrt(best.NoiseVariance())*knob("stnz", 0.5)
	stall := n - 1 - slices.IndexFunc(means, func(v float64) bool { return v < means[order[0]]+tol })
	explore := on("ex", 0) && m.EI < knob("eith", -5.5) && stall >= int(knob("st0", 3)) && (stall%int(knob("exper", 3)) != 0) == (knob("exper", 3) > 0) && (r.Remaining == 0 || r.Remaining > 3)
	surfaceOf := func(mod model) acquisition.Surface {
		om := make([]float64, n)
		mod.GradientsTo(om, nil, nil, nil, x)
		incumbent := floats.Min(om)
		if ghosts := mod.turn(r.Space.featuresOf(slices.Concat(failed, pending, us[:1]))); len(ghosts) > 1 {
			ghosts = ghosts[:len(ghosts)-1]
			values := make([]float64, len(ghosts))
			mod.PredictTo(values, nil, ghosts)
			for i := range values {
				if i >= len(failed) {
					incumbent = min(incumbent, values[i])
				} else if on("lie", 0) {
					values[i] = max(values[i], incumbent-mod.bowlAt(ghosts[i]))
				}
			}
			if gp, err := mod.Add(ghosts, values, nil); err == nil {
				mod.GP = gp
			}
		}
		if explore {
			if bar := knob("bar", 0); bar > 0 {
				return acquisition.Over(&mod, levelSet{knob("barp", 2)}, incumbent+bar)
			}
			return acquisition.Over(&mod, scaledEI{greed * knob("cyc", 2.5), mod.NoiseVariance()}, incumbent-knob("cxi", 0.05))
		}
		return acquisition.Over(&mod, scaledEI{greed, mod.NoiseVariance() * knob("aug", 0)}, incumbent-knob("xi", 0))
	}
	if explore && on("exm", 0) {
		m.Plain.Plain, m.Plain.Soft = true, knob("exsoft", 0)
		ex, ey := x, y
		if best, err = r.Space.fit(ctx, &m.Plain, ex, ey, nil, 12); err != nil {
			return s, err
		}
		everyone = nil
	}
	inner := surfaceOf(*best)
	surface := func(scores []float64, gradients, us [][]float64) { inner(scores, gradients, r.Space.featuresOf(us)) }
	if tau := knob("avg", 0); tau > 0 {
		parts, weights := []acquisition.Surface{inner}, []float64{0}
		for _, other := range everyone {
			if w := tau * (other.score - best.score); other != best && w > -2.5 {
				parts = append(parts, surfaceOf(*other))
				weights = append(weights, w+math.Log(best.warp.slope(y[order[n/4]])/other.warp.slope(y[order[n/4]])))
			}
		}
		inner = func(scores []float64, gradients, x [][]float64) {
			parts[0](scores, gradients, x)
			more := make([]float64, len(x))
			var g [][]float64
			if gradients != nil {
				g = matrix(len(x), d)
			}
			for j, part := range parts[1:] {
				part(more, g, x)
				for i := range x {
					a, b := scores[i], more[i]+weights[j+1]
					scores[i] = max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b)))
					if g != nil {
						floats.Scale(math.Exp(a-scores[i]), gradients[i])
						floats.AddScaled(gradients[i], math.Exp(b-scores[i]), g[i])
					}
				}
			}
		}
	}
	if beta, gamma := knob("edge", 0), knob("near", 0)+knob("nearend", 0)*progress; !explore && (beta > 0 || gamma > 0) {
		plain := surface
		beta *= math.Pow(float64(d+2)/float64(n+2), knob("edgep", 0))
		surface = func(scores []float64, gradients, us [][]float64) {
			plain(scores, gradients, us)
			for i, u := range us {
				for k, dim := range r.Space.Dims {
					if dim.Unordered || math.IsNaN(u[k]) || dim.Levels == 2 {
						continue
					}
					t, c := 2*u[k]-1, u[k]-centre[k]
					if math.IsNaN(c) {
						c = 0
					}
					scores[i] -= beta*t*t*t*t + gamma*c*c
					if gradients != nil {
						gradients[i][k] -= 8*beta*t*t*t + 2*gamma*c
					}
				}
			}
		}
	}
	if len(failed) > 0 {
		cx := append(slices.Clone(x), r.Space.featuresOf(failed)...)
		cy := append(make([]float64, n), slices.Repeat([]float64{1}, len(failed))...)
		crash, err := r.Space.fit(ctx, &m.Crash, cx, cy, nil, int(knob("evals", 8)))
		if err != nil {
			return s, err
		}
		ok, plain := acquisition.Over(crash.GP, noisyPI{crash.NoiseVariance(), knob("cw", 1)}, crash.warp.apply(knob("cthr", 0.5))), surface
		surface = func(scores []float64, gradients, us [][]float64) {
			plain(scores, gradients, us)
			more := make([]float64, len(us))
			var g [][]float64
			if gradients != nil {
				g = matrix(len(us), d)
			}
			ok(more, g, r.Space.featuresOf(us))
			floats.Add(scores, more)
			for i := range g {
				floats.Add(gradients[i], g[i])
			}
		}
	}
	var leaders [][]float64
	for _, i := range order[:min(n, 5)] {
		leaders = append(leaders, us[i])
	}
	peak := r.maximize(surface, box, leaders)
	if !explore {
		m.EI = max(peak.Score, -100)
	}
	s.Memo, _ = json.Marshal(m)
	if s.X = peak.X; s.X == nil {
		s.X, err = r.spread()
	}
	if on("debug", 0) {
		mu, sd := best.Predict(best.turn(r.Space.featuresOf([][]float64{s.X}))[0])
		fmt.Fprintf(os.Stderr, "  n=%d ex=%v m=%v p=%.1f ei=%.1f mu=%.3f sd=%.3f x=%.2f\n", n, explore, slices.Index(everyone, best), best.params[:min(len(best.params), 15)], peak.Score, mu-means[order[0]], sd, s.X[:min(d, 10)])
	}
	return s, err
}

type levelSet struct{ p float64 }

func (f levelSet) Score(mean, std, best float64) float64 {
	s, _, _ := f.Slopes(mean, std, best)
	return s
}
func (f levelSet) Slopes(mean, std, best float64) (float64, float64, float64) {
	s, a, b := acquisition.PI{}.Slopes(mean, std, best)
	std += 1e-12
	return s + f.p*math.Log(std), a, b + f.p/std
}

type scaledEI struct{ greed, noise float64 }

func (f scaledEI) Score(mean, std, best float64) float64 {
	s, _, _ := f.Slopes(mean, std, best)
	return s
}
func (f scaledEI) Slopes(mean, std, best float64) (float64, float64, float64) {
	if k := knob("ucb", 0); k > 0 {
		return acquisition.UCB{Kappa: k}.Slopes(mean, std, best)
	}
	s, a, b := acquisition.EI{}.Slopes(mean, std*f.greed, best)
	b *= f.greed
	if f.noise > 0 {
		t := f.noise + std*std
		q := math.Sqrt(f.noise / t)
		s += math.Log(1 - q + 1e-12)
		b += q * std / t / (1 - q + 1e-12)
	}
	return s, a, b
}

type noisyPI struct{ noise, weight float64 }

func (f noisyPI) Score(mean, std, best float64) float64 {
	s, _, _ := f.Slopes(mean, std, best)
	return s
}
func (f noisyPI) Slopes(mean, std, best float64) (float64, float64, float64) {
	t := math.Sqrt(std*std + f.noise)
	s, a, b := acquisition.PI{}.Slopes(mean, t, best)
	return f.weight * s, f.weight * a, f.weight * b * std / t
}

func (r Request) maximize(surface acquisition.Surface, box acquisition.Box, leaders [][]float64) acquisition.Peak {
	d, rng := len(r.Space.Dims), r.Random
	var candidates [][]float64
	keep := func(u []float64) {
		for k, dim := range r.Space.Dims {
			if !dim.Unordered {
				u[k] = clamp(u[k], box.Lower[k], box.Upper[k])
			}
		}
		if r.Space.snap(u, rng) {
			candidates = append(candidates, u)
		}
	}
	for range int(knob("glob", 96)) {
		u := make([]float64, d)
		for k := range u {
			if u[k] = rng.Float64(); !r.Space.Dims[k].Unordered {
				u[k] = 0.5 + (u[k]-0.5)*knob("wide", 1)
			}
		}
		keep(u)
	}
	far := acquisition.Rank(surface, candidates)
	candidates = nil
	for i := range int(knob("pert", 192)) {
		u := slices.Clone(leaders[i%2*rng.IntN(len(leaders))])
		share, step := math.Pow(float64(d), -rng.Float64()), math.Pow(0.005, rng.Float64())
		forced := rng.IntN(d)
		for k, dim := range r.Space.Dims {
			if k != forced && rng.Float64() > share {
				continue
			}
			if dim.Unordered {
				if k == forced || rng.Float64() < step {
					u[k] = rng.Float64()
				}
			} else {
				sd := step * (box.Upper[k] - box.Lower[k]) / 2
				if dim.Levels > 0 && k == forced {
					sd = max(sd, 1/float64(dim.Levels))
				}
				u[k] += sd * rng.NormFloat64()
			}
		}
		keep(u)
	}
	ranked := acquisition.Rank(surface, candidates)
	ranked = slices.CompactFunc(ranked, func(a, b acquisition.Peak) bool { return r.Space.same(a.X, b.X) })
	starts := slices.Clone(ranked[:min(len(ranked), int(knob("starts", 8)))])
	ranked = append(ranked, far...)
	starts = append(starts, far[:min(len(far), int(knob("farst", 4)))]...)
	for i := range starts {
		starts[i].X = slices.Clone(starts[i].X)
	}
	if slices.ContainsFunc(r.Space.Dims, func(d Dim) bool { return !d.Unordered }) {
		peaks := acquisition.Climb(surface, starts, func(u []float64) acquisition.Box {
			b := acquisition.Box{Lower: slices.Clone(box.Lower), Upper: slices.Clone(box.Upper)}
			for k, dim := range r.Space.Dims {
				if dim.Unordered || math.IsNaN(u[k]) {
					b.Lower[k], b.Upper[k] = u[k], u[k]
				}
			}
			return b
		}, int(knob("steps", 16)))
		candidates = nil
		for _, p := range peaks {
			keep(p.X)
		}
		ranked = append(ranked, acquisition.Rank(surface, candidates)...)
	}
	top := func() acquisition.Peak {
		slices.SortStableFunc(ranked, func(a, b acquisition.Peak) int { return cmp.Compare(b.Score, a.Score) })
		for _, p := range ranked {
			if !r.Tried(p.X) {
				return p
			}
		}
		return acquisition.Peak{}
	}
	best := top()
	for round := 0; round < int(knob("sweeps", 4)) && len(ranked) > 0; round++ {
		candidates = nil
		from := [][]float64{best.X}
		if round == 0 && !r.Space.same(ranked[0].X, best.X) {
			from = append(from, ranked[0].X)
		}
		for _, base := range from {
			for k, dim := range r.Space.Dims {
				if dim.Levels < 2 || base == nil || math.IsNaN(base[k]) {
					continue
				}
				at := dim.Level(base[k])
				for level := max(0, at-12); level < min(dim.Levels, at+13); level++ {
					if level != at && (dim.Unordered || dim.Levels <= 12 || level == at-1 || level == at+1) {
						u := slices.Clone(base)
						u[k] = dim.At(level)
						keep(u)
					}
				}
			}
		}
		ranked = append(ranked, acquisition.Rank(surface, candidates)...)
		next := top()
		if best.X != nil && next.Score <= best.Score {
			break
		}
		best = next
	}
	return best
}
