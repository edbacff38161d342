package bayesopt_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	b "github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv/slow"
)

// ligands are many choices, whose loss follows from the first two of their descriptors.
type ligands struct {
	labels []string
	rows   map[string][]float64
}

func newLigands(count int, seed uint64) ligands {
	rng := rand.New(rand.NewPCG(seed, 0))
	l := ligands{rows: map[string][]float64{}}
	for i := range count {
		label := fmt.Sprint("L", i)
		l.labels = append(l.labels, label)
		l.rows[label] = []float64{rng.NormFloat64(), rng.NormFloat64()}
	}
	return l
}

// with gives the ligands further columns.
func (l ligands) with(count int, column func(row []float64, j int) float64) ligands {
	wider := ligands{labels: l.labels, rows: map[string][]float64{}}
	for _, label := range l.labels {
		row := slices.Clone(l.rows[label])
		for j := range count {
			row = append(row, column(l.rows[label], j))
		}
		wider.rows[label] = row
	}
	return wider
}

func (l ligands) loss(label string) float64 {
	return l.rows[label][0] + 0.3*math.Abs(l.rows[label][1])
}

func (l ligands) plain() b.Typed[string] { return b.Choice("ligand", l.labels...) }

func (l ligands) described() b.Typed[string] { return l.plain().Descriptors(l.rows) }

// rankAfter counts the ligands that are better than the best of some trials.
func (l ligands) rankAfter(t *testing.T, trials int, param b.Typed[string], seed uint64) (better int) {
	t.Helper()
	options := b.Options{Trials: trials, Seed: seed, OnNotice: func(notice string) { t.Error(notice) }}
	study, err := b.Open(t.Context(), b.Space{param}, options)
	if err != nil {
		t.Fatal(err)
	}
	best := math.Inf(1)
	err = study.Optimize(t.Context(), func(_ context.Context, run b.Run) b.Result {
		loss := l.loss(param.Of(run.Point))
		best = min(best, loss)
		return b.Result{Metrics: b.Metrics{"value": loss}}
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, label := range l.labels {
		if l.loss(label) < best {
			better++
		}
	}
	return better
}

func TestDescriptorsLeadToChoicesThatWereNotTried(t *testing.T) {
	slow.SkipIfShort(t)
	const choices, trials, seeds = 600, 30, 4
	rng := rand.New(rand.NewPCG(1, 1))
	for name, column := range map[string]func(row []float64, j int) float64{
		"constant":   func([]float64, int) float64 { return 1e300 },
		"correlated": func(row []float64, j int) float64 { return 1e6 * (row[j%2] + 0.1*rng.NormFloat64()) },
		"useless":    func([]float64, int) float64 { return rng.NormFloat64() },
	} {
		described, plain := 0, 0
		for seed := uint64(1); seed <= seeds; seed++ {
			l := newLigands(choices, seed).with(100, column)
			described += l.rankAfter(t, trials, l.described(), seed)
			plain += l.rankAfter(t, trials, l.plain(), seed)
		}
		if described > seeds || plain < 5*seeds {
			t.Errorf("%s columns: %d ligands were better than those found, and %d without descriptors",
				name, described, plain)
		}
	}
}

func TestDescriptorsThatTellNothingChangeNothing(t *testing.T) {
	l := newLigands(40, 1)
	same := map[string][]float64{}
	for i, label := range l.labels {
		same[label] = []float64{0, 0.3 + float64(i%2)*5e-17} // as 0.1 + 0.2 comes out
	}
	for seed := uint64(1); seed <= 5; seed++ {
		with, without := l.rankAfter(t, 9, l.plain().Descriptors(same), seed), l.rankAfter(t, 9, l.plain(), seed)
		if with != without {
			t.Errorf("seed %d: the rank is %d, and %d without descriptors", seed, with, without)
		}
	}
}

func TestFaultsOfDescriptorsAreNamed(t *testing.T) {
	solvent := b.Choice("solvent", "water", "THF")
	complete := map[string][]float64{"water": {1}, "THF": {2}}
	for want, param := range map[string]b.Param{
		"descriptor 1 of THF is missing": solvent.Descriptors(map[string][]float64{"water": {1}, "thf": {2}}),
		"descriptor 2 of THF is missing": solvent.Descriptors(map[string][]float64{"water": {1, 2}, "THF": {2}}),
		"descriptor 1 of water is missing, or not finite": solvent.Descriptors(
			map[string][]float64{"water": {math.Inf(1)}, "THF": {2}}),
		"none of its values has descriptors": solvent.Descriptors(nil),
		"cannot be ordered":                  solvent.Descriptors(complete).Ordered(true),
		"a float has no descriptors":         b.Float("solvent", 0, 1).Descriptors(nil),
	} {
		_, err := b.Open(t.Context(), b.Space{param}, b.Options{})
		if err == nil || !strings.Contains(err.Error(), "solvent: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func BenchmarkAskAmongAThousandDescribedChoices(bench *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	l := newLigands(1000, 1).with(198, func([]float64, int) float64 { return rng.NormFloat64() })
	ligand := l.described()
	for bench.Loop() {
		options := b.Options{Trials: 100, Seed: 1}
		study, err := b.Open(bench.Context(), b.Space{ligand, b.Float("heat", 0, 1)}, options)
		if err == nil {
			err = study.Optimize(bench.Context(), func(_ context.Context, run b.Run) b.Result {
				return b.Result{Metrics: b.Metrics{"value": l.loss(ligand.Of(run.Point)) + run.Point["heat"].(float64)}}
			})
		}
		if err != nil {
			bench.Fatal(err)
		}
	}
	bench.ReportMetric(bench.Elapsed().Seconds()*1000/float64(100*bench.N), "ms/suggestion")
}
