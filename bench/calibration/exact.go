package main

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/bayesopt"
)

// exactRows have programs without noise, which a smooth model fits badly.
func exactRows() []row {
	return []row{
		exactRow("a sharp peak", func(distance float64) float64 { return 1 / (distance*distance + 1e-6) }),
		exactRow("a logarithmic peak", func(distance float64) float64 { return -math.Log(distance + 1e-9) }),
		exactRow("steps", func(distance float64) float64 { return -math.Floor(10 * distance) }),
		exactRow("a plateau", func(distance float64) float64 { return -max(distance, 0.25) }),
	}
}

// exactRow has a program that depends on the distance from its best setting.
func exactRow(shape string, valueAt func(distance float64) float64) row {
	run := func(p bayesopt.Point, _ int, _ *rand.Rand) float64 {
		return valueAt(math.Hypot(paramX.Of(p)-0.7, paramY.Of(p)-0.3))
	}
	happens := func(ctx context.Context, seed uint64) (bool, error) {
		study, err := campaign(ctx, seed, run)
		if err != nil {
			return false, err
		}
		best, err := study.Best(ctx)
		isBeaten := slices.ContainsFunc(study.Trials(), func(t bayesopt.Trial) bool { return t.Value() > best.Value() })
		return !isBeaten && best.Noise.Kind == bayesopt.Exact, err
	}
	return row{
		name:    "An exact program with " + shape,
		event:   "It is found exact, and gets the best measured trial",
		least:   1,
		most:    1,
		happens: happens,
	}
}
