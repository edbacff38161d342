package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/bayesopt"
)

const stoppingConfig = `command: ../network --depth=2 --activation=relu {args}
parameters:
  lr: {type: float, min: 1e-4, max: 1, log: true}
  width: {type: int, min: 4, max: 32, log: true}
  batch: {type: choice, values: [8, 16, 32, 64, 128]}
  decay: {type: float, min: 1e-6, max: 0.01, log: true}
  optimizer: {type: choice, values: [sgd, adam]}
minimize: val_loss
seed: %d
trials: %d
early_stopping: %v`

// stopping tunes the example network with and without early stopping, and prints the best loss by the epochs spent.
func stopping() {
	const seeds, trials, whole = 64, 40, 40 * 40
	for _, early := range []bool{false, true} {
		var afterTrials, afterHalf, epochs []float64
		for seed := range seeds {
			budget := trials
			if early {
				budget = 60 // enough to spend half the epochs
			}
			p := newProject(fmt.Sprintf(stoppingConfig, seed, budget, early))
			p.tune("run")
			best, atHalf, spent := math.Inf(1), 0.0, 0
			for line := range bytes.Lines(p.tune("trials", "--format=json")) {
				var t bayesopt.Trial
				if must(0, json.Unmarshal(line, &t)); t.State == bayesopt.Complete {
					best = min(best, math.Log(t.Metrics["val_loss"]))
				}
				if spent += len(t.Curves["val_loss"].Steps); spent <= whole/2 {
					atHalf = best
				}
				if t.Number == trials {
					afterTrials, epochs = append(afterTrials, best), append(epochs, float64(spent))
				}
			}
			afterHalf = append(afterHalf, atHalf)
		}
		fmt.Printf("early stopping %-5v: a best loss of %s after %d trials and %.0f epochs, and of %s after %d epochs\n",
			early, geometricMean(afterTrials), trials, stat.Mean(epochs, nil), geometricMean(afterHalf), whole/2)
	}
}

func geometricMean(logs []float64) string {
	mean, deviation := stat.MeanStdDev(logs, nil)
	return fmt.Sprintf("%.4f ± %.4f", math.Exp(mean), math.Exp(mean)*stat.StdErr(deviation, float64(len(logs))))
}
