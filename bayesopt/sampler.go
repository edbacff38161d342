package bayesopt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tune/tune/bayesopt/search"
	"github.com/tune/tune/bayesopt/space"
)

// A Sampler chooses the setting of each new trial. Package search has the default, GP, and Random.
//
// A study asks for one setting at a time, and may discard it and ask again if another process was quicker.
// If there are defaults, they are the first trial, for which no sampler is asked.
type Sampler interface {
	// Sample returns a setting in the space. Its inactive parameters are dropped. A setting that has been tried
	// is tried again. ErrExhausted ends a campaign as a spent budget does, and any other error is returned.
	Sample(ctx context.Context, request Request) (Suggestion, error)
}

type (
	// A Request asks a sampler for the next setting.
	Request = search.Request
	// A Suggestion is a sampler's answer.
	Suggestion = search.Suggestion
)

// sampler is the one that the options select.
func (o Options) sampler() Sampler {
	if o.Sampler == nil {
		return search.GP{Acquisition: o.Acquisition, Kernel: o.Kernel}
	}
	return checkedSampler{unchecked: o.Sampler}
}

// A checkedSampler keeps a user's sampler from storing a setting that is not in the space.
type checkedSampler struct{ unchecked Sampler }

func (c checkedSampler) Sample(ctx context.Context, request Request) (Suggestion, error) {
	suggestion, err := c.unchecked.Sample(ctx, request)
	if err != nil {
		return Suggestion{}, err
	}
	suggestion.Point, err = admit(request.Snapshot, merged(suggestion.Point, request.Fixed))
	if err != nil {
		return Suggestion{}, fmt.Errorf("the sampler's setting is not in the space: %w", err)
	}
	if !utf8.Valid(suggestion.Memo) || slices.Contains(suggestion.Memo, 0) { // stores keep it as text
		return Suggestion{}, errors.New("the sampler's memo must be text, such as JSON")
	}
	suggestion.Memo = slices.Clone(suggestion.Memo) // the sampler may use its buffer again
	return suggestion, nil
}

// admit returns a setting as the study stores it, or tells why it is not in the space.
func admit(study *Snapshot, given Point) (Point, error) {
	point, err := study.Encoding.Accept(given)
	if err != nil {
		return nil, err
	}
	if objections := study.Encoding.Objections(point); len(objections) > 0 {
		return nil, fmt.Errorf("it %s", strings.Join(objections, ", and "))
	}
	// Results may lie between the steps of a range, but suggestions may not.
	for k, spec := range study.Definition.Params {
		value, isNumber := space.Number(point[spec.Name])
		axis := study.Encoding.Axes[k]
		if study.Encoding.Held()[spec.Name] != nil {
			continue
		}
		if !isNumber || axis.Step == 0 {
			continue
		}
		nearest := axis.Decode(axis.Encode(point[spec.Name]))
		if step, _ := space.Number(nearest); math.Abs(value-step) > roundingError*axis.Step {
			const between = "it has %s=%s, which lies between the steps of %s"
			return nil, fmt.Errorf(between, spec.Name, spec.Format(value), spec.Format(axis.Step))
		}
		point[spec.Name] = nearest
	}
	return point, nil
}

// roundingError is the share of a step by which arithmetic may miss it, as 3 × 0.1 misses 0.3.
const roundingError = 1e-6
