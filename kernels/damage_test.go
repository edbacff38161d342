package kernels_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
	k "github.com/tune/tune/kernels"
)

// exercise does all that a model does with a saved kernel, as far as that returns no error.
func exercise(t *testing.T, data []byte) error {
	t.Helper()
	kernel, err := k.Parse(data)
	if err != nil {
		return err
	}
	if again, err := k.Parse(must(json.Marshal(kernel))); err != nil || again.String() != kernel.String() {
		t.Fatalf("%s is read, and then comes back as %v (%v)", data, again, err)
	}
	x := randomPoints(rand.New(rand.NewPCG(1, 2)), simd.Lanes, 3)
	kernel, err = kernel.Adapt(k.ScaleOf(x, 1))
	if err != nil {
		return err
	}

	// The assembly checks no bounds, so a row beyond each gradient is watched.
	binding := tile.Bind(3, k.Values(kernel.Hypers()))
	byHyper, byInput := make([]simd.Row, len(binding.Values)+1), make(tile.Group, 4)
	binding.Gradient = byHyper[:len(binding.Values)]
	evaluator := kernel.(tile.Kernel).Evaluator(binding)
	group := tile.Groups(x)[0]
	weights := slices.Repeat([]simd.Row{group[0]}, simd.Strip)
	evaluator.Fill(group, group, simd.Strip)
	evaluator.Backward(weights, nil)
	evaluator.Backward(weights, byInput[:3])
	evaluator.Fill(nil, group, 1)
	evaluator.Backward(weights[:1], byInput[:3])
	if byHyper[len(binding.Values)] != (simd.Row{}) || byInput[3] != (simd.Row{}) {
		t.Fatalf("%s writes beyond its gradient", data)
	}
	return nil
}

const savedRBF = `{"kind":"RBF","hypers":[{"name":"length","role":"length"}]}`

func nested(depth int) string {
	return strings.Repeat(`{"kind":"Sum","parts":[`, depth-1) + savedRBF + strings.Repeat(`]}`, depth-1)
}

func TestDamageIsAnErrorThatNamesIt(t *testing.T) {
	withPart := func(keys string) string { return `{` + keys + `,"parts":[` + savedRBF + `]}` }
	withLength := func(keys string) string { return strings.Replace(savedRBF, `"length"}`, `"length",`+keys+`}`, 1) }
	for _, c := range []struct{ data, want string }{
		{data: ``, want: "EOF"},
		{data: `null`, want: "null"},
		{data: savedRBF + `{}`, want: "more follows"},
		{data: `{"kind":"Wiggle"}`, want: `"Wiggle"`},
		{data: `{"kind":"RBF"}`, want: "0 hyperparameters"},
		{data: `{"kind":"RBF","hypers":[null]}`, want: "null"},
		{data: `{"kind":"RBF","hypers":[{"name":"length"}]}`, want: "role"},
		{data: `{"kind":"Sum"}`, want: "at least one"},
		{data: `{"kind":"Sum","parts":[null]}`, want: "null"},
		{data: `{"kind":"Power","exponent":2}`, want: "0 parts"},
		{data: strings.Replace(savedRBF, "RBF", "Matern", 1), want: "nu is 0"},
		{data: withPart(`"kind":"Power"`), want: "exponent is 0"},
		{data: withPart(`"kind":"Sum","inputs":[0]`), want: "another kind"},
		{data: withPart(`"kind":"RBF"`), want: "1 parts"},
		{data: withPart(`"kind":"On"`), want: "no input"},
		{data: withPart(`"kind":"On","inputs":[-1]`), want: "negative"},
		{data: withPart(`"kind":"On","inputs":[null]`), want: "null"},
		{data: withPart(`"kind":"On","inputs":[1,0,1]`), want: "twice"},
		{data: withPart(`"kind":"Unordered","inputs":[2000000000]`), want: "no input 2000000000"},
		{data: withLength(`"values":[1,2]`), want: "2 values for 3 inputs"},
		{data: withLength(`"values":[null]`), want: "not a number"},
		{data: withLength(`"values":[1e999]`), want: "not a number"},
		{data: withLength(`"values":["NaN"]`), want: "positive and finite"},
		{data: withLength(`"valves":[1]`), want: "valves"},
		{data: withLength(`"min":2,"max":1`), want: "in order"},
		{
			data: `{"kind":"RationalQuadratic","hypers":[{"role":"length"},{"name":"alpha","values":[1,2]}]}`,
			want: "alpha has 2 values",
		},
		{data: `{"kind":"Custom","name":"Laplacian","hypers":[{"values":[1]}]}`, want: "registered with 2"},
		{data: nested(1001), want: "nest more than"},
		{data: nested(100_000), want: "depth"},
	} {
		if err := exercise(t, []byte(c.data)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.100s gives the error %v, which should say %q", c.data, err, c.want)
		}
	}
	if err := exercise(t, []byte(nested(1000))); err != nil {
		t.Error(err)
	}
}

var strayValues = []any{
	nil, true, 0, -1, 1, 3, 1e18, 1e300, 5e-324, "", "NaN", "+Inf", "-Inf", "length", "variance",
	"Sum", "On", "Power", "Matern", "Periodic", "Constant", "Custom", []any{}, []any{1, 2, 3}, map[string]any{},
}

// mutated changes one place in a decoded JSON value, and may overwrite it.
func mutated(rng *rand.Rand, value any) any {
	const descend = 6 // the odds of going further in
	goesIn := rng.IntN(descend+1) > 0
	if object, ok := value.(map[string]any); ok && len(object) > 0 {
		object = maps.Clone(object)
		key := slices.Sorted(maps.Keys(object))[rng.IntN(len(object))]
		if goesIn {
			object[key] = mutated(rng, object[key])
		} else {
			delete(object, key)
		}
		return object
	}
	if list, ok := value.([]any); ok && len(list) > 0 {
		list = slices.Clone(list)
		i := rng.IntN(len(list))
		switch {
		case goesIn:
			list[i] = mutated(rng, list[i])
			return list
		case rng.IntN(2) == 0:
			return slices.Delete(list, i, i+1)
		default:
			return append(list, list[i])
		}
	}
	return strayValues[rng.IntN(len(strayValues))]
}

func TestNoMutationPanics(t *testing.T) {
	const count = 4000
	rng := rand.New(rand.NewPCG(5, 6))
	scale := k.ScaleOf(randomPoints(rng, 5, 3), 1)
	refused := 0
	for range count {
		kernel := randomKernel(rng, 3, 2)
		if rng.IntN(2) == 0 {
			kernel = must(kernel.Adapt(scale))
		}
		var value any
		if err := json.Unmarshal(must(json.Marshal(kernel)), &value); err != nil {
			t.Fatal(err)
		}
		for range 1 + rng.IntN(2) {
			value = mutated(rng, value)
		}
		if exercise(t, must(json.Marshal(value))) != nil {
			refused++
		}
	}
	if refused < count/2 || refused > count*19/20 {
		t.Errorf("%d of %d mutants are refused, so the test misses either the checks or the evaluators", refused, count)
	}
}

func FuzzParse(f *testing.F) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 30 {
		f.Add(must(json.Marshal(randomKernel(rng, 3, 2))))
	}
	f.Fuzz(func(t *testing.T, data []byte) { _ = exercise(t, data) })
}
