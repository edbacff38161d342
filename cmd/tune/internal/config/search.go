package config

import (
	"math"
	"strconv"
)

// This file reads the keys that steer the search.

var seedSchema = anyOf(schema{"type": "integer", "minimum": 0}, matching(`^\d+$`))

const (
	seedBits = 63
	// zeroSeed stands for the seed 0, which to bayesopt means none. No seed that is written can be this one.
	zeroSeed = 1 << seedBits
)

func parseSeed(f field) (uint64, error) {
	written, err := f.text()
	if err != nil {
		return 0, err
	}
	seed, err := strconv.ParseUint(written, 10, seedBits)
	if err != nil {
		return 0, f.errorf("%q is not a whole number from 0 to %d", written, math.MaxInt64)
	}
	if seed == 0 {
		return zeroSeed, nil
	}
	return seed, nil
}

var acquisitionNames = []string{"ei", "pi", "ucb"}

var ucbKeys = []key[Campaign]{{
	name:  "ucb",
	help:  "the weight of exploration (default 2)",
	value: aNumber(func(c *Campaign) *float64 { return &c.Kappa }),
}}

// readAcquisition reads a name, or {ucb: WEIGHT}.
func readAcquisition(c *Campaign, f field) error {
	if !f.isMap() {
		name, err := f.oneOf(acquisitionNames...)
		c.Acquisition = name
		return err
	}
	c.Acquisition = "ucb"
	if err := readAll(ucbKeys, c, f); err != nil {
		return err
	}
	if c.Kappa <= 0 {
		return f.errorf("the weight of ucb must be above zero")
	}
	return nil
}
