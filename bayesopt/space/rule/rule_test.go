package rule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/expr-lang/expr"
)

var params = map[string]Param{
	"a": {Type: Float}, "b": {Type: Float}, "c": {Type: Float}, "k": {Type: Int}, "n": {Type: Int}, "zero": {Type: Int},
	"off": {Type: Int}, "on": {Type: Bool}, "model.lr": {Type: Float}, "size": {Values: []any{"auto", 2}},
	"opt": {Type: Text, Values: []any{"sgd", "adam"}},
}

var setting = map[string]any{
	"a": 0.1, "b": 0.2, "c": 0.7, "k": 12, "n": 1 << 40, "zero": 0, "on": true, "model.lr": 0.5, "size": "auto",
	"opt": "sgd",
}

func parsed(t *testing.T, source string) *Expr {
	t.Helper()
	e, err := Parse(source, params)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return e
}

func checkTrue(t *testing.T, source string) {
	t.Helper()
	for source, want := range map[string]bool{source: true, "not (" + source + ")": false} {
		e := parsed(t, source)
		holds, err := e.Holds(setting, true)
		if violation := e.Violation(setting); holds != want || err != nil || (violation == 0) != want {
			t.Errorf("%s is %v, with the violation %v: %v", source, holds, violation, err)
		}
	}
}

func TestArithmeticIsExact(t *testing.T) {
	for _, source := range []string{
		"a + b == 0.3", "a + b <= 0.3", "c + b + a == 1", "a * 3 == 0.3", "0.3 / a == 3", "c % a == 0",
		"-a - b == -0.3",
		"a ** 2 == 0.01", "a ^ -2 == 100", "1 / 3 * 3 == 1", "1 / 3 > 0.3333333333333333", "0.3 <= a + b <= 0.3",
		"k % (2 * 3 / 2) == 0", "k % (3 / 2) == 0", "k % (5 / 2) == 2", "-k % 5 == -2",
		"n * n > 0", "n * n + 1 > n * n", "n * n * n / n == n * n", "(n * n + 1) % 2 == 1", "2 ** 64 + 1 != 2 ** 64",
		"bitshl(n, 40) == n * n", "2 ** n > 1000", "9007199254740993 > 9007199254740992.0",
		"a + b in [0.3]", "1 / 3 in [2 / 6]", "[a + b] == [0.3]", "0.3 / a in 1..3", "n in 1..100000000000000",
		"sum([a, b]) == 0.3", "sum([a, b], # * 2) == 0.6", "mean(a, b) == 0.15", "median([a, b, c, 0]) == 0.15",
		"max(a + b, 0) == 0.3", "min([1 / 3, 1]) * 3 == 1", "abs(a - 0.3) == b", "reduce([a, b], #acc + #) == 0.3",
		"floor(0.3 / a) == 3", "ceil((a + b) * 10) == 3", "int(c / a) == 7", "round(1.005 * 100) == 101",
		"let s = a + b; s == 0.3", "all([a, b], # + 0.1 <= 0.3)", `string(a + b) == "0.3"`,
	} {
		checkTrue(t, source)
	}
}

func TestConditionsAreCounted(t *testing.T) {
	for _, count := range []string{
		"(a > 0) + (b != 0) + (zero > 0)", "count([a, b, zero], # > 0)", "count([a > 0, b > 0, zero > 0])",
		"sum([a > 0, b > 0, zero > 0])", "sum([a, b, zero], # != 0)", "sum([a, b, zero], # > 0 ? 1 : 0)",
		"len(filter([a, b, zero], # > 0))", "int(a > 0) + int(b > 0) + int(zero > 0)",
	} {
		checkTrue(t, count+" == 2")
		for _, limit := range []string{count + " <= 1", count + " < 2", "1.5 >= " + count} {
			if d := parsed(t, limit).Demand().Parts[0]; d.isPartial() || d.Need != 2 || len(d.Parts) != 3 {
				t.Errorf("%s demands %+v", limit, d)
			}
		}
	}
	for _, source := range []string{
		"2 * (a > 0) - (b > 0 and on) == 1", `(opt == "sgd") + (k in 1..20) == 2`, "count([on, a > 1]) == 1",
		"count([a, b], floor(# * 5) > 0) == 1", "none([a, b], # > 1)", "any([a, b], all([#, c], # > 0.15))",
		"count([a, b], let d = # * 2; d > 0.3) == 1",
	} {
		checkTrue(t, source)
	}
}

