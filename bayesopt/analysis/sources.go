package analysis

import (
	"context"
	"encoding/json"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/internal/model"
)

// A SourceHelp tells how far a study trusts one of its sources, on its first objective.
type SourceHelp struct {
	Name string `json:"name"`
	// Results counts those that the study has kept of it.
	Results int `json:"results"`
	// Agreement is the correlation, from -1 to 1, of the ranks that it predicts with those of the study's own results.
	// It is nil while those are too few.
	Agreement *float64 `json:"agreement,omitempty"`
	// Weight is its share, from 0 to 1, in what the search expects. The weights add up to less than 1, and to less
	// the more the sources have faded. A source whose agreement is negative counts the other way round.
	Weight float64 `json:"weight"`
}

// fittedSources are cached apart from the search's, which go on from what is stored: no analysis may change those.
type fittedSources []*model.Source

// storedFits are the hyperparameters that the search has kept in its memo. Another sampler's has none.
func storedFits(study *history.Snapshot) model.SourceFits {
	var memo struct {
		Sources model.SourceFits `json:"sources"`
	}
	_ = json.Unmarshal(study.Memo, &memo) // what is missing is fitted afresh
	return memo.Sources
}

// sourceHelps judges the sources as the search does.
func sourceHelps(ctx context.Context, study *history.Snapshot) []SourceHelp {
	if len(study.Definition.Sources) == 0 {
		return nil
	}
	// The error is left, as a source that cannot be modelled is of no help.
	sources, _ := history.Cached(study.Cache, func() (fittedSources, error) {
		sources, _, err := model.FitSources(ctx, study, storedFits(study))
		return sources, err
	})
	p := model.NewProblem(study, new(model.DefaultConfig()), nil)
	judged := p.Judge(sources, p.Window(-1).Done)
	used := model.MostTrusted(judged)

	var helps []SourceHelp
	for _, source := range study.Definition.Sources {
		help := SourceHelp{Name: source.Name, Results: len(source.Results)}
		isIt := func(in model.Informant) bool { return in.Name == source.Name && in.Outcome == 0 }
		if i := slices.IndexFunc(judged, isIt); i >= 0 && !math.IsNaN(judged[i].Agreement) {
			help.Agreement = &judged[i].Agreement
		}
		if i := slices.IndexFunc(used, isIt); i >= 0 {
			help.Weight = math.Abs(used[i].Weight)
		}
		helps = append(helps, help)
	}
	return helps
}
