package page

import (
	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/analysis"
	"github.com/tune/tune/cmd/tune/internal/report"
	"github.com/tune/tune/internal/xslices"
)

// NewAnswer has the words that go with some recommended trials, of which there may be none.
func NewAnswer(words report.Answer, trials []bayesopt.Trial, feasible bool) Answer {
	a := Answer{
		Heading:       words.Heading,
		Rows:          xslices.Map(trials, rowOf),
		Feasible:      feasible,
		Notes:         joined(words.Verdict, words.Remarks),
		Workloads:     [][]string{},
		Confirmations: []Confirmation{},
		InContexts:    []BestInContext{},
	}
	if words.Workloads.Rows != nil {
		a.Workloads = words.Workloads.Cells()
	}
	return a
}

// BestAnswer is the answer of a study with one objective.
func BestAnswer(s report.Study, best bayesopt.Recommendation, feasible bool) Answer {
	a := NewAnswer(s.BestAnswer(best, feasible), []bayesopt.Trial{best.Trial}, feasible)
	if best.Estimate != nil {
		a.Estimate = new(newEstimate(*best.Estimate))
	}
	return a
}

// ConfirmationsIn has each trial's latest confirmation that still holds, which takes in its earlier ones.
func ConfirmationsIn(study *bayesopt.Snapshot) []Confirmation {
	latest := []Confirmation{}
	for _, t := range study.Trials {
		if len(t.Confirmations) == 0 {
			continue
		}
		if valid := study.ConfirmationsOf(t); len(valid) > 0 {
			finding := analysis.Finding(study.Definition, *t, valid[len(valid)-1])
			latest = append(latest, Confirmation{Row: rowOf(*t), Text: finding})
		}
	}
	return latest
}

// NewSimplest presents a simplification, with the shortest command that runs its trial.
func NewSimplest(s report.Study, found bayesopt.Simplification, command string) *Simplest {
	words := s.ChangesOf(found)
	changes := [][]string{{"parameter", "value", "default"}}
	for _, change := range words.Needed {
		was := "(it has none)"
		if change.Default != nil {
			was = *change.Default
		}
		changes = append(changes, []string{change.Name, change.Value, was})
	}
	return &Simplest{
		Row:     found.Trial - 1,
		Notes:   joined([]string{words.Headline}, words.Notes),
		Changes: changes,
		Command: command,
	}
}

// NewSetting presents a prediction.
func NewSetting(s report.Study, p bayesopt.Prediction, command string) Setting {
	setting := Setting{Values: [][2]string{}, Estimates: map[string]Estimate{}, Command: command}
	for _, spec := range s.Params {
		if value, active := p.Point[spec.Name]; active {
			setting.Values = append(setting.Values, [2]string{spec.Name, spec.Format(value)})
		}
	}
	for metric, estimate := range p.Estimates {
		setting.Estimates[metric] = newEstimate(estimate)
	}
	return setting
}
