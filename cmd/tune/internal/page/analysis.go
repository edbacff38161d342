package page

import (
	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/xslices"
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
	Trust       string       `json:"trust"`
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
	Anchor    int         `json:"anchor"`
	Estimates []*Estimate `json:"estimates"`
}

// A Contour is the metric as two parameters vary.
type Contour struct {
	Sweeps [2]Sweep    `json:"sweeps"`
	Values [][]*Number `json:"values"`
}

// A Check sets a measurement beside what the other trials predict.
type Check struct {
	Row       int      `json:"row"`
	Measured  Number   `json:"measured"`
	Predicted Estimate `json:"predicted"`
}

func (f Findings) analyses() []Analysis { return xslices.Map(f.MetricAnalyses, f.analysis) }

func (f Findings) analysis(found bayesopt.MetricAnalysis) Analysis {
	a := Analysis{
		Metric: found.Metric,
		Notes:  joined(found.Notes),
		Importances: xslices.Map(found.Importances, func(i bayesopt.Importance) Importance {
			return Importance{Param: i.Param, Main: Number(i.Main), Total: Number(i.Total)}
		}),
		Effects: xslices.Map(found.Effects, f.effect),
		Checks: xslices.Map(found.Checks, func(c bayesopt.Check) Check {
			return Check{Row: c.Trial - 1, Measured: Number(c.Measured), Predicted: newEstimate(c.Predicted)}
		}),
		Agreement: Number(found.Agreement),
		Trust:     found.Trust,
		Noise:     Number(found.Noise),
	}
	if found.Anchor > 0 {
		a.Anchor = new(found.Anchor - 1)
	}
	if found.Contour != nil {
		a.Contour = f.contour(found.Contour)
	}
	return a
}

func (f Findings) effect(found bayesopt.Effect) Effect {
	e := Effect{Sweep: f.sweep(found.Param, found.Values), Anchor: found.Trial - 1}
	e.Estimates = make([]*Estimate, len(found.Estimates))
	for i, estimate := range found.Estimates {
		if !found.Forbidden[i] {
			e.Estimates[i] = new(newEstimate(estimate))
		}
	}
	return e
}

func (f Findings) contour(found *bayesopt.Contour) *Contour {
	c := &Contour{}
	for k, param := range found.Params {
		c.Sweeps[k] = f.sweep(param, found.Values[k])
	}
	for i, line := range found.Objective {
		values := make([]*Number, len(line))
		for j, value := range line {
			if !found.Forbidden[i][j] {
				values[j] = new(Number(value))
			}
		}
		c.Values = append(c.Values, values)
	}
	return c
}

func (f Findings) sweep(param string, values []any) Sweep {
	spec, _ := f.Param(param)
	sweep := Sweep{Param: param, Texts: xslices.Map(values, spec.Format)}
	if spec.Numeric() {
		sweep.Numbers = xslices.Map(values, func(value any) float64 {
			number, _ := space.Number(value)
			return number
		})
	}
	return sweep
}
