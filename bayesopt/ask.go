package bayesopt

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

var (
	// ErrExhausted reports that every setting of a finite space has been tried.
	ErrExhausted = space.ErrExhausted
	// ErrNoSetting reports rules that allow no setting, or too few to find.
	ErrNoSetting = space.ErrNoSetting

	// ErrBadSetting reports given values that no trial can have.
	ErrBadSetting = errors.New("the given values do not fit the space")

	errBudgetSpent = errors.New("the budget is spent")
	errOvertaken   = errors.New("another worker was quicker")
)

// Ask reserves the most promising setting, given the results so far and the trials still under way.
// The trial stays pending, for any length of time, until its result is told.
func (s *Study) Ask(ctx context.Context) (Trial, error) {
	return s.reserver.reserve(ctx, order{origin: FromAsk})
}

// AskWith is Ask for a setting that has some given values. If they are a whole setting, that is the trial,
// even if it has been tried. They must include those of the context parameters, or the error is ErrNoContext.
func (s *Study) AskWith(ctx context.Context, fixed Point) (Trial, error) {
	return s.reserver.reserve(ctx, order{origin: FromAsk, fixed: fixed})
}

// A reserver chooses and stores a study's next trial.
//
// The sampler works outside any transaction, so another process may store a trial meanwhile. If that one is much the
// same, the reserver starts over: this is optimistic concurrency control.
type reserver struct {
	schema   *schema
	replica  *replica
	holder   leaseholder
	notifier *notifier
	sampler  Sampler
	budget   int
	asking   gate // one suggestion at a time, so that each knows of the last
	// starters are the settings to run first that may still be to come. They change only within asking.
	starters []starter
}

func newReserver(s *Study) *reserver {
	return &reserver{
		schema:   s.schema,
		replica:  s.replica,
		holder:   s.holder,
		notifier: s.notifier,
		sampler:  s.options.sampler(),
		budget:   s.options.Trials,
		asking:   newGate(),
		starters: startersOf(s.schema.Definition),
	}
}

// An order is a call for a trial.
type order struct {
	origin Origin
	// basis, unless it is nil, is the stored definition whose space and goals must still hold.
	basis *Definition
	// fixed holds the parameters that the sampler is not to choose.
	fixed Point
	// shared names the parameters whose values the rest of a batch will take from this trial.
	shared []string
	// place counts the trials of the batch that came before.
	place int
	// fresh refuses a setting that has been tried, even if the fixed values are all of it.
	fresh bool
	// attempt counts the times that another worker was quicker.
	attempt int
}

// admits reports whether a setting fills an order.
func (o order) admits(encoding *space.Encoding, p Point) bool {
	fixed := encoding.Canonical(o.fixed)
	for _, name := range encoding.Context() {
		if p[name] == nil { // it is given, but does not matter here
			delete(fixed, name)
		}
	}
	return p.Has(fixed) && !slices.ContainsFunc(o.shared, func(name string) bool { return p[name] == nil })
}

// A plan is how to fill an order, by the ledger as it was.
type plan struct {
	order
	seen   *Snapshot
	number int    // that the trial will have, if no other comes first
	retake bool   // the trial is an abandoned one, which comes before any new one
	point  Point  // nil until the sampler has chosen, where it has to
	start  string // the key of the setting to run first that it is for, if any
}

func (r *reserver) reserve(ctx context.Context, o order) (Trial, error) {
	if err := r.schema.checkRules(); err != nil {
		return Trial{}, err
	}
	if err := r.schema.encoding.CheckContext(o.fixed); err != nil {
		return Trial{}, err
	}
	if err := r.asking.enter(ctx); err != nil {
		return Trial{}, err
	}
	defer r.asking.leave()
	for ; ; o.attempt++ {
		t, err := r.tryInTurn(ctx, o)
		if errors.Is(err, errOvertaken) {
			continue
		}
		if err != nil {
			return Trial{}, err
		}
		if t.State != Failed {
			return t, nil
		}
		r.notifier.finished(t) // it was interrupted too often
	}
}

func (r *reserver) tryInTurn(ctx context.Context, o order) (Trial, error) {
	if scheduler, ok := r.replica.store.(Scheduler); ok {
		endTurn := scheduler.AwaitTurn(ctx)
		defer endTurn()
	}
	return r.try(ctx, o)
}

