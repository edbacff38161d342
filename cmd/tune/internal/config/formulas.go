package config

import (
	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/metric"
)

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
