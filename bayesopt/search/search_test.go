package search

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/internal/model"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/xslices"
)

// newRequest has random trials in three dimensions, some of them failed and some pending.
func newRequest(n, objectives, constraints int) Request {
	var d history.Definition
	for _, name := range []string{"x", "y", "z"} {
		d.Params = append(d.Params, space.Float(name, 0, 1).Spec())
	}
	d.Objectives = make([]history.Objective, objectives)
	d.Constraints = make([]history.Constraint, constraints)
	snapshot := &history.Snapshot{Definition: d, Encoding: d.Encoding(), Outcomes: d.Outcomes()}
	rng := rand.New(rand.NewPCG(uint64(n), 1))
	for i := range n {
		u := snapshot.Encoding.Region().Draw(1, rng)
		o := &history.Observation{X: u, Pending: i%9 == 8}
		o.Failed = !o.Pending && u[0] > 0.85
		if !o.Pending && !o.Failed {
			for j := range objectives + constraints {
				o.Outcomes = append(o.Outcomes, math.Sin(3*u[j%3]+float64(j))+u[2]*u[1]-0.6+0.02*rng.NormFloat64())
			}
			o.StdErrs, o.Measured = make([]float64, len(o.Outcomes)), true
			o.Feasible = !slices.ContainsFunc(o.Outcomes[objectives:], func(excess float64) bool { return excess > 0 })
		}
		snapshot.Observations = append(snapshot.Observations, o)
	}
	return Request{Snapshot: snapshot, Random: rng, Tried: func(space.Point) bool { return false }}
}

// sourceOf has random results in some of a request's parameters, for its metric without a name.
func sourceOf(params ...string) history.Source {
	rng := rand.New(rand.NewPCG(uint64(len(params)), 2))
	source := history.Source{Name: params[0]}
	for range 30 {
		result := history.Outcome{Point: space.Point{}, Metrics: history.Metrics{}}
		for _, name := range params {
			value := rng.Float64()
			result.Point[name] = value
			result.Metrics[""] += math.Sin(3 * value)
		}
		source.Results = append(source.Results, result)
	}
	return source
}

// circle gives the first parameter two inputs, as an angle would have.
type circle struct{}

func (circle) Inputs() []space.Input { return make([]space.Input, 4) }

func (circle) Embed(x, u []float64) {
	sin, cos := math.Sincos(2 * math.Pi * u[0])
	copy(x, []float64{sin / 2, cos / 2, u[1] - 0.5, u[2] - 0.5})
}

func (circle) Pullback(byCoordinate, byInput, u []float64) {
	sin, cos := math.Sincos(2 * math.Pi * u[0])
	copy(byCoordinate, []float64{math.Pi * (cos*byInput[0] - sin*byInput[1]), byInput[2], byInput[3]})
}

func TestScoresHaveTheGradientsThatTheyClaim(t *testing.T) {
	for _, c := range []struct {
		objectives, constraints int
		f                       acquisition.Function
		embedding               space.Embedding
		isRough, hasSources     bool
	}{
		{objectives: 1},
		{objectives: 1, isRough: true},
		{objectives: 1, constraints: 1, isRough: true, embedding: circle{}},
		{objectives: 1, constraints: 2, f: acquisition.UCB{}},
		{objectives: 1, f: acquisition.PI{}},
		{objectives: 2, constraints: 1},
		{objectives: 1, isRough: true, hasSources: true},
		{objectives: 2, constraints: 1, hasSources: true},
		{objectives: 3},
		{objectives: 4},
		{objectives: 1, constraints: 1, embedding: circle{}},
	} {
		request := newRequest(16, c.objectives, c.constraints)
		s, err := GP{Acquisition: c.f}.newStep(t.Context(), request)
		if err == nil && c.hasSources {
			request.Definition.Sources = []history.Source{sourceOf("x", "y", "z"), sourceOf("z", "x")}
			err = s.learnFromSources(t.Context(), request.Snapshot, &memo{})
		}
		if err != nil || c.hasSources != (len(s.Informants) > 0) {
			t.Fatal(len(s.Informants), err)
		}
		s.config.Committee, s.config.SmoothOdds = c.isRough, math.Inf(-1)
		if c.embedding != nil {
			s.Region.Embedding = c.embedding
		}
		sc, err := s.score(t.Context(), &fits{})
		if err != nil {
			t.Fatal(err)
		}
		if sc.isRough != c.isRough {
			t.Fatalf("%+v: the score is not of that kind", c)
		}
		surface := s.overSettings(s.sum(sc.terms))
		at := func(u []float64) float64 { return acquisition.Rank(surface, [][]float64{u})[0].Score }
		draws := s.allowed(200, func(int) []float64 { return s.Region.Draw(1, s.rng) })
		for _, peak := range acquisition.Rank(surface, draws)[:10] {
			got := xslices.Matrix(1, 3)
			surface([]float64{0}, got, [][]float64{peak.X})
			want := fd.Gradient(nil, at, peak.X, &fd.Settings{Formula: fd.Central, Step: 1e-4})
			if !floats.EqualApprox(got[0], want, 1e-2) {
				t.Errorf("%+v: the gradient is %v, want %v", c, got[0], want)
			}
		}
	}
}

