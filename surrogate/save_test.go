package surrogate_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tune/tune/internal/testenv/slow"
	k "github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// reloaded saves a model, sorts and indents the text as a database or an editor would, and loads that.
func reloaded[M any](t *testing.T, model *M) *M {
	t.Helper()
	saved := must(json.Marshal(model))
	var tree any
	var loaded *M
	err := errors.Join(json.Unmarshal(saved, &tree), json.Unmarshal(must(json.MarshalIndent(tree, "", " ")), &loaded))
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(must(json.Marshal(*loaded)), saved) {
		t.Error("a loaded model is saved otherwise")
	}
	return loaded
}

func TestALoadedGPIsTheSame(t *testing.T) {
	x, y := wildWave(90, 2)
	queries, _ := wave(30, 2)
	own := slices.Repeat([]float64{0, 0.01}, 45)
	for name, options := range variants() {
		options.Noise = surrogate.Noise{}.Plus(own[:61]).WithPrior(k.LogNormal{Median: 0.01, Sigma: 2})
		gp := must(surrogate.Fit(t.Context(), x[:61], y[:61], options))
		loaded := reloaded(t, gp)
		samePredictions(t, name, loaded, gp, queries, 0)
		if loaded.LogPosterior() != gp.LogPosterior() || !slices.Equal(loaded.Outliers(), gp.Outliers()) {
			t.Errorf("%s: the posterior or the outliers differ", name)
		}

		grown := must(gp.Add(x[61:], y[61:], own[61:]))
		samePredictions(t, name+", loaded and added to", must(loaded.Add(x[61:], y[61:], own[61:])), grown, queries, 0)
		tolerance := 0.0
		if options.Inducing > 0 { // its sums are taken in another order
			tolerance = 1e-10
		}
		samePredictions(t, name+", added to and loaded", reloaded(t, grown), grown, queries, tolerance)
	}
}

func TestNegativeZeroMayBeRewritten(t *testing.T) {
	gp := must(surrogate.New([][]float64{{math.Copysign(0, -1)}, {1}}, []float64{1, 2}, surrogate.Options{}))
	saved := must(json.Marshal(gp))
	rewritten := bytes.Replace(saved, []byte("[-0]"), []byte("[0]"), 1)
	if err := json.Unmarshal(rewritten, gp); err != nil || bytes.Equal(rewritten, saved) {
		t.Errorf("loading %s gives %v", rewritten, err)
	}
}

func TestALoadedGPKeepsItsJitter(t *testing.T) {
	x := [][]float64{{1}, {2}, {1}}
	gp := must(surrogate.New(x[:2], []float64{5, 3}, surrogate.Options{Noise: surrogate.FixedNoise(0)}))
	gp = must(gp.Add(x[2:], []float64{5}, nil))
	if loaded := reloaded(t, gp); loaded.Jitter() != gp.Jitter() || gp.Jitter() == 0 {
		t.Errorf("the jitter was %v, and is %v", gp.Jitter(), loaded.Jitter())
	}
}

// models holds one of each kind.
type models struct {
	GP         *surrogate.GP
	Outputs    *surrogate.Outputs
	Classifier *surrogate.Classifier
}

func smallModels(t testing.TB) models {
	x, y := wildWave(20, 2)
	labels := slices.Repeat([]int{7, -1, 3, 7}, 5)
	sparse := surrogate.Options{Inducing: 6, Mean: surrogate.LinearMean(), Robust: true}
	return models{
		GP:         must(surrogate.New(x, y, sparse)),
		Outputs:    must(surrogate.FitOutputs(t.Context(), x, threeOutputs(x, y), surrogate.Options{})),
		Classifier: must(surrogate.FitClassifier(t.Context(), x, labels, surrogate.Options{})),
	}
}

// answers uses each model that is there.
func (m models) answers() (all []float64) {
	x := []float64{0.3, 0.6}
	if m.GP != nil {
		mean, std := m.GP.Predict(x)
		all = slices.Concat(all, []float64{mean, std}, m.GP.LikelihoodGradient())
	}
	if m.Outputs != nil {
		all = append(all, slices.Concat(m.Outputs.Predict(x))...)
	}
	if m.Classifier != nil {
		all = append(all, float64(m.Classifier.Predict(x)), m.Classifier.LogMarginalLikelihood())
		all = append(all, m.Classifier.Probabilities(x)...)
	}
	return all
}

