package bayesopt

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"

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
