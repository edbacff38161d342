package optuna

import (
	"fmt"
	"strings"
	"testing"
)

func described(class, attributes string) string {
	return fmt.Sprintf(`{"name": "%sDistribution", "attributes": {%s}}`, class, attributes)
}

var distributions = map[string]string{
	described("Float", `"step": null, "low": 1e-05, "high": 1.0, "log": true`): "float from 1e-05 to 1, on a log scale",
	described("Float", `"step": 0.25, "low": 0.0, "high": 1.0, "log": false`):  "float from 0 to 1 in steps of 0.25",
	described("Int", `"log": false, "step": 1, "low": 3, "high": 3`):           "int from 3 to 3",

	described("Uniform", `"low": -1, "high": 1`):                  "float from -1 to 1",
	described("LogUniform", `"low": 1, "high": 9`):                "float from 1 to 9, on a log scale",
	described("DiscreteUniform", `"low": 0, "high": 1, "q": 0.5`): "float from 0 to 1 in steps of 0.5",
	described("IntUniform", `"low": 0, "high": 8, "step": 2`):     "int from 0 to 8 in steps of 2",
	described("IntLogUniform", `"low": 1, "high": 8, "step": 1`):  "int from 1 to 8, on a log scale",

	described("Categorical", `"choices": [true, false]`):                "bool",
	described("Categorical", `"choices": [8, 1.0, 1, 1e-05]`):           "one of 1e-05, 1.0, 8 (ordered)",
	described("Categorical", `"choices": [null, "a NaN", true, 1]`):     "one of None, a NaN, true, 1",
	described("Categorical", `"choices": [null, "None", "\u00e9"]`):     "one of null, None, é",
	described("Categorical", `"choices": [NaN, -Infinity, [64, NaN]]`):  "one of NaN, -Infinity, [64,NaN]",
	described("Categorical", `"choices": [9007199254740993, {"a": 1}]`): `one of 9007199254740993, {"a":1}`,

	described("Normal", `"low": 0, "high": 1`):       `"NormalDistribution" is not known`,
	described("Float", `"low": 0`):                   "lacks low or high",
	described("Float", `"low": 2, "high": 1`):        "is above max (1)",
	described("Float", `"low": 0, "high": Infinity`): "of type float64",
	described("Categorical", `"choices": []`):        "and has 0",
}

func TestDistributions(t *testing.T) {
	for body, want := range distributions {
		d, err := parseDistribution(body)
		got := asConfigured(d.spec).String()
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, want) {
			t.Errorf("%s gives %q, want %q", body, got, want)
		}
	}
}

// Whatever is drawn without an error lies in the parameter that comes of it.
func FuzzDistribution(f *testing.F) {
	for body := range distributions {
		f.Add(body, 1.0)
	}
	f.Fuzz(func(t *testing.T, body string, internal float64) {
		params := newParamSet()
		value, err := params.draw("x", body, internal)
		if err != nil {
			return
		}
		spec := asConfigured(params.specs[0])
		missesByRounding := spec.Step > 0 && !liesOutside(spec, internal)
		if !spec.Contains(value) && !missesByRounding {
			t.Errorf("%#v is not in %v", value, spec)
		}
	})
}
