package config

import (
	"math"

	"github.com/tune/tune/bayesopt"
)

var stoppingKeys = []key[bayesopt.EarlyStopping]{{
	name:  "grace",
	help:  "steps that every trial may take (default: a tenth of a whole run)",
	value: aCount(1, math.MaxInt32, func(e *bayesopt.EarlyStopping) *int { return &e.Grace }),
}}

func readStopping(c *Campaign, f field) error {
	if err := readStoppingOptions(c, f); err != nil {
		return err
	}
	if c.Options.EarlyStopping != nil && c.Definition().HasMatch() {
		return f.errorf("%w", bayesopt.ErrStoppingMatch)
	}
	return nil
}

func readStoppingOptions(c *Campaign, f field) error {
	if f.isMap() {
		c.Options.EarlyStopping = &bayesopt.EarlyStopping{}
		return readAll(stoppingKeys, c.Options.EarlyStopping, f)
	}
	on, err := f.boolean()
	if on {
		c.Options.EarlyStopping = &bayesopt.EarlyStopping{}
	}
	return err
}
