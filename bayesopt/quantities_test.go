package bayesopt_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	b "github.com/tune/tune/bayesopt"
)

func TestSizesDurationsFactorsAndListsHaveGoTypes(t *testing.T) {
	cache := b.LogSize("cache", 64<<20, 4<<30, "MB").Default(128 << 20)
	wait := b.Duration("wait", 10*time.Millisecond, 2*time.Second, "ms").Default(time.Second)
	wait = wait.Step(10 * time.Millisecond)
	layers := b.Lists("layers", []int{64}, []int{64, 64}).Default([]int{64})
	block := b.Int("block", 16, 1024).Factor(2).When(layers.Is([]int{64, 64}))
	space := b.Space{cache, wait, layers, block}
	rule := must(b.ParseRule("cache <= 1GB and wait <= 1.5", []b.Spec{cache.Spec(), wait.Spec()}))

	var seen []string
	objective := func(_ context.Context, p b.Point) (float64, error) {
		size, active := block.Lookup(p)
		seen = append(seen, fmt.Sprint(cache.Of(p), wait.Of(p), layers.Of(p)))
		keepsRule := cache.Of(p) <= 1<<30 && wait.Of(p) <= 1500*time.Millisecond
		isOnGrid := cache.Of(p)%(1<<20) == 0 && wait.Of(p)%(10*time.Millisecond) == 0 && size&(size-1) == 0
		if !keepsRule || !isOnGrid || active != (len(layers.Of(p)) == 2) {
			t.Errorf("it tried %v", p)
		}
		return wait.Of(p).Seconds(), nil
	}
	must(b.Minimize(t.Context(), objective, space, b.Options{Trials: 12, Seed: 1, Rules: []b.Rule{rule}}))
	if seen[0] != "134217728 1s [64]" {
		t.Errorf("the baseline is %s", seen[0])
	}

	study := must(b.Open(t.Context(), space, b.Options{}))
	given := b.Point{"cache": "1GB", "wait": 30 * time.Millisecond, "layers": []int{64, 64}, "block": 32}
	if err := study.Add(t.Context(), given, 1); err != nil {
		t.Fatal(err)
	}
	p := study.Trials()[0].Point
	if cache.Of(p) != 1<<30 || wait.Of(p) != 30*time.Millisecond || !slices.Equal(layers.Of(p), []int{64, 64}) {
		t.Errorf("it stored %v", p)
	}
}

func TestANewMeasureNeverReinterpretsAValue(t *testing.T) {
	plain, size := b.Int("x", 64, 4096), b.Size("x", 1, 4<<30, "B")
	for _, c := range []struct {
		was, is     b.Param
		given, want any
	}{
		{plain, size, 512, "512"},
		{size, plain, 512, "512B"},
		{size, b.Duration("x", 0, time.Hour, "s"), 512, "512B"},
		{b.Choice("x", "1kB", "2kB"), size, "1kB", 1024},
	} {
		options := b.Options{Store: &b.MemoryStore{}}
		study := must(b.Open(t.Context(), b.Space{c.was}, options))
		if err := study.Add(t.Context(), b.Point{"x": c.given}, 1); err != nil {
			t.Fatal(err)
		}
		if _, err := b.Open(t.Context(), b.Space{c.is}, options); !errors.As(err, new(*b.ConflictError)) {
			t.Errorf("from %v to %v is no conflict: %v", c.was.Spec(), c.is.Spec(), err)
		}
		options.KeepHistory = true
		study = must(b.Open(t.Context(), b.Space{c.is}, options))
		if got := study.Trials()[0].Point["x"]; got != c.want {
			t.Errorf("from %v to %v, %v became %#v", c.was.Spec(), c.is.Spec(), c.given, got)
		}
		must(study.Ask(t.Context()))
	}
}
