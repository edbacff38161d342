package space

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// written makes a parameter from the text of its range: min, max, and perhaps a step.
func written(t *testing.T, kind Kind, text string) Spec {
	t.Helper()
	words := append(strings.Fields(text), "")
	spec, err := Spec{Name: "x", Kind: kind}.WithQuantities(words[0], words[1], words[2])
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestValuesAreWrittenInTheSmallerUnit(t *testing.T) {
	for _, c := range []struct{ bounds, given, want string }{
		{"64MB 4GB", "1GB", "1024MB"},
		{"64M 4G", "1.5 GiB", "1536M"},
		{"64m 4g", "1GB", "1024m"},
		{"64m 512m", "0.25g", "256m"},
		{"64Mi 4Gi", "128MB", "128Mi"},
		{"8kB 1MiB", "1M", "1024kB"},
		{"0 1GB 256MB", "0", "0MB"},
		{"1GB 4GB", "1536MB", "1536MB"},
		{"1g 4g", "1.5GB", "1536m"},
		{"10ms 2s", "1.001s", "1001ms"},
		{"10ms 2s", "1.5ms", "1500us"},
		{"1min 1h", "7200s", "120min"},
		{"30s 5m", "1m30s", "90s"},
		{"1m 1h30m", "1d", "1440m"},
		{"1µs 1ms", "9us", "9µs"},
		{"-1s 1s", "-1000ms", "-1s"},
	} {
		spec := written(t, IntKind, c.bounds)
		value, err := spec.Parse(c.given)
		if got := spec.Format(value); got != c.want || err != nil || spec.Validate() != nil {
			t.Errorf("%s in %s is %s, want %s: %v, %v", c.given, c.bounds, got, c.want, err, spec.Validate())
		}
	}
	size := written(t, IntKind, "64MB 4GB")
	for _, text := range []string{"512", "", "MB", "1s", "1Mb", "1GB1MB", "1,5GB", "0.1B", "1e999MB", "1e300PB"} {
		if value, err := size.Parse(text); err == nil {
			t.Errorf("%q is read as %v", text, value)
		}
	}
}

func TestSuggestedQuantitiesAreShortAndReadBack(t *testing.T) {
	shapes := map[Kind]string{IntKind: `^\d+`, FloatKind: `^\d+(\.\d{1,8})?`}
	random := rand.New(rand.NewPCG(1, 2))
	for _, bounds := range []string{
		"64MB 4GB", "1B 1TB", "1GB 3TB", "10ms 2s", "1ns 10s", "7us 1h", "1min 2d", "1h 9d",
		"3ms 1s 7ms", "1s 9s 100ms",
	} {
		for kind, shape := range shapes {
			spec := written(t, kind, bounds)
			spec.Log = random.IntN(2) == 0
			axis := newAxis(spec)
			hasShape := regexp.MustCompile(shape + spec.Unit + "$").MatchString
			if spec.Step == 0 && spec.Format(axis.Decode(1)) != spec.Format(spec.Max) {
				t.Errorf("%v ends at %v", spec, axis.Decode(1))
			}
			for range 300 {
				value := axis.Decode(random.Float64())
				text := spec.Format(value)
				read, err := spec.Parse(text)
				if err != nil || read != value || !spec.Contains(value) || !hasShape(text) {
					t.Fatalf("%v: %v is written %s, and read as %v: %v", spec, value, text, read, err)
				}
			}
		}
	}
}

func TestFactorsGiveExactTermsOnALogScale(t *testing.T) {
	by := func(spec Spec, factor float64) Spec {
		spec.Factor = factor
		return spec.Spec()
	}
	for want, spec := range map[string]Spec{
		"16, 32, 64, 128, 256, 512, 1024":  Int("x", 16, 1024).Factor(2).Spec(),
		"3, 9, 27":                         Int("x", 3, 80).Factor(3).Spec(),
		"1e-05, 0.0001, 0.001, 0.01, 0.1":  Float("x", 1e-5, 1e-1).Factor(10).Spec(),
		"0.1, 0.11, 0.121, 0.1331":         Float("x", 0.1, 0.14).Factor(1.1).Spec(),
		"1, 3.1622776601683795, 10":        Float("x", 1, 10).Factor(math.Sqrt(10)).Spec(),
		"64MB, 256MB, 1024MB, 4096MB":      by(written(t, IntKind, "64MB 4GB"), 4),
		"9ms, 27ms, 81ms, 243ms, 729ms":    by(written(t, IntKind, "9ms 2s"), 3),
		"0.1GB, 0.15GB, 0.225GB, 0.3375GB": by(written(t, FloatKind, "0.1GB 0.5GB"), 1.5),
	} {
		axis := newAxis(spec)
		var got []string
		for _, value := range axis.Sweep(100) {
			got = append(got, spec.Format(value))
			if !spec.Contains(value) {
				t.Errorf("%v lacks %v", spec, value)
			}
		}
		if strings.Join(got, ", ") != want || spec.Validate() != nil {
			t.Errorf("%v has %v, want %s: %v", spec, got, want, spec.Validate())
		}
	}

	axis := newAxis(Int("x", 10, 100_000).Factor(100).Spec())
	for value, want := range map[int]float64{1: 0, 10: 1.0 / 6, 100: 2.0 / 6, 1000: 3.0 / 6, 1_000_000: 1} {
		isTerm := value == 10 || value == 1000
		if got := axis.Encode(value); math.Abs(got-want) > 1e-12 || axis.Contains(value) != isTerm {
			t.Errorf("%d lies at %v, want %v; inside: %v", value, got, want, axis.Contains(value))
		}
	}
	if got, _ := Float("x", 1e-5, 1).Factor(10).Spec().Parse("0.0010000000000000002"); got != 0.001 {
		t.Errorf("a term with rounding is read as %v", got)
	}
}

func TestListsAreMatchedHoweverTheyAreWritten(t *testing.T) {
	nested, texts := []any{[]int{1, 2}, 0.001}, []any{"a b", "it's", "<1,2>", true}
	spec := Lists("x", []any{64}, []any{64, 64}, nil, nested, texts).Spec()
	for text, want := range map[string]string{
		"[64,64]": "[64,64]", " [ 64, 64.0 ] ": "[64,64]", "(64, 64)": "[64,64]", "(64,)": "[64]", "[ ]": "[]",
		"[[1, 2], 1e-3]":                 `[[1,2],0.001]`,
		`[a b, it's, '<1,2>', True]`:     `["a b","it's","<1,2>",true]`,
		`['a b', 'it\'s', "<1,2>",true]`: `["a b","it's","<1,2>",true]`,
	} {
		if value, err := spec.Parse(text); err != nil || string(spec.JSON(value)) != want {
			t.Errorf("%s is read as %v, want %s: %v", text, value, want, err)
		}
	}
	for _, text := range []string{
		"64", "[6 4]", "[64", `["64"]`, "[064]", "[64,64,64]", "[64][64]", "[']", "[1,2,0.001]",
	} {
		if value, err := spec.Parse(text); err == nil {
			t.Errorf("%s is read as %v", text, value)
		}
	}
}

func TestRulesSeeBytesSecondsAndLists(t *testing.T) {
	params := []Spec{
		Size("cache", 1<<20, 1<<32, "MB").Spec(), Duration("wait", 0, 1e10, "ms").Spec(), Int("n1k", 1, 9).Spec(),
		Lists("layers", []int{64}, []int{64, 32}).Spec(), Choice("label", "1GB", "b").Spec(),
		written(t, IntKind, "64m 512m"),
	}
	point := Point{"cache": "1GB", "wait": "300ms", "n1k": 3, "layers": []int{64, 32}, "label": "1GB"}
	for _, text := range []string{
		"cache == 1073741824", "cache == 1GB and cache > .5GiB and cache in 1MB..2G",
		"wait == 0.3", "wait == n1k * 100ms",
		"wait < 1m30s", `label == "1GB" /* 5m */ and n1k == 0b11`, "cache / wait > 3GB / 1s",
		"len(layers) == 2", "layers == [64, 32]", "layers != [64]", "layers in [[1], [64, 32]]", "32 in layers",
		"sum(layers) * n1k == 288 and layers[1] < layers[0]", "let l = layers; max(l) == 64 and len(l) > 1",
	} {
		if rule, err := ParseRule(text, params); err != nil || !rule.Holds(point) {
			t.Errorf("%s does not hold: %v", text, err)
		}
	}
	formula, err := ParseFormula("2 + cache / 1GB + wait * len(layers)", params)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := formula.Value(point, nil); got != 3.6 {
		t.Errorf("the formula gives %v: %v", got, err)
	}
	for text, want := range map[string]string{
		"cache < 512m":     "512m may be megabytes or minutes",
		"x < 100":          "x is in m, which may be",
		"n1k < 10k":        "reads no parameter in bytes",
		"cache < 2s":       "reads no parameter in seconds",
		`layers == "[64]"`: "is never the text",
	} {
		if _, err := ParseRule(text, params); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}

func FuzzValuesReadBack(f *testing.F) {
	for _, seed := range []string{"1.5GB", "1h30m", "-1e-3 ms", `[[1, 'a'], "b", (2.0,)]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, spec := range []Spec{Size("x", 0, 0, "GB").Spec(), {Kind: FloatKind, Unit: "min", Measure: Seconds}} {
			value, err := spec.Parse(text)
			if err != nil {
				continue
			}
			again, err := spec.Parse(spec.Format(value))
			if err != nil || again != value {
				t.Errorf("%v is written %s, and read as %v: %v", value, spec.Format(value), again, err)
			}
		}
		if list, isList := ParseList(text); isList {
			if again, _ := ParseList(list); again != list || !json.Valid([]byte(list)) {
				t.Errorf("%s is read as %s", list, again)
			}
		}
	})
}

func TestAPartOfASpaceReadsUnitsAsTheWholeDoes(t *testing.T) {
	params := []Spec{Size("cache", 1<<20, 1<<32, "MB").Spec(), Int("threads", 1, 8).Spec()}
	limit, err := ParseRule("cache * threads <= 2GB", params)
	if err != nil {
		t.Fatal(err)
	}
	part, err := NewEncoding(params, []Rule{limit}).Holding(Point{"threads": 2})
	if err != nil {
		t.Fatal(err)
	}
	if objections := part.Objections(Point{"cache": "1GB", "threads": 2}); objections != nil {
		t.Errorf("an allowed setting %v", objections)
	}
}
