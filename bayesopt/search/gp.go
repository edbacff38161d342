package search

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/internal/model"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/kernels"
)

// GP is the default sampler: Bayesian optimization on Gaussian processes. Its suggestion is a pure function of the
// request, and is never a setting that was tried. The zero value is ready for use.
type GP struct {
	// Acquisition defaults to acquisition.EI. It sees the objective warped and standardized.
	Acquisition acquisition.Function
	// Kernel replaces the default composite. Its inputs are the parameters, each scaled to a range of 1, and
	// then up to six components of each one's descriptors.
	Kernel kernels.Kernel
	// Config defaults to DefaultConfig.
	Config *Config
}

// A step is the work on one suggestion, in the whole space or in a trust region.
type step struct {
	model.Problem
	config      *Config
	acquisition acquisition.Function
	exploration float64

	rng   *rand.Rand
	tried func(u []float64) bool
	// place counts the trials of the batch that came before.
	place int
	// sources holds all of the study's, of which the problem's informants are the most trusted.
	sources []model.Informant
	// listed holds all the allowed settings, if the rules leave few.
	listed [][]float64
	// origins has, for each observation that is a trial moved into the given context, that trial.
	origins map[int]int
}

// A memo lets each fit go on from the last. Any memo is valid, and so is none.
type memo struct {
	Global fits `json:"whole"`
	Local  fits `json:"near"` // of the steps in a trust region

	Sources model.SourceFits `json:"sources,omitempty"`
}

// fits are where the models of one view of the space have got to.
type fits struct {
	Outcomes []model.Selection `json:"outcomes"`
	Failures model.Selection   `json:"crash"`
	Cost     model.Selection   `json:"cost,omitzero"`
	Ties     model.Selection   `json:"ties,omitzero"`
	// Rough and Ranked are the committee's.
	Rough  model.Selection `json:"rough,omitzero"`
	Ranked model.Selection `json:"ranked,omitzero"`
	// Incumbent indexes the trial that the models take for the best.
	Incumbent int `json:"leader"`
}

// Sample chooses the next setting.
func (g GP) Sample(ctx context.Context, r Request) (Suggestion, error) {
	s, err := g.newStep(ctx, r)
	if err != nil {
		return Suggestion{}, err
	}
	m := memo{Global: fits{Incumbent: -1}}
	_ = json.Unmarshal(r.Memo, &m) // what is missing is fitted afresh
	var suggestion Suggestion
	hasSources := len(r.Definition.Sources) > 0
	if hasSources {
		suggestion.ModelErr = s.learnFromSources(ctx, r.Snapshot, &m)
	}
	u := s.forBatch(ctx, r)
	hasModel := u == nil && len(s.Observations) >= s.config.InitialTrials && suggestion.ModelErr == nil
	if hasModel {
		u, suggestion.ModelErr = s.byModel(ctx, &m)
	}
	if hasModel || hasSources {
		suggestion.Memo, err = json.Marshal(m)
	}
	if u == nil && hasSources {
		u = s.bySources()
	}
	if u == nil && ctx.Err() == nil {
		u, err = s.spaceFilling(ctx)
	}
	if err := cmp.Or(s.Region.Err(), ctx.Err(), err); err != nil {
		return Suggestion{}, err
	}
	suggestion.Point = r.Encoding.Decode(u)
	return suggestion, nil
}

func (g GP) newStep(ctx context.Context, r Request) (s step, err error) {
	config := g.Config
	if config == nil {
		config = new(DefaultConfig())
	}
	if r.Place >= thoroughPlaces {
		config = new(config.forLatePlace(len(r.Outcomes)))
	}
	s = step{
		Problem:     model.NewProblem(r.Snapshot, &config.ModelConfig, g.Kernel),
		config:      config,
		acquisition: g.Acquisition,
		exploration: config.Exploration,
		rng:         r.Random,
		place:       r.Place,
	}
	s.Region.Embedding = s.RelevantEmbedding()
	if s.weighsCost() {
		s.config = new(config.forCost())
	}
	s.tried = r.triedIn(s.Region)
	if s.acquisition == nil {
		s.acquisition = acquisition.EI{}
	}
	s.listed, err = s.Region.Listed(ctx)
	return s, err
}

// byModel returns nil if the models find no new setting, or have too little to go by.
func (s step) byModel(ctx context.Context, m *memo) ([]float64, error) {
	m.Global.Incumbent = s.incumbentInContext(m.Global.Incumbent)
	if box, local, ok := s.inTrustRegion(m.Global.Incumbent); ok {
		if u, _ := local.optimize(ctx, &m.Local); u != nil { // if it finds nothing, the whole space may
			return box.outside(u), nil
		}
	}
	u, err := s.optimize(ctx, &m.Global)
	if errors.Is(err, model.ErrTooFew) {
		return nil, nil
	}
	return u, err
}

// optimize returns the new setting that the models value most, or nil if they meet none.
func (s step) optimize(ctx context.Context, f *fits) ([]float64, error) {
	score, err := s.score(ctx, f)
	if err != nil {
		return nil, err
	}
	return s.maximize(score), nil
}

func (s step) finder() space.Finder {
	return space.Finder{Region: s.Region, Random: s.rng, Tried: s.tried, Known: s.LatestSettings()}
}

func (s step) walker() space.Walker { return s.Region.Walker(s.rng) }

func (s step) hasConstraints() bool { return len(s.Outcomes) > s.Objectives }
