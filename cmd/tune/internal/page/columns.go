package page

import (
	"fmt"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/bayesopt/space/rule"
	"github.com/tune/tune/cmd/tune/internal/report"
	"github.com/tune/tune/cmd/tune/internal/sheet"
	"github.com/tune/tune/internal/xslices"
)

func (f Findings) columns() []Column {
	tied := tiedParams(f.Rules)
	return xslices.Map(f.Columns(f.Trials), func(source report.Column) Column {
		c := Column{
			Name:  source.Title,
			Role:  source.Role,
			Kind:  NumberKind,
			Texts: xslices.Map(f.Trials, func(t bayesopt.Trial) *string { return textOf(source.Cell(t)) }),
		}
		switch source.Role {
		case report.OtherRole:
			c.Kind = LabelKind
		case report.ParameterRole:
			f.describeParam(&c, tied[c.Name])
		}
		return c
	})
}

// textOf writes a cell as the CSV of tune trials does, but for what only keeps a spreadsheet from running it.
func textOf(cell any) *string {
	switch v := cell.(type) {
	case nil:
		return nil
	case float64:
		return new(sheet.Exact(v))
	default:
		return new(fmt.Sprint(v))
	}
}

// describeParam fills in the column of a parameter, which may be a former one.
func (f Findings) describeParam(c *Column, isTied bool) {
	spec, isCurrent := f.Param(c.Name)
	if isCurrent {
		c.Parameter = newParameter(spec, isTied)
	}
	hasLabel := func(t bayesopt.Trial) bool {
		value, active := t.Point[c.Name]
		_, isNumber := space.Number(value)
		return active && !isNumber
	}
	if isCurrent && !spec.Numeric() || slices.ContainsFunc(f.Trials, hasLabel) {
		c.Kind = LabelKind
		return
	}
	if spec.Unit != "" {
		c.Units = spec.Measures().Units()
		c.Amounts = xslices.Map(f.Trials, func(t bayesopt.Trial) *float64 {
			if amount, isNumber := space.Number(t.Point[c.Name]); isNumber {
				return &amount
			}
			return nil
		})
	}
}

func newParameter(spec bayesopt.Spec, isTied bool) *Parameter {
	p := &Parameter{
		Log:     spec.Log || spec.Factor != 0,
		Unit:    spec.Unit,
		Levels:  xslices.Map(spec.Levels(), spec.Format),
		Ordered: spec.Ordered,
		Context: spec.Context,
		Tied:    isTied,
	}
	if len(p.Levels) == 0 {
		p.Low, p.High = &spec.Min, &spec.Max
	}
	if spec.Default != nil {
		p.Default = new(spec.Format(spec.Default))
	}
	return p
}

// tiedParams marks those that a linear equality reads.
func tiedParams(rules []bayesopt.Rule) map[string]bool {
	tied := map[string]bool{}
	for _, r := range rules {
		comparisons, _ := r.Linear()
		for _, comparison := range comparisons {
			for name := range comparison.Weights {
				tied[name] = tied[name] || comparison.Relation == rule.Equal
			}
		}
	}
	return tied
}
