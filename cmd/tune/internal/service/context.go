package service

import (
	"context"
	"encoding/json"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
)

// A Predicted is a setting that the model expects to be best in a context. Its JSON form is promised in
// docs/reference/commands.md.
type Predicted struct {
	Params json.RawMessage `json:"params"`
	// Estimate is that of the first objective, and Predicted has each objective and constrained metric.
	Estimate  bayesopt.Estimate            `json:"estimate"`
	Predicted map[string]bayesopt.Estimate `json:"predicted"`
	Feasible  bool                         `json:"feasible"`
	Command   string                       `json:"command,omitempty"`
	Needs     []string                     `json:"needs,omitempty"`
}

// BestInContext is what a study with context parameters recommends.
type BestInContext struct {
	// Forms has one for each prediction: a single one or, with several objectives, the trade-offs.
	Forms       []Predicted
	Predictions []bayesopt.Prediction
	// Feasible is false if no setting is expected to keep the constraints. The prediction is then the nearest.
	Feasible bool
}

// HasContext reports whether the study has context parameters. It then has no Best, but a BestIn each context.
func (s *Study) HasContext() bool { return s.view.HasContext() }

// BestIn predicts the best setting in a context. With bayesopt.ErrInfeasible it returns the nearest, and with other
// errors nil.
func (s *Study) BestIn(ctx context.Context, given bayesopt.Point) (*BestInContext, error) {
	predictions, err := s.ledger.BestIn(ctx, given)
	if len(predictions) == 0 {
		return nil, err
	}
	best := &BestInContext{Predictions: predictions, Feasible: err == nil}
	for _, p := range predictions {
		form := Predicted{
			Params:    program.PointJSON(s.view.Params, p.Point),
			Estimate:  p.Estimates[s.view.Objectives[0].Name],
			Predicted: p.Estimates,
			Feasible:  best.Feasible,
		}
		form.Command, form.Needs = s.view.Program.CommandLine(s.view.Params, s.view.Untried(p.Point))
		best.Forms = append(best.Forms, form)
	}
	return best, err
}

// SetContext gives the values of the context parameters for all the trials of the run. It comes before Optimize.
func (r *Run) SetContext(assignments []Assignment) error {
	given, err := r.ParsePoint(assignments)
	if err != nil {
		return err
	}
	if err := bayesopt.CheckContext(r.view.Definition, given); err != nil {
		return err
	}
	r.given = given
	r.tracker.context = r.ledger.Snapshot().Encoding.ContextOf(given)
	return nil
}

// byContext groups trials by the context that they were given, as only those of a group can be ranked.
func (s *Study) byContext(trials []bayesopt.Trial) map[string][]bayesopt.Trial {
	encoding := s.ledger.Snapshot().Encoding
	groups := map[string][]bayesopt.Trial{}
	for _, trial := range trials {
		key := string(program.PointJSON(s.view.Params, encoding.ContextOf(trial.Point)))
		groups[key] = append(groups[key], trial)
	}
	return groups
}
