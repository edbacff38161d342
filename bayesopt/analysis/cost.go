package analysis

import (
	"context"
	"math"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/internal/model"
	"github.com/tune/tune/bayesopt/space"
)

// ExpectedCosts gives the model's median of what a run of each setting costs.
func ExpectedCosts(ctx context.Context, study *history.Snapshot, points ...space.Point) ([]float64, error) {
	p := model.NewProblem(study, new(model.DefaultConfig()), nil)
	m, err := p.FitCost(ctx, &model.Selection{}, p.Window(-1))
	if err != nil {
		return nil, err
	}
	settings := make([][]float64, len(points))
	for i, point := range points {
		settings[i] = study.Encoding.Encode(point)
	}
	costs := m.Means(p.Embed(settings))
	for i, z := range costs {
		costs[i] = math.Exp(m.Warp.Invert(z))
	}
	return costs, nil
}