func TestTheLanguageIsExprs(t *testing.T) {
	for _, source := range []string{
		"on", `opt + "x" == "sgdx"`, `opt startsWith "s"`, `opt matches "^s.d$"`, `opt not in ["adam"]`, `opt < "z"`,
		`upper(opt) == "SGD"`, "len(opt) == 3", `{"sgd": 1, "adam": 2}[opt] < 2`, `opt in {"sgd": 1}`,
		"(on ? k : 0) == 12", "if on { k > 1 } else { false }", "(nil ?? k) == 12", `$env["k"] == 12`,
		`$env[lower("K")] == 12`, "bitand(k, k - 1) == 8", "log2(k / 3) == 2", "log2(k / 24) == -1", "k ** 0.5 > 3",
		"sum(1..k) == 78", "max(1..k) == k", "count(1..k, k % # == 0) == 6", "len(filter([a, b], # > 0.15)) == 1",
		"sort([b / 3, a / 3])[0] < 0.04", "sortBy([a, b], -#)[0] == b", "len(uniq([k / 8, 1.5])) == 1",
		"len(groupBy([1, 3], # / 2)) == 2", `int("3") == 3`, `float("0.5") == 0.5`, `type(a / 3) == "float"`,
		`duration("1m") * k > duration("10m")`, `toJSON(k / 8) == "1.5"`,
		`date("2020-01-02") - date("2020-01-01") == duration("24h")`, `repeat("x", k - 10) == "xx"`,
		"([a, b] | map(# * 2) | last()) == 0.4", "opt[0:k - 11] == 's'", "+a > 0", "max(a) == a", "sum([]) == 0",
	} {
		if want, err := expr.Eval(source, setting); want != true {
			t.Errorf("for expr, %s is %v: %v", source, want, err)
		}
		checkTrue(t, source)
	}
}

func TestDividingByZero(t *testing.T) {
	for _, source := range []string{
		"a / zero > 1e300", "-a / zero < -1e300", "a / (1 - (c + b + a)) > 1e300", "zero ** -1 > 1e300",
		"int(a / zero) > 1e300", "zero / zero != 0", "k % zero != 0", "not (k % zero <= 0 or k % zero >= 0)",
	} {
		checkTrue(t, source)
	}
}

func TestAFailureIsAnErrorUnlessTheRestDecides(t *testing.T) {
	for source, want := range map[string]string{
		"size > 1": "string > int", "size > 1 or k < 0": "string > int", "[1][k] > 0": "out of range",
		"int(opt) > 0": "int(sgd)", "size": "not true or false", "size % 2 == 0": "string",
		`size > 1 or size == "auto"`: "true <nil>", "size > 1 and k < 0": "false <nil>",
	} {
		if got := fmt.Sprint(parsed(t, source).Holds(setting, true)); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", source, got, want)
		}
	}
}

func formula(rng *rand.Rand, depth int) string {
	if depth == 0 || rng.IntN(5) == 0 {
		leaves := []string{"a", "b", "k", "n", "a", "k", "0", "1", "2", "3", "0.1", "0.3", "(-2)", "1e15"}
		return leaves[rng.IntN(len(leaves))]
	}
	forms := []string{
		"(%s + %s)", "(%s - %s)", "(%s * %s)", "(%s / %s)", "(%s %% %s)", "(%s ** %s)", "min(%s, %s)", "abs(%s - %s)",
	}
	return fmt.Sprintf(forms[rng.IntN(len(forms))], formula(rng, depth-1), formula(rng, depth-1))
}

func TestIntervalsNeverContradictFractions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	decided := 0
	for range 4000 {
		source := formula(rng, 3) + []string{" < ", " <= ", " == ", " != ", " >= "}[rng.IntN(5)] + formula(rng, 1)
		e := parsed(t, source)
		a, k := rng.IntN(12)-3, rng.IntN(12)-3
		box := Box{
			Fixed: map[string]any{"b": float64(rng.IntN(10)) / 10, "n": 1 << rng.IntN(53)},
			Open: map[string]Range{
				"a": {Low: float64(a) / 10, High: float64(a+2) / 10},
				"k": {Low: float64(k), High: float64(k + 2), Whole: true},
			},
		}
		overall := e.Over(box, true)
		if overall != Maybe {
			decided++
		}
		for i := range 9 {
			box.Fixed["a"], box.Fixed["k"] = float64(a+i/3)/10, k+i%3
			want := (&judge{Box: Box{Fixed: box.Fixed}}).exactly(e.root)
			holds, err := e.Holds(box.Fixed, true)
			if err != nil || truthOf(holds) != want || overall != Maybe && overall != want {
				t.Fatalf("%s at %v is %v, and %v over the box; want %v: %v",
					source, box.Fixed, holds, overall, want, err)
			}
		}
	}
	if decided < 2000 {
		t.Errorf("intervals decided only %d boxes", decided)
	}
}

func TestARuleTellsWhatItReadsAndWhetherItIsLinear(t *testing.T) {
	reads := parsed(t, `model.lr < b or $env["opt"] == "sgd" and b > 0`).Reads()
	if !slices.Equal(reads, []string{"model.lr", "b", "opt"}) {
		t.Errorf("it reads %v", reads)
	}
	for source, want := range map[string]string{
		"sum([a, b]) / 2 + 0.1 == c": "[{map[a:1/2 b:1/2 c:-1/1] == -1/10}] true",
		"1 > 2 * a >= k":             "[{map[a:2/1] < 1/1} {map[a:-2/1 k:1/1] <= 0/1}] true",
		"let s = a + b; s + s <= 1":  "[{map[a:2/1 b:2/1] <= 1/1}] true",
		"a * b <= 1":                 "[] false",
		"a < 1 or b < 1":             "[] false",
		"a != b":                     "[] false",
	} {
		if got := fmt.Sprint(parsed(t, source).Linear()); got != want {
			t.Errorf("%s gives %s, want %s", source, got, want)
		}
	}
}

func TestABoolInCapitalsIsToldItsSpelling(t *testing.T) {
	if _, err := Parse("on == True", params); err == nil || !strings.Contains(err.Error(), "write true") {
		t.Error(err)
	}
}
