package optuna

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/search"
)

// brokenModel is the search, with a model that always fails.
type brokenModel struct{ search.GP }

func (b brokenModel) Sample(ctx context.Context, request bayesopt.Request) (bayesopt.Suggestion, error) {
	suggestion, err := b.GP.Sample(ctx, request)
	suggestion.ModelErr = errors.New("singular")
	return suggestion, err
}

func TestTheSamplerSaysWhenAModelFails(t *testing.T) {
	const unit = `{"name": "FloatDistribution", "attributes": {"low": 0, "high": 1, "log": false, "step": null}}`
	var notices []string
	s, err := NewSampler([]string{"MINIMIZE"}, 1, func(notice string) { notices = append(notices, notice) })
	if err != nil {
		t.Fatal(err)
	}
	for number, sampler := range []bayesopt.Sampler{search.GP{}, brokenModel{}} {
		s.search = sampler
		if err := s.Tell(News{Number: number, State: "RUNNING"}); err != nil {
			t.Fatal(err)
		}
		if _, err := s.Suggest(t.Context(), Question{Trial: number, Name: "x", Distribution: unit}); err != nil {
			t.Fatal(err)
		}
	}
	if len(notices) != 1 || !strings.HasPrefix(notices[0], "Trial 1: the model failed (singular)") {
		t.Errorf("the notices are %q", notices)
	}
}
