package optuna

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/search"
	"github.com/tune/tune/bayesopt/space"
)

// A Sampler chooses the values for a study that Optuna runs and stores. It has a copy of what it was told of that.
//
// Optuna asks for one parameter at a time. The sampler plans a whole setting at a trial's first, in the space that
// the trials have shown. It plans again, with the values so far held, whenever the trial takes another course.
type Sampler struct {
	seed     uint64
	search   bayesopt.Sampler
	onNotice func(string)

	params   map[string]*parameter // by Optuna's names
	ordered  []*parameter          // by their first use
	byNumber map[int]*liveTrial
	trials   []*liveTrial // in the order of their arrival, by which the memo counts them
	// constraints gives each of Optuna's keys an index.
	constraints map[string]int

	definition bayesopt.Definition
	encoding   *space.Encoding
	// doubted tells that the conditions are to be derived again.
	doubted bool
	memo    []byte
	// clock counts the news so far.
	clock int
}

// NewSampler takes the study's directions, each MINIMIZE or MAXIMIZE. onNotice is told when a model fails.
func NewSampler(directions []string, seed uint64, onNotice func(string)) (*Sampler, error) {
	if len(directions) == 0 {
		return nil, errNoDirection
	}
	s := &Sampler{
		seed:        seed,
		search:      search.GP{},
		onNotice:    onNotice,
		params:      map[string]*parameter{},
		byNumber:    map[int]*liveTrial{},
		constraints: map[string]int{},
	}
	for i, direction := range directions {
		o, err := parseDirection(direction)
		if err != nil {
			return nil, err
		}
		s.definition.Objectives = append(s.definition.Objectives, bayesopt.Objective{
			Name:     valueName(i),
			Maximize: o.maximize,
		})
	}
	return s, nil
}

// A Question asks for a value of a running trial, from a distribution as distribution_to_json writes it.
type Question struct {
	Trial              int
	Name, Distribution string
}

// ErrBadQuestion reports a question that has no answer.
var ErrBadQuestion = errors.New("no value can be suggested")

// An Answer has either a value or a claim.
type Answer struct {
	// Value is in Optuna's internal form: the number itself, or the index of a choice.
	Value *float64 `json:"value,omitzero"`
	// Claim is to be stored with the trial. The client then tells what is new of the others, and asks again.
	Claim Claim `json:"claim,omitzero"`
}

// Suggest answers from the trial's plan, or else makes a new one.
func (s *Sampler) Suggest(ctx context.Context, q Question) (Answer, error) {
	t := s.byNumber[q.Trial]
	if t == nil || t.state.Finished() {
		return Answer{}, fmt.Errorf("%w: trial %d is not running", ErrBadQuestion, q.Trial)
	}
	p, d, err := s.lookUp(q.Name, q.Distribution)
	if err != nil {
		return Answer{}, fmt.Errorf("%w: %w", ErrBadQuestion, err)
	}
	hasChanged := s.use(t, p, d)
	t.asked[p] = true
	t.seen = nil
	p.imposed = nil
	delete(t.point, p.name)

	if hasChanged || !t.plan.Has(t.point) || !d.spans(t.plan[p.name]) || s.collides(t) {
		if err := s.plan(ctx, t, p); err != nil {
			return Answer{}, err
		}
		return Answer{Claim: s.claimOf(t)}, nil
	}
	t.attempts = 0
	internal := d.internal(d.nearest(t.plan[p.name]))
	value, err := d.external(internal)
	t.plan[p.name] = value
	t.point[p.name] = value
	return Answer{Value: &internal}, err
}

// plan gives a trial the most promising setting that has its values so far, and the parameter that it asks for.
func (s *Sampler) plan(ctx context.Context, t *liveTrial, p *parameter) error {
	d := t.ranges[p]
	// Asking shows that the parameter is active, whatever its value will be.
	t.point[p.name] = d.at(0)
	s.checkConditions(t)
	s.redefine()
	delete(t.point, p.name)

	request, err := s.request(t, p)
	if err != nil {
		return err
	}
	found, err := s.sample(ctx, request)
	if err != nil {
		return err
	}
	if notice := found.Notice(); notice != "" {
		s.onNotice(fmt.Sprintf("Trial %d: %s", t.number, notice))
	}
	if found.Memo != nil && (t.plan == nil || !p.moves()) { // a fit to one range is a poor start for their cover
		s.memo = found.Memo
	}
	t.plan = bayesopt.Point{p.name: d.at(request.Random.Float64())} // for when the search has found no setting
	maps.Copy(t.plan, found.Point)
	maps.Copy(t.plan, t.point)
	t.plan[p.name] = d.nearest(t.plan[p.name])
	t.plannedAt = s.clock
	t.attempts++
	return nil
}

// sample suggests nothing if no setting has the held values, as when an enqueued one lies outside its range.
func (s *Sampler) sample(ctx context.Context, request bayesopt.Request) (bayesopt.Suggestion, error) {
	suggestion, err := s.search.Sample(ctx, request)
	if errors.Is(err, bayesopt.ErrExhausted) { // Optuna needs a value all the same
		request.Tried = func(bayesopt.Point) bool { return false }
		suggestion, err = s.search.Sample(ctx, request)
	}
	if errors.Is(err, bayesopt.ErrNoSetting) {
		return bayesopt.Suggestion{}, nil
	}
	return suggestion, err
}

func (s *Sampler) request(t *liveTrial, asked *parameter) (bayesopt.Request, error) {
	snapshot := s.snapshot(t)
	if asked.moves() {
		snapshot = narrowed(snapshot, asked, t.ranges[asked])
	}
	encoding := snapshot.Encoding
	if held := s.held(t); len(held) > 0 {
		var err error
		snapshot.Encoding, err = snapshot.Encoding.Holding(held)
		if err != nil {
			return bayesopt.Request{}, err
		}
	}
	tried := make(map[uint64]bool, len(snapshot.Observations))
	for _, o := range snapshot.Observations {
		tried[space.Key(o.X)] = true
	}
	return bayesopt.Request{
		Snapshot: snapshot,
		Fixed:    snapshot.Encoding.Held(),
		Random:   s.random(t),
		Tried:    func(p bayesopt.Point) bool { return tried[space.Key(encoding.Encode(p))] },
	}, nil
}

// random starts as the stream that a study of tune's own has for the trial, which it numbers from 1.
func (s *Sampler) random(t *liveTrial) *rand.Rand {
	const attemptBit = 32 // past any trial's number
	return rand.New(rand.NewPCG(s.seed, uint64(t.number+1)+uint64(t.attempts)<<attemptBit))
}

// held gives the values that the search is not to choose: those that a trial has, and those that it is going to get.
// One that lies outside the space is held at the nearest place in it.
func (s *Sampler) held(t *liveTrial) bayesopt.Point {
	held := bayesopt.Point{}
	for k, p := range s.ordered {
		axis := s.encoding.Axes[k]
		value := t.point[p.name]
		if value == nil && axis.When == nil && !t.asked[p] { // a conditional one may never be reached
			value = t.enqueued[p]
			if value == nil {
				value = p.imposed
			}
		}
		if value != nil {
			held[p.name] = nearestOn(axis, value)
		}
	}
	return held
}
