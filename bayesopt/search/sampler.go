// Package search has the samplers that decide what to try next: [GP], and [Random] beside it.
//
// The GP search works in the unit cube, and always minimizes. A suggestion goes through these steps, each in
// its file:
//
//	design       the initial design, and any trial for which there is no model
//	trustregion  every other trial, a box about the incumbent stands for the whole space
//	score        what a point is worth: a sum of logarithms, with a term for each consideration
//	objective    the improvement of one objective; front and hypervolume, that of several
//	committee    that of one which is rough, by three models
//	context      the best to improve on, where some values are given; batch, the values that a batch shares
//	prior        what is believed of a point without a model
//	transfer     what earlier studies say: of the initial trials, of the candidates, and as a prior
//	plateau      the way off a plateau that they, or a low cost, have led onto
//	cost         what a point is expected to cost
//	maximize     the search for the point that is worth most; slide, its climb within linear rules
package search

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/internal/model"
	"github.com/tune/tune/bayesopt/space"
)

// A Request asks a sampler for the next setting.
type Request struct {
	*history.Snapshot
	// Fixed holds the values that the setting is to have. The snapshot's Encoding decodes to no others.
	Fixed space.Point
	// Shared names the parameters whose values the rest of a batch will take from this setting. They are active in
	// every setting that the Encoding allows.
	Shared []string
	// Place counts the settings of the same batch that came before this one.
	Place int
	// Random is seeded by the study and the trial's number. With no other source, a campaign is repeatable.
	Random *rand.Rand
	// Tried reports whether any trial has the setting.
	Tried func(space.Point) bool
}

// A Suggestion is a sampler's answer.
type Suggestion struct {
	Point space.Point
	// Memo, unless it is nil, is stored with the study, and comes with the next request.
	Memo []byte
	// ModelErr tells that a model failed, so that the setting only fills a gap.
	ModelErr error
}

// Notice tells a person of ModelErr. It is empty if no model failed.
func (s Suggestion) Notice() string {
	if s.ModelErr == nil {
		return ""
	}
	return fmt.Sprintf("the model failed (%v), so this trial fills a gap in the space instead", s.ModelErr)
}

// fewTrials are quicker to look through than a setting is to decode.
const fewTrials = 16

// triedIn tells whether any trial has the setting at some coordinates of the whole space.
func (r Request) triedIn(region space.Region) func(u []float64) bool {
	return func(u []float64) bool {
		isNear := func(o *history.Observation) bool { return region.Near(u, o.X) }
		if len(r.Observations) <= fewTrials && !slices.ContainsFunc(r.Observations, isNear) {
			return false
		}
		return r.Tried(r.Encoding.Decode(u))
	}
}

// Random is the sampler that draws evenly among the settings that are allowed and new.
type Random struct{}

// Sample chooses the next setting.
func (Random) Sample(ctx context.Context, r Request) (Suggestion, error) {
	p := model.NewProblem(r.Snapshot, nil, nil)
	finder := space.Finder{Region: p.Region, Random: r.Random, Tried: r.triedIn(p.Region), Known: p.LatestSettings()}
	found, err := finder.Untried(ctx, 1, 1)
	if err := cmp.Or(p.Region.Err(), err); err != nil {
		return Suggestion{}, err
	}
	return Suggestion{Point: r.Encoding.Decode(found[r.Random.IntN(len(found))])}, nil
}
