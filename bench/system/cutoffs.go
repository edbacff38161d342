package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tune/tune/bayesopt"
)

const productConfig = `
command: ../product {order} {rows} {inner} {columns}
parameters:
  order:   {type: choice, values: [ijk, ikj, jki]}
  rows:    {type: int, min: 1, max: 512, factor: 2}
  inner:   {type: int, min: 1, max: 512, factor: 2}
  columns: {type: int, min: 1, max: 512, factor: 2}`

const xzConfig = `
command: xz -T1 --keep --force --lzma2=mode={mode},mf={mf},nice={nice},depth={depth},dict={dict} ../input
parameters:
  mode:  {type: choice, values: [fast, normal]}
  mf:    {type: choice, values: [hc3, hc4, bt2, bt3, bt4]}
  nice:  {type: int, min: 4, max: 273, log: true}
  depth: {type: int, min: 1, max: 1000, log: true}
  dict:  {type: int, min: 4096, max: 16777216, factor: 2}`

//go:embed testdata/product.c
var productSource string

const (
	cutOffSeeds  = 5
	cutOffTrials = 20
	// judgingRuns is how often each recommendation is timed again. The least time counts.
	judgingRuns = 5
)

// A timedCampaign is what one tune run has taken, and has come to. Times are in seconds.
type timedCampaign struct {
	took        float64
	inTrials    float64
	recommended float64
	slowest     float64 // of its trials
	cutOff      int
}

// compareCutOffs tunes programs for wall_time or cpu_time, with and without that as the cost. Each campaign is timed
// whole, with tune's own share, by the same clock.
func compareCutOffs(metric string) {
	shared := project{folder: scratch}
	shared.write("product.c", productSource)
	shared.seconds(metric, "cc", "-O3", "-o", "product", "product.c")
	shared.write("input", sourceText())

	fmt.Println("a product of matrices")
	compareOverSeeds(productConfig, metric)
	fmt.Println("xz")
	compareOverSeeds(xzConfig, metric)
}

func compareOverSeeds(program, metric string) {
	var whole, inTrials, results []float64
	for seed := range cutOffSeeds {
		config := fmt.Sprintf("%s\ntrials: %d\nminimize: %s\nseed: %d\n", program, cutOffTrials, metric, seed)
		plain := timeCampaign(config, metric)
		paying := timeCampaign(config+"cost: "+metric, metric)
		fmt.Printf("seed %d: %.1f s for a best of %.3f s and a worst of %.2f s; ",
			seed, plain.took, plain.recommended, plain.slowest)
		fmt.Printf("with cost %.1f s for %.3f s, and %d cut off\n", paying.took, paying.recommended, paying.cutOff)
		whole = append(whole, math.Log(paying.took/plain.took))
		inTrials = append(inTrials, math.Log(paying.inTrials/plain.inTrials))
		results = append(results, math.Log(paying.recommended/plain.recommended))
	}
	fmt.Printf("with cost, a campaign takes %s of the %s, its trials %s, and its best setting %s\n",
		geometricMean(whole), metric, geometricMean(inTrials), geometricMean(results))
}

// sourceText is two megabytes of Go's own source.
func sourceText() string {
	const size = 2_000_000
	root := strings.TrimSpace(string(must(exec.CommandContext(ctx, "go", "env", "GOROOT").Output())))
	var text []byte
	for _, path := range must(filepath.Glob(filepath.Join(root, "src", "runtime", "*.go"))) {
		text = append(text, must(os.ReadFile(path))...)
	}
	return string(text[:size])
}

func timeCampaign(config, metric string) timedCampaign {
	p := newProject(config)
	c := timedCampaign{took: p.seconds(metric, filepath.Join(scratch, "tune"), "run")}

	for line := range bytes.Lines(p.tune("trials", "--format=json")) {
		var trial bayesopt.Trial
		check(json.Unmarshal(line, &trial))
		c.inTrials += trial.Metrics[metric]
		c.slowest = max(c.slowest, trial.Metrics[metric])
		if trial.State == bayesopt.Stopped {
			c.cutOff++
		}
	}

	var best struct{ Command string }
	check(json.Unmarshal(p.tune("best", "--format=json"), &best))
	var times []float64
	for range judgingRuns {
		times = append(times, p.seconds(metric, "sh", "-c", best.Command))
	}
	c.recommended = slices.Min(times)
	return c
}

// seconds runs a command in the project's folder, and returns its wall_time or its cpu_time.
func (p project) seconds(metric, program string, args ...string) float64 {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = p.folder
	began := time.Now()
	check(command.Run())
	if metric == "cpu_time" {
		return (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
	}
	return time.Since(began).Seconds()
}
