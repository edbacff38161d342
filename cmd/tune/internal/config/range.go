package config

import (
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

// rangeKeys are those that may be written with units.
var rangeKeys = []string{"min", "max", "step"}

// aBound is the reader of one of the rangeKeys. If any of them has a unit, they are read together, by readQuantities.
func aBound(place func(*param) *float64) reader[param] {
	read := func(p *param, f field) error {
		if p.Unit != "" {
			return nil
		}
		value, err := f.number()
		if err != nil {
			return f.errorf("%q is not a finite number, size or duration, written like 0.5, 1e-3, 64MB or 10ms",
				f.node.Value)
		}
		*place(p) = value
		return nil
	}
	return readBy(read, quantitySchema, noFlag)
}

// readQuantities reads the range, if it is one of sizes or durations.
func (p *param) readQuantities(e entry) error {
	written := make([]string, len(rangeKeys))
	for i, name := range rangeKeys {
		if !p.has(name) {
			continue
		}
		text, err := p.given[name].text()
		if err != nil {
			return err
		}
		written[i] = text
	}
	if !slices.ContainsFunc(written, space.HasUnit) {
		return nil
	}
	spec, err := p.WithQuantities(written[0], written[1], written[2])
	if err != nil {
		return e.errorf("%w", err)
	}
	p.Spec = spec
	return nil
}

// readFactor comes after log is read.
func readFactor(p *param, f field) error {
	factor, err := f.number()
	switch {
	case err != nil:
		return err
	case factor == 0: // to the library, that is no factor
		return f.errorf("it must be above 1")
	case p.has("log") && !p.Log:
		return f.errorf("it makes a log scale, so leave log out")
	}
	p.Factor = factor
	p.Log = true
	return nil
}