func TestBoxesCoverWhatAFrontDoesNotDominateOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	s, err := GP{}.newStep(t.Context(), newRequest(9, 1, 0))
	if err != nil {
		t.Fatal(err)
	}
	task := model.Task{Data: s.Data(s.All().Done, 0), Specs: s.Specs()}
	m, err := new(model.Selection).Select(t.Context(), s.Problem, task)
	if err != nil {
		t.Fatal(err)
	}
	for round := range 200 {
		count := 2 + round%2
		points, all := xslices.Matrix(1+rng.IntN(12), count), []int{}
		for i, point := range points {
			for j := range point {
				point[j] = float64(rng.IntN(6)) // with many ties
			}
			all = append(all, i)
		}
		undominated := xslices.Pick(points, history.Undominated(all, func(i int) []float64 { return points[i] }))
		f := front{points: undominated, reference: slices.Repeat([]float64{7}, count)}
		h := s.newHypervolume(slices.Repeat([]fantasy{{Model: m}}, count), f)
		for range 50 {
			probe := []float64{7.9*rng.Float64() - 1, 7.9*rng.Float64() - 1, 7.9*rng.Float64() - 1}[:count]
			beaten := slices.ContainsFunc(points, func(point []float64) bool {
				return slices.EqualFunc(point, probe, func(a, b float64) bool { return a <= b })
			})
			if boxes := h.boxesHolding(probe); boxes > 1 || beaten == (boxes == 1) {
				t.Fatalf("%v lies in %d boxes of %v", probe, boxes, points)
			}
		}
	}
}

func (h *hypervolume) boxesHolding(probe []float64) (count int) {
	for _, b := range h.boxes {
		inside := true
		for j, s := range b {
			inside = inside && h.levels[j][s.low] < probe[j] && probe[j] < h.levels[j][s.high]
		}
		if inside {
			count++
		}
	}
	return count
}

func TestAnyMemoIsValid(t *testing.T) {
	for _, memo := range []string{
		"",
		"junk",
		`{"whole":{"outcomes":[{"logs":[[1],[],null,[2],[3],[]],"champion":9,"turns":-4}],"leader":1e3}}`,
		`{"whole":{"leader":99}}`,
	} {
		r := newRequest(64, 1, 0)
		r.Memo = []byte(memo)
		if s, err := (GP{}).Sample(t.Context(), r); err != nil || s.ModelErr != nil || s.Memo == nil {
			t.Errorf("with %q: %v, %v", memo, err, s.ModelErr)
		}
	}
}

func TestTheCommitteeChoosesOnlyForARoughObjective(t *testing.T) {
	const requests = 20
	turnsOfCommittee := func(wobble float64, isNoisy bool) (turns int) {
		for n := range requests {
			r := newRequest(60+n, 1, 0)
			r.Outcomes[0].Noisy = isNoisy
			for _, o := range r.Observations {
				if o.Measured {
					bowl := floats.Distance(o.X, []float64{0.3, 0.6, 0.4}, 2)
					o.Outcomes[0] = (0.1 + bowl*bowl) * math.Exp(wobble*r.Random.NormFloat64())
				}
			}
			s, err := GP{}.newStep(t.Context(), r)
			if err != nil {
				t.Fatal(err)
			}
			sc, err := s.score(t.Context(), &fits{})
			if err != nil {
				t.Fatal(err)
			}
			if sc.isRough {
				turns++
			}
		}
		return turns
	}
	smooth, rough, noisy := turnsOfCommittee(0, false), turnsOfCommittee(0.5, false), turnsOfCommittee(0.5, true)
	if smooth > 0 || rough < requests/4 || noisy > 0 {
		t.Errorf("of %d turns, it has %d if smooth, %d if rough and %d if noisy", requests, smooth, rough, noisy)
	}
}
