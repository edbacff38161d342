package config

import (
	"context"

	"github.com/tune/tune/bayesopt"
)

var startSchema = anyOf(mapOf(valueSchema), listOf(mapOf(valueSchema)))

const needsParams = "it needs the parameters, in the same configuration"

func readStart(c *Campaign, f field) error {
	if c.Params == nil {
		return f.errorf(needsParams)
	}
	d := c.Definition()
	for _, item := range f.items() {
		values, err := parseValues(item, c.Params)
		if err != nil {
			return err
		}
		if err := bayesopt.CheckStart(context.Background(), d, values); err != nil {
			return item.errorf("%w", err)
		}
		c.Options.Start = append(c.Options.Start, values)
	}
	return nil
}

// parseValues reads a setting, whole or in part.
func parseValues(f field, params []bayesopt.Spec) (bayesopt.Point, error) {
	var names []string
	specs := map[string]bayesopt.Spec{}
	for _, spec := range params {
		names = append(names, spec.Name)
		specs[spec.Name] = spec
	}
	entries, err := f.entries(names)
	if err != nil {
		return nil, err
	}
	values := bayesopt.Point{}
	for _, e := range entries {
		written, err := e.valueText()
		if err != nil {
			return nil, err
		}
		values[e.name], err = specs[e.name].Parse(written)
		if err != nil {
			return nil, e.errorf("%w", err)
		}
	}
	return values, nil
}
