package optuna

// This file takes in what has happened in Optuna's study.

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// News is what has become of a trial.
type News struct {
	Number int
	State  string
	// Params may leave out those that earlier news had.
	Params []Draw
	// Enqueued has the values that a running trial was given in advance.
	Enqueued []Draw
	// Claim is the latest that a sampler has stored with it, if that is new.
	Claim Claim

	// These count once the trial has finished. Each step of the curve is a position and a value.
	Values      []Number
	Curve       [][2]Number
	Constraints map[string]Number
}

// A Draw is a parameter's value, in Optuna's internal form, and the distribution that it is of.
type Draw struct {
	Name         string `json:"name"`
	Distribution string `json:"distribution"`
	Value        Number `json:"value"`
}

// A Number may also be written "NaN", "Infinity" or "-Infinity".
type Number float64

// UnmarshalJSON implements json.Unmarshaler.
func (n *Number) UnmarshalJSON(body []byte) error {
	value, err := strconv.ParseFloat(strings.Trim(string(body), `"`), 64)
	*n = Number(value)
	return err
}

// A liveTrial is a trial as a sampler follows it.
type liveTrial struct {
	trial
	ranges   map[*parameter]*distribution // that its values are drawn from
	asked    map[*parameter]bool          // of this sampler
	enqueued map[*parameter]any

	// plan is the setting that this sampler has chosen for it, and claim that of another. Either may be nil.
	plan  bayesopt.Point
	claim Claim
	// attempts counts its plans since it last got a value.
	attempts int
	// These are the sampler's clock at its latest plan, and at the latest news of it.
	plannedAt, heardAt int

	// isRefused marks what is no trial, but a plan that turned out to lie outside a range.
	isRefused bool

	forecast bayesopt.Metrics
	seen     *sighting // nil while it is out of date
}

// Tell takes in news of a trial. That of a finished trial changes nothing.
func (s *Sampler) Tell(news News) error {
	state, err := parseState(news.State)
	if err != nil {
		return inTrial(news.Number, err)
	}
	t := s.follow(news.Number)
	if t.state.Finished() {
		return nil
	}
	if err := s.takeDraws(t, news); err != nil {
		return inTrial(news.Number, err)
	}
	if news.Claim != nil {
		t.claim = news.Claim
	}
	s.clock++
	t.heardAt = s.clock
	t.state = state
	if state.Finished() {
		s.takeResult(t, news)
		t.noteImposed()
	}
	t.seen = nil
	s.checkConditions(t)
	return nil
}

// follow returns the trial of a number, which may be new.
func (s *Sampler) follow(number int) *liveTrial {
	if t, known := s.byNumber[number]; known {
		return t
	}
	t := &liveTrial{
		trial:    newTrial(number, bayesopt.Running),
		ranges:   map[*parameter]*distribution{},
		asked:    map[*parameter]bool{},
		enqueued: map[*parameter]any{},
	}
	s.byNumber[number] = t
	s.trials = append(s.trials, t)
	return t
}

func (s *Sampler) takeDraws(t *liveTrial, news News) error {
	for _, draw := range news.Params {
		p, d, value, err := s.read(draw)
		if err != nil {
			return err
		}
		s.use(t, p, d)
		t.point[p.name] = value
	}
	for _, draw := range news.Enqueued {
		if s.params[draw.Name] == nil {
			continue
		}
		p, _, value, err := s.read(draw)
		if err != nil {
			return err
		}
		t.enqueued[p] = value
	}
	return nil
}

func (s *Sampler) read(draw Draw) (*parameter, *distribution, any, error) {
	p, d, err := s.lookUp(draw.Name, draw.Distribution)
	if err != nil {
		return nil, nil, nil, err
	}
	value, err := d.external(float64(draw.Value))
	if err != nil {
		return nil, nil, nil, fmt.Errorf("parameter %s: %w", draw.Name, err)
	}
	return p, d, value, nil
}

// use notes that a trial draws a parameter from a distribution, and reports whether that has changed the space.
func (s *Sampler) use(t *liveTrial, p *parameter, d *distribution) bool {
	if t.ranges[p] == d {
		return false
	}
	hasChanged := p.use(d)
	t.ranges[p] = d
	if planned := t.plan[p.name]; planned != nil && p.moves() && !d.spans(planned) {
		// This is all that the search ever learns of the far side of a bound.
		refused := &liveTrial{trial: newTrial(t.number, bayesopt.Complete), isRefused: true}
		refused.point = maps.Clone(t.plan)
		refused.ranges = maps.Clone(t.ranges)
		s.trials = append(s.trials, refused)
	}
	return hasChanged
}

func (s *Sampler) takeResult(t *liveTrial, news News) {
	for i, value := range news.Values {
		t.values[i] = float64(value)
	}
	for _, step := range news.Curve {
		t.curve = t.curve.ExtendAt(float64(step[0]), float64(step[1]))
	}
	for _, key := range slices.Sorted(maps.Keys(news.Constraints)) {
		t.constraints[indexIn(s.constraints, key)] = float64(news.Constraints[key])
	}
}

// noteImposed finds the values that a trial of this sampler's got from elsewhere, as from a PartialFixedSampler.
func (t *liveTrial) noteImposed() {
	if len(t.asked) == 0 {
		return
	}
	for p, d := range t.ranges {
		if !t.asked[p] && !d.isSingle() && t.enqueued[p] == nil {
			p.imposed = t.point[p.name]
		}
	}
}