func (r *reserver) try(ctx context.Context, o order) (Trial, error) {
	if err := r.replica.refresh(ctx); err != nil {
		return Trial{}, err
	}
	p, err := r.plan(o)
	if err != nil {
		return Trial{}, err
	}
	var suggestion Suggestion
	if p.point == nil {
		suggestion, err = r.sample(ctx, p)
		if r.skipsStart(p, err) {
			return r.try(ctx, o)
		}
		if err != nil {
			return Trial{}, err
		}
		p.point = suggestion.Point
	}
	var t Trial
	err = r.replica.update(ctx, func(l *ledger) (Edit, error) {
		var err error
		t, err = r.claim(l, p)
		if err != nil {
			return Edit{}, err
		}
		return Edit{Trials: []Trial{t.Clone()}, Memo: suggestion.Memo}, nil
	})
	return t, err
}

// plan finds the setting that needs no sampler, if there is one: an abandoned trial's, the untried baseline,
// or one to run first.
func (r *reserver) plan(o order) (plan, error) {
	l := r.replica.lock()
	defer r.replica.unlock()
	p := plan{order: o, number: l.nextNumber()}
	given := r.schema.encoding.ContextOf(o.fixed)
	isFree := len(o.fixed) == len(given) && len(o.shared) == 0 // all that can be chosen is left open
	var abandoned *Trial
	if o.origin == FromOptimize && isFree {
		abandoned = r.holder.firstAbandoned(l, given)
	}
	if abandoned != nil {
		p.retake = true
		p.number = abandoned.Number
		if r.canRunAgain(abandoned.Point) {
			p.point = abandoned.Point
		}
	} else if r.exceedsBudget(l, o) {
		return plan{}, errBudgetSpent
	}
	p.seen = l.snapshot()
	if len(o.fixed) > 0 || len(o.shared) > 0 {
		if err := p.hold(o.fixed); err != nil {
			return plan{}, fmt.Errorf("%w: %w", ErrBadSetting, err)
		}
	}
	if o.fresh && p.point != nil && l.hasTried(r.schema.encoding.Encode(p.point)) {
		return plan{}, ErrExhausted
	}
	baseline := p.seen.Encoding.Baseline()
	if p.point == nil && baseline != nil && !l.hasTriedChoices(baseline) {
		p.point = baseline
	}
	if p.point == nil && !p.retake && isFree {
		p = r.planStart(l, p)
	}
	return p, nil
}

// hold narrows the plan to the settings that have some values, and in which the shared parameters are active.
func (p *plan) hold(fixed Point) error {
	encoding, err := p.seen.Encoding.Holding(fixed)
	if err == nil && len(p.shared) > 0 {
		encoding, err = encoding.Activating(p.shared)
	}
	if err != nil {
		return err
	}
	narrowed := *p.seen
	narrowed.Encoding = encoding
	p.seen = &narrowed
	if whole, err := encoding.Accept(fixed); err == nil { // nothing is left to choose
		p.point, err = admit(p.seen, whole)
		return err
	}
	return nil
}

// noSettingWithGiven blames the given values for an ErrNoSetting, unless a trial shows that they fit.
func (p plan) noSettingWithGiven(err error) error {
	encoding := p.seen.Encoding
	for _, t := range p.seen.Trials {
		if t.Point.Has(encoding.Held()) && len(encoding.Objections(t.Point)) == 0 {
			const taken = "%w with the given values, which trial %d has already: to repeat it, give all of its values"
			return fmt.Errorf(taken, ErrNoSetting, t.Number)
		}
	}
	return fmt.Errorf("%w: with them, %w", ErrBadSetting, err)
}

func (r *reserver) exceedsBudget(l *ledger, o order) bool {
	return o.origin == FromOptimize && l.spent >= r.budget
}

// canRunAgain reports whether a trial's old setting still fits the space.
func (r *reserver) canRunAgain(p Point) bool {
	encoding := r.schema.encoding
	accepted, err := encoding.Accept(p)
	if err != nil || len(accepted) != len(p) {
		return false
	}
	return len(encoding.Objections(p)) == 0 || maps.Equal(p, encoding.Baseline())
}