func TestLoadedOutputsAndClassifiersAreTheSame(t *testing.T) {
	m := smallModels(t)
	allNear(t, "the answers", reloaded(t, &m).answers(), m.answers(), 0)
}

var record = flag.String("record", "", "write saved models to this file, for a new version of their form")

func TestModelsOfVersion1Load(t *testing.T) {
	var recorded struct {
		Models  models
		Answers []float64
	}
	if *record != "" {
		recorded.Models = smallModels(t)
		recorded.Answers = recorded.Models.answers()
		t.Fatal("recorded: ", os.WriteFile(*record, must(json.Marshal(recorded)), 0o644))
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/saved-1.json")), &recorded); err != nil {
		t.Fatal(err)
	}
	allNear(t, "the answers", recorded.Models.answers(), recorded.Answers, 1e-7)
}

func TestLoadingNamesWhatIsWrong(t *testing.T) {
	x, y := wave(5, 1)
	unknown := surrogate.MeanFunc("unknown", func([]float64) float64 { return 1 })
	gp := must(surrogate.New(x, y, surrogate.Options{}))
	withUnknown := must(surrogate.New(x, y, surrogate.Options{Mean: unknown}))
	saved := string(must(json.Marshal(gp)))
	for want, text := range map[string]string{
		"has version 2":               strings.Replace(saved, `"version":1`, `"version":2`, 1),
		"has no version":              `{}`,
		"checksum":                    strings.Replace(saved, `"x":[[0.`, `"x":[[1.`, 1),
		`kind "Classifier"`:           string(must(json.Marshal(smallModels(t).Classifier))),
		"call surrogate.RegisterMean": string(must(json.Marshal(withUnknown))),
	} {
		target := *gp
		if err := json.Unmarshal([]byte(text), &target); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
		samePredictions(t, "after an error", &target, gp, x, 0)
	}
	if _, err := json.Marshal(surrogate.GP{}); err == nil {
		t.Error("an empty model is saved")
	}
}

// loadAny reads the text as each kind of model in turn.
func loadAny(text []byte) (models, bool) {
	for _, kind := range []string{"GP", "Outputs", "Classifier"} {
		var m models
		if json.Unmarshal(slices.Concat([]byte(`{"`+kind+`":`), text, []byte(`}`)), &m) == nil {
			return m, true
		}
	}
	return models{}, false
}

func savedModels(t testing.TB) map[string]json.RawMessage {
	var texts map[string]json.RawMessage
	if err := json.Unmarshal(must(json.Marshal(smallModels(t))), &texts); err != nil {
		t.Fatal(err)
	}
	return texts
}

func TestDamageIsAnErrorOrHarmless(t *testing.T) {
	slow.SkipIfShort(t)
	texts := savedModels(t)
	pieces := regexp.MustCompile(`"[^"]*"|[-+.e\d]+,?|\[[^][]*\],?|\{[^{}]*\},?`)
	replacements := []string{"", "0", "0,", "-1", "-1,", "1e308", "1e308,", "99999999999", "null", "null,", "[]", "[],",
		"[[]]", "{}", "{},", `""`, `"x"`, "[1],"}
	rng := rand.New(rand.NewPCG(1, 1))
	for _, kind := range slices.Sorted(maps.Keys(texts)) {
		text := texts[kind]
		whole, _ := loadAny(text)
		for range 1500 {
			from := rng.IntN(len(text))
			at := pieces.FindIndex(text[from:])
			if at == nil {
				continue
			}
			replacement := replacements[rng.IntN(len(replacements))]
			damaged := slices.Concat(text[:from+at[0]], []byte(replacement), text[from+at[1]:])
			if m, loaded := loadAny(damaged); loaded && !slices.Equal(m.answers(), whole.answers()) {
				t.Fatalf("this loads, and answers otherwise: %s", damaged)
			}
			if m, loaded := loadAny(surrogate.Resealed(damaged)); loaded {
				m.answers() // which may be any, but for a panic
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, text := range savedModels(f) {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if m, loaded := loadAny(surrogate.Resealed(text)); loaded {
			if _, err := json.Marshal(m); err != nil {
				t.Errorf("what was loaded cannot be saved: %v", err)
			}
		}
	})
}
