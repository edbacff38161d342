package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/search"
)

const (
	flagCount = 30
	// flagTrials are the defaults, all flags on, and random settings. They teach a model little.
	flagTrials = 20
	// The program takes 100, less 15 for one flag, and less 25 for two others that are both on.
	flagBase, singleGain, pairGain = 100, 15, 25
)

// simplifyRows have a program with 30 flags of which three matter.
func simplifyRows() []row {
	const name = "3 of 30 flags matter, two only together"
	return []row{
		simplifyRow(name, 0, 30, 1),
		simplifyRow(name+"; 5% noise", 0.05, 200, 0.95),
	}
}

func simplifyRow(name string, noise float64, mostRuns int, least float64) row {
	happens := func(ctx context.Context, seed uint64) (bool, error) {
		p := newFlagProgram(seed, noise)
		study, err := p.campaign(ctx, seed)
		if err != nil {
			return false, err
		}
		p.runs = 0
		found, err := study.Simplify(ctx, p.evaluate)
		var names []string
		for _, change := range found.Changes {
			names = append(names, change.Name)
		}
		slices.Sort(names)
		return slices.Equal(names, slices.Sorted(slices.Values(p.mattering))) && p.runs <= mostRuns, err
	}
	return row{
		name:    name,
		event:   fmt.Sprintf("`simplify` finds just those, in at most %d runs", mostRuns),
		least:   least,
		most:    1,
		happens: happens,
	}
}

// A flagProgram has its flags that matter in places that the seed draws. Its noise is a share of its value.
type flagProgram struct {
	mattering []string
	noise     float64
	random    *rand.Rand
	runs      int
}

func flagName(index int) string { return fmt.Sprint("flag", index) }

func newFlagProgram(seed uint64, noise float64) *flagProgram {
	p := &flagProgram{noise: noise, random: rand.New(rand.NewPCG(seed, 0))}
	for _, index := range p.random.Perm(flagCount)[:3] {
		p.mattering = append(p.mattering, flagName(index))
	}
	return p
}

func (p *flagProgram) evaluate(_ context.Context, run bayesopt.Run) bayesopt.Result {
	p.runs++
	isOn := func(i int) bool { return run.Point[p.mattering[i]] == true }
	value := float64(flagBase)
	if isOn(0) {
		value -= singleGain
	}
	if isOn(1) && isOn(2) {
		value -= pairGain
	}
	return bayesopt.Result{Metrics: bayesopt.Metrics{"value": value * (1 + p.noise*p.random.NormFloat64())}}
}

// campaign is told nothing about noise, and leaves that for Simplify to find out.
func (p *flagProgram) campaign(ctx context.Context, seed uint64) (*bayesopt.Study, error) {
	var flags bayesopt.Space
	allOn := bayesopt.Point{}
	for index := range flagCount {
		flags = append(flags, bayesopt.Bool(flagName(index)).Default(false))
		allOn[flagName(index)] = true
	}
	study, err := bayesopt.Open(ctx, flags, bayesopt.Options{
		Trials:  flagTrials,
		Start:   []bayesopt.Point{allOn},
		Sampler: search.Random{},
		Seed:    seed,
	})
	if err != nil {
		return nil, err
	}
	return study, study.Optimize(ctx, p.evaluate)
}
