package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/bayesopt"
)

const stoppingConfig = `command: ../network --depth=2 --activation=relu %s {args}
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

const (
	stoppingSeeds  = 16
	stoppingTrials = 40
)

// stoppingFlags give runs of 40 lines, the same with a warm-up, and runs of 10 to 160 lines by the batch size.
var stoppingFlags = []string{"--warmup=0", "--warmup=12", "--log-every=28"}

// compareStopping tunes the example network with and without early stopping, and prints the best loss and the steps.
func compareStopping() {
	for _, flags := range stoppingFlags {
		for _, early := range []bool{false, true} {
			var losses, steps []float64
			for seed := range stoppingSeeds {
				trials := tuneNetwork(flags, seed, early)
				losses = append(losses, bestLogLoss(trials))
				steps = append(steps, float64(stepsOf(trials)))
			}
			fmt.Printf("%-14s early stopping %-5v: a best loss of %s for %.0f steps\n",
				flags, early, geometricMean(losses), stat.Mean(steps, nil))
		}
	}
}

// tuneNetwork runs a campaign, and returns its trials in order.
func tuneNetwork(flags string, seed int, early bool) []bayesopt.Trial {
	p := newProject(fmt.Sprintf(stoppingConfig, flags, seed, stoppingTrials, early))
	p.tune("run")

	var trials []bayesopt.Trial
	for line := range bytes.Lines(p.tune("trials", "--format=json")) {
		var trial bayesopt.Trial
		check(json.Unmarshal(line, &trial))
		trials = append(trials, trial)
	}
	return trials
}

func stepsOf(trials []bayesopt.Trial) int {
	steps := 0
	for _, trial := range trials {
		steps += trial.Curves["val_loss"].Reported()
	}
	return steps
}

func bestLogLoss(trials []bayesopt.Trial) float64 {
	best := math.Inf(1)
	for _, trial := range trials {
		if trial.State == bayesopt.Complete {
			best = min(best, trial.Metrics["val_loss"])
		}
	}
	return math.Log(best)
}

// geometricMean writes that of some logarithms' numbers, with its standard error.
func geometricMean(logs []float64) string {
	meanLog, deviation := stat.MeanStdDev(logs, nil)
	mean := math.Exp(meanLog)
	return fmt.Sprintf("%.4f ± %.4f", mean, mean*stat.StdErr(deviation, float64(len(logs))))
}