func (r *reserver) sample(ctx context.Context, p plan) (Suggestion, error) {
	stream := uint64(p.number)
	if p.attempt > 0 { // workers that collided must not do so again
		stream += r.holder.nonce + uint64(p.attempt)
	}
	suggestion, err := r.sampler.Sample(ctx, Request{
		Snapshot: p.seen,
		Fixed:    p.seen.Encoding.Held(),
		Shared:   p.shared,
		Place:    p.place,
		Random:   rand.New(rand.NewPCG(r.schema.Seed, stream)),
		Tried:    r.hasTried,
	})
	if errors.Is(err, ErrNoSetting) && len(p.fixed) > 0 {
		err = p.noSettingWithGiven(err)
	}
	if text := suggestion.Notice(); err == nil && text != "" {
		r.notifier.notice(ctx, slog.LevelWarn, text, trialAttr(p.number), slog.Any("error", suggestion.ModelErr))
	}
	return suggestion, err
}

func (r *reserver) hasTried(p Point) bool {
	setting := r.schema.encoding.Encode(p)
	return read(r.replica, func(l *ledger) bool { return l.hasTried(setting) })
}

// claim makes the trial of a plan, if that still holds by the up-to-date ledger.
func (r *reserver) claim(l *ledger, p plan) (Trial, error) {
	if err := checkCompatible(l); err != nil {
		return Trial{}, err
	}
	if p.basis != nil && !searchAlike(l.stored, p.basis) {
		return Trial{}, ErrRedefined
	}
	if p.retake {
		return r.retake(l, p)
	}
	if r.exceedsBudget(l, p.order) || l.started[p.start] || collides(l, p) {
		return Trial{}, errOvertaken
	}
	t := r.schema.newTrial(l.nextNumber(), p.origin, maps.Clone(p.point), l.now)
	t.State = Pending
	t.Start = p.start
	if p.origin == FromOptimize {
		r.start(&t, l.now)
	}
	return t, nil
}

// start makes a trial this process's to run.
func (r *reserver) start(t *Trial, now time.Time) {
	t.State = Running
	t.Reason = ""
	t.Started = now
	t.Setup = r.schema.Setup
	t.Lease = r.holder.lease(now)
}

// patience is how often a worker starts over to keep its distance from others' trials. With many workers,
// there is nearly always a new trial close by.
const patience = 2

// collides reports whether a trial that the plan did not know of has its setting, or one close to it.
func collides(l *ledger, p plan) bool {
	setting := l.schema.encoding.Encode(p.point)
	if l.hasTried(setting) {
		key := space.Key(setting)
		onPurpose := slices.ContainsFunc(p.seen.Observations, func(o *history.Observation) bool {
			return space.Key(o.X) == key
		})
		return !onPurpose
	}
	unseen := l.observations[len(p.seen.Observations):]
	if len(unseen) == 0 || p.attempt >= patience {
		return false
	}
	region := l.schema.encoding.Region()
	return slices.ContainsFunc(unseen, func(o *history.Observation) bool {
		return !o.Excluded && region.Near(setting, o.X)
	})
}

// maxInterruptions is when a trial's own setting becomes the likely cause.
const maxInterruptions = 10

// retake claims an abandoned trial, or fails it if it was interrupted too often.
func (r *reserver) retake(l *ledger, p plan) (Trial, error) {
	t := l.trials[p.number-1].Clone()
	if !r.holder.isAbandoned(&t, l.now) {
		return Trial{}, errOvertaken
	}
	if t.State == Running {
		t.Interrupt(lostWorker)
	}
	if t.Interruptions >= maxInterruptions {
		t.State = Failed
		t.Finished = l.now
		t.Reason = fmt.Sprintf("interrupted %d times; the last time: %s", t.Interruptions, t.Reason)
		return t, nil
	}
	if !t.IsAt(p.point) {
		t.Keep("the setting had left the space", l.now)
		t.Reset(Running)
	}
	if t.Setup != r.schema.Setup && t.HasRuns() {
		t.Metrics, t.StdErrs = average(t.Repeats)
		t.Metrics = merged(t.Round.Metrics, t.Metrics)
		t.Keep("the set-up changed before its last repeat", l.now)
		t.Reset(Running)
	}
	t.Point = maps.Clone(p.point)
	r.start(&t, l.now)
	return t, nil
}
