package acquisition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/internal/xmath"
)

// A Peak is a point and its score.
type Peak struct {
	X     []float64
	Score float64
}

// Options set the effort of Maximize. The zero value works.
type Options struct {
	Samples int // random points to score; the default is 1,024
	Starts  int // how many of the best of them to climb from; the default is 24
	Steps   int // evaluations in each climb; the default is 60
	Seed    uint64
}

// The default effort. Samples are many, as a score costs less than a gradient. A GP predicts at 24 points at once,
// so that many starts cost little more than one. The steps only cut short a climb that converges slowly.
const (
	defaultSamples = 1024
	defaultStarts  = 24
	defaultSteps   = 60
)

func (o Options) check() error {
	if min(o.Samples, o.Starts, o.Steps) < 0 {
		return fmt.Errorf("acquisition: there are %d samples, %d starts and %d steps: none may be negative",
			o.Samples, o.Starts, o.Steps)
	}
	return nil
}

// Maximize finds the highest point of a surface, by multistart: it climbs from the best of many random points.
func Maximize(ctx context.Context, surface Surface, box Box, options Options) (Peak, error) {
	if err := cmp.Or(box.check(), options.check()); err != nil {
		return Peak{}, err
	}
	rng := rand.New(rand.NewPCG(options.Seed, 0))
	ranked := Rank(surface, box.sample(cmp.Or(options.Samples, defaultSamples), rng))
	if len(ranked) == 0 {
		return Peak{}, errors.New("acquisition: no point of the box has a finite score")
	}
	if err := ctx.Err(); err != nil {
		return Peak{}, err
	}

	starts := ranked[:min(len(ranked), cmp.Or(options.Starts, defaultStarts))]
	wholeBox := func([]float64) Box { return box }
	peaks := Climb(surface, starts, wholeBox, cmp.Or(options.Steps, defaultSteps))
	return slices.MinFunc(peaks, highestFirst), nil
}

// Rank scores points, and returns those with a finite score from the highest down.
func Rank(surface Surface, x [][]float64) []Peak {
	scores := make([]float64, len(x))
	surface(scores, nil, x)
	peaks := make([]Peak, 0, len(x))
	for i, score := range scores {
		if xmath.IsFinite(score) {
			peaks = append(peaks, Peak{X: x[i], Score: score})
		}
	}
	slices.SortFunc(peaks, highestFirst)
	return peaks
}

func highestFirst(a, b Peak) int { return cmp.Compare(b.Score, a.Score) }
