package page

import (
	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/space"
)

// An Analysis is what a model of one metric shows.
type Analysis struct {
	Metric      string       `json:"metric"`
	Notes       []string     `json:"notes"`
	Anchor      *int         `json:"anchor"`
	Importances []Importance `json:"importances"`
	Effects     []Effect     `json:"effects"`
	Contour     *Contour     `json:"contour"`
	Checks      []Check      `json:"checks"`
	Agreement   Number       `json:"agreement"`
	Noise       Number       `json:"noise"`
}

// An Importance holds a parameter's shares of the variance.
type Importance struct {
	Param string `json:"param"`
	Main  Number `json:"main"`
	Total Number `json:"total"`
}

// A Sweep lists the values that a parameter is set to.
type Sweep struct {
	Param   string    `json:"param"`
	Texts   []string  `json:"texts"`
	Numbers []float64 `json:"numbers"`
}

// An Effect is the metric as one parameter varies.
type Effect struct {
	Sweep
	Estimates []Estimate `json:"estimates"`
}

// A Contour is the metric as two parameters vary.
type Contour struct {
	Sweeps [2]Sweep   `json:"sweeps"`
	Values [][]Number `json:"values"`
}

// A Check sets a measurement beside what the other trials predict.
type Check struct {
	Row       int      `json:"row"`
	Measured  Number   `json:"measured"`
	Predicted Estimate `json:"predicted"`
}

func (f Findings) analyses() []Analysis {
	found := f.Analysis
	a := Analysis{
		Metric: f.Objectives[0].Name,
		Notes:  []string{},
		Importances: mapped(found.Importances, func(i bayesopt.Importance) Importance {
			return Importance{Param: i.Param, Main: Number(i.Main), Total: Number(i.Total)}
		}),
		Effects: mapped(found.Effects, func(e bayesopt.Effect) Effect {
			return Effect{Sweep: f.sweep(e.Param, e.Values), Estimates: mapped(e.Estimates, newEstimate)}
		}),
		Checks: mapped(found.Checks, func(c bayesopt.Check) Check {
			return Check{Row: c.Trial - 1, Measured: Number(c.Measured), Predicted: newEstimate(c.Predicted)}
		}),
		Agreement: Number(found.Agreement),
		Noise:     Number(found.Noise),
	}
	if found.Best != nil {
		a.Anchor = new(rowOf(found.Best.Trial))
	}
	if c := found.Contour; c != nil {
		a.Contour = &Contour{
			Sweeps: [2]Sweep{f.sweep(c.Params[0], c.Values[0]), f.sweep(c.Params[1], c.Values[1])},
			Values: mapped(c.Objective, func(line []float64) []Number {
				return mapped(line, func(v float64) Number { return Number(v) })
			}),
		}
	}
	return []Analysis{a}
}

func (f Findings) sweep(param string, values []any) Sweep {
	spec, _ := f.Param(param)
	sweep := Sweep{Param: param, Texts: mapped(values, spec.Format)}
	if isQuantitative(spec) {
		sweep.Numbers = mapped(values, func(value any) float64 {
			number, _ := space.Number(value)
			return number
		})
	}
	return sweep
}
