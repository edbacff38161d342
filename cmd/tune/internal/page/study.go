package page

import (
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/analysis"
	"github.com/tune/tune/cmd/tune/internal/report"
	"github.com/tune/tune/internal/xslices"
)

// Findings are what the commands know of a study.
type Findings struct {
	report.Study
	Trials         []bayesopt.Trial
	Tally          report.Tally
	Analysis       bayesopt.Analysis
	MetricAnalyses []bayesopt.MetricAnalysis
	Faults         analysis.Faults
	Answer         Answer
	// Target is nil unless the configuration has one.
	Target *float64
}

// NewStudy puts a study in the page's terms.
func NewStudy(f Findings) Study {
	standings := standingsOf(f.Definition, f.Trials)
	for _, fault := range f.Faults {
		if fault.Breached {
			standings[fault.Trial-1] = Infeasible
		}
	}
	s := Study{
		Name:        f.Name,
		Goal:        f.Goal(),
		Counts:      f.Tally.String(),
		Objectives:  f.objectives(standings),
		Constraints: xslices.Map(f.Constraints, newConstraint),
		Rules:       xslices.Map(f.Rules, func(r bayesopt.Rule) string { return r.Text }),
		Columns:     f.columns(),
		Standings:   standings,
		Baseline:    f.baseline(),
		Answer:      f.Answer,
		Advice:      xslices.Map(f.Analysis.Advice, func(a bayesopt.Advice) string { return a.Text }),
		Cost:        f.cost(),
		Sources:     xslices.Map(f.Analysis.Sources, newSourceHelp),
		Analyses:    f.analyses(),
		Curves:      f.overviews(),
	}
	if drift := f.Analysis.Drift; drift != nil {
		s.Drift = &Drift{Trial: drift.Trial}
	}
	return s
}

func standingsOf(d bayesopt.Definition, trials []bayesopt.Trial) []Standing {
	encoding := d.Encoding()
	defaults := encoding.Baseline() // they may be recommended wherever they lie
	return xslices.Map(trials, func(t bayesopt.Trial) Standing {
		switch {
		case t.Excluded:
			return Excluded
		case !t.State.Finished():
			return Pending
		case t.State == bayesopt.Failed:
			return Failed
		case t.State == bayesopt.Stopped:
			return Stopped
		case !d.Feasible(t):
			return Infeasible
		case !encoding.Contains(t.Point) && !t.IsAt(defaults):
			return Outside
		default:
			return Complete
		}
	})
}

func (f Findings) objectives(standings []Standing) []Objective {
	objectives := xslices.Map(f.Objectives, func(o bayesopt.Objective) Objective {
		records := f.records(o, standings)
		return Objective{Metric: o.Name, Direction: report.Direction(o), Match: o.Match, Records: records}
	})
	objectives[0].Target = f.Target
	return objectives
}

// records lists the rows that beat all before them, among those that may be recommended.
func (f Findings) records(o bayesopt.Objective, standings []Standing) []int {
	records := []int{}
	if f.HasContext() {
		return records
	}
	eligible := Complete
	if !slices.Contains(standings, Complete) {
		eligible = Outside
	}
	loss := func(row int) float64 { return o.Loss(f.Trials[row].Metrics[o.Name]) }
	for row, standing := range standings {
		if standing == eligible && (len(records) == 0 || loss(row) < loss(records[len(records)-1])) {
			records = append(records, row)
		}
	}
	return records
}

func newConstraint(c bayesopt.Constraint) Constraint {
	return Constraint{Metric: c.Metric, AtLeast: c.AtLeast, Bound: c.Bound, Text: c.String()}
}

func (f Findings) baseline() *int {
	if best := f.Analysis.Best; best != nil && best.Baseline != nil {
		return new(rowOf(*best.Baseline))
	}
	return nil
}

func (f Findings) cost() *Cost {
	if f.Cost == "" {
		return nil
	}
	cost := &Cost{
		Metric: f.Cost,
		Each:   xslices.Map(f.Trials, func(t bayesopt.Trial) float64 { return f.Spent([]bayesopt.Trial{t}) }),
		Spent:  f.Tally.Spent,
		CutOff: []int{},
	}
	for _, t := range f.Trials {
		if t.State == bayesopt.Stopped && f.CostIsObjective() {
			cost.CutOff = append(cost.CutOff, rowOf(t))
		}
	}
	return cost
}

func newSourceHelp(s bayesopt.SourceHelp) SourceHelp {
	return SourceHelp{
		Name:      s.Name,
		Results:   s.Results,
		Agreement: (*Number)(s.Agreement),
		Weight:    Number(s.Weight),
		Text:      report.SourceLine(s),
	}
}
