// Scale measures large fits, which have no peer: a million points, and how soon a cancelled fit returns.
//
// Usage: scale million|cancel
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/surrogate"
)

const (
	million  = 1_000_000
	dim      = 8
	inducing = 256
	noise    = 0.05
)

func main() {
	measure := map[string]func() error{"million": fitMillion, "cancel": cancelFits}[os.Args[len(os.Args)-1]]
	if measure == nil {
		log.Fatal("usage: scale million|cancel")
	}
	if err := measure(); err != nil {
		log.Fatal(err)
	}
}

// data samples the objective of peers.py.
func data(n int, noise float64) (x [][]float64, y []float64) {
	rng := rand.New(rand.NewPCG(uint64(n), 0))
	x, y = make([][]float64, n), make([]float64, n)
	for i := range x {
		x[i] = make([]float64, dim)
		for k := range x[i] {
			x[i][k] = rng.Float64()
			y[i] += math.Sin(5*x[i][k]) / float64(1+k)
		}
		y[i] += 2*math.Pow(x[i][0]-x[i][1], 2) + noise*rng.NormFloat64()
	}
	return x, y
}

func fitMillion() error {
	x, y := data(million, noise)
	start := time.Now()
	gp, err := surrogate.Fit(context.Background(), x, y, surrogate.Options{Inducing: inducing})
	if err != nil {
		return err
	}
	seconds := time.Since(start).Seconds()

	queries, truth := data(10_000, 0)
	means := make([]float64, len(queries))
	gp.PredictTo(means, nil, queries)
	testError := floats.Distance(means, truth, 2) / math.Sqrt(float64(len(means)))

	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return err
	}
	peak := regexp.MustCompile(`VmHWM:\s*(.*)`).FindSubmatch(status)[1]
	fmt.Printf("a million points: %.1f s, test error %.4f, peak memory with the data %s\n", seconds, testError, peak)
	return nil
}

// A fit is prepared for data, and then run.
type fit func(x [][]float64, y []float64) func(context.Context) error

func regression(options surrogate.Options) fit {
	return func(x [][]float64, y []float64) func(context.Context) error {
		return func(ctx context.Context) error {
			_, err := surrogate.Fit(ctx, x, y, options)
			return err
		}
	}
}

func classification(x [][]float64, y []float64) func(context.Context) error {
	labels := make([]int, len(y))
	for i, v := range y {
		if v > 1 {
			labels[i] = 1
		}
	}
	return func(ctx context.Context) error {
		_, err := surrogate.FitClassifier(ctx, x, labels, surrogate.Options{})
		return err
	}
}

func cancelFits() error {
	for _, c := range []struct {
		name string
		n    int
		fit  fit
	}{
		{name: "exact", n: 2000, fit: regression(surrogate.Options{})},
		{name: "exact", n: 20_000, fit: regression(surrogate.Options{})},
		{name: "sparse", n: million, fit: regression(surrogate.Options{Inducing: inducing})},
		{name: "classifier", n: 5000, fit: classification},
	} {
		fmt.Printf("%s, n = %d; ms to return, when cancelled after:\n", c.name, c.n)
		if err := cancelLaterAndLater(c.fit(data(c.n, noise))); err != nil {
			return err
		}
	}
	return nil
}

// cancelLaterAndLater doubles the delay, so as to meet each phase of a fit, until the fit ends first.
func cancelLaterAndLater(run func(context.Context) error) error {
	const longestDelay = 40 * time.Second
	var worst time.Duration
	for delay := time.Millisecond; delay < longestDelay; delay *= 2 {
		deadline := time.Now().Add(delay)
		ctx, cancel := context.WithDeadline(context.Background(), deadline)
		err := run(ctx)
		late := time.Since(deadline)
		cancel()
		if err == nil && late < 0 {
			break
		}
		if err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		worst = max(worst, late)
		fmt.Printf("  %v: %.0f", delay, late.Seconds()*1e3)
	}
	fmt.Printf("\n  at worst %.0f ms\n", worst.Seconds()*1e3)
	return nil
}
