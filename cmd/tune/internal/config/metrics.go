package config

import (
	"regexp"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/metric"
)

// takeBest stands for min or max, as the metric's objective or constraint has it.
const takeBest = "best"

var takeWords = []string{"last", takeBest, "first", "min", "max", "mean"}

var metricKeys = []key[metric.Spec]{
	{
		name:  "take",
		help:  "which of the printed values is the result (default last)",
		value: aWord(takeWords, func(m *metric.Spec) *metric.Take { return &m.Take }),
	},
	{
		name:  "regex",
		help:  "finds the number, which is the first group",
		value: aText(noFlag, func(m *metric.Spec) *string { return &m.Regex }),
	},
	{
		name:  "file",
		help:  "a file that the trial writes, which is read in place of its output",
		value: aText(noFlag, func(m *metric.Spec) *string { return &m.File }),
	},
	{
		name:  "line",
		help:  "a regular expression: only the lines that match it are read",
		value: aText(noFlag, func(m *metric.Spec) *string { return &m.Line }),
	},
	{
		name:  "json",
		help:  "the number's path in a JSON document, such as jobs.0.read.iops",
		value: aText(noFlag, func(m *metric.Spec) *string { return &m.JSON }),
	},
	{
		name:  "step",
		help:  "names the number beside the metric that is the axis of its learning curve",
		value: aText(noFlag, func(m *metric.Spec) *string { return &m.Step }),
	},
	{
		name:  "formula",
		help:  "computes the metric from other metrics and the parameters",
		value: aText(noFlag, func(m *metric.Spec) *string { return &m.Formula }),
	},
	{
		name:  "unit",
		help:  "the unit to convert into, such as ms or MB/s",
		value: aText(noFlag, func(m *metric.Spec) *string { return &m.Unit }),
	},
}

func readMetrics(c *Campaign, f field) error {
	entries, err := f.entries(nil)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if err := c.checkMetric(e.name, f); err != nil {
			return err
		}
		spec, err := c.parseMetric(e)
		if err != nil {
			return err
		}
		if spec.Formula == "" {
			c.Metrics = append(c.Metrics, spec)
		} else if err := c.addFormula(e, spec); err != nil {
			return err
		}
	}
	return nil
}

func (c *Campaign) parseMetric(e entry) (metric.Spec, error) {
	spec := metric.Spec{Name: e.name}
	if slices.Contains(launch.Measured, e.name) {
		return spec, e.errorf("tune measures this itself, so there is nothing to read")
	}
	if e.isNull() {
		return spec, nil
	}
	if err := readAll(metricKeys, &spec, e.field); err != nil {
		return spec, err
	}
	if spec.JSON != "" && spec.Regex != "" {
		return spec, e.errorf("json and regex each say where the number is: give one of them")
	}
	for _, expression := range []string{spec.Regex, spec.Line} {
		if _, err := regexp.Compile(expression); err != nil {
			return spec, e.errorf("%w", err)
		}
	}

	switch spec.Take {
	case metric.Last:
		spec.Take = "" // to write the default out is no change of the set-up
	case takeBest:
		higherIsBetter, isGoal := c.directionOf(e.name)
		if !isGoal {
			return spec, e.errorf("it is no objective or constraint that has a direction, so there is no best: " +
				"take min or max")
		}
		spec.Take = metric.Min
		if higherIsBetter {
			spec.Take = metric.Max
		}
	}
	return spec, nil
}

// directionOf tells which way a metric's objective, or else its first constraint, wants it to go.
func (c *Campaign) directionOf(name string) (higherIsBetter, isGoal bool) {
	for _, objective := range c.Options.Objectives {
		if objective.Name == name {
			return objective.Maximize, objective.Match == nil
		}
	}
	for _, constraint := range c.Options.Constraints {
		if constraint.Metric == name {
			return constraint.AtLeast, true
		}
	}
	return false, false
}

// addFormula takes a metric that is computed, and so is not read.
func (c *Campaign) addFormula(e entry, spec metric.Spec) error {
	if spec != (metric.Spec{Name: spec.Name, Formula: spec.Formula}) {
		return e.errorf("a formula takes no other key: give those to the metrics that it reads")
	}
	c.Options.Formulas = append(c.Options.Formulas, bayesopt.Formula{Metric: spec.Name, Text: spec.Formula})
	if _, err := c.Definition().Derivations(); err != nil {
		return e.errorf("%w", err)
	}
	return nil
}
