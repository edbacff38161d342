package space

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomComparison(rng *rand.Rand) string {
	weights := []string{"1", "1", "-1", "2", "-3", "0.5", "0.7", "1/3"}
	var terms []string
	for _, i := range rng.Perm(4)[:1+rng.IntN(4)] {
		terms = append(terms, fmt.Sprintf("%s * %c", weights[rng.IntN(len(weights))], "abcd"[i]))
	}
	relations := []string{"==", "==", "<=", ">=", "<", ">", "!="}
	return fmt.Sprint(strings.Join(terms, " + "), " ", relations[rng.IntN(len(relations))], " ", rng.IntN(9)-2)
}

func randomRules(t *testing.T, rng *rand.Rand, specs []Spec) (rules []Rule, texts []string) {
	t.Helper()
	forms := []string{
		"%[1]s", "%[1]s", "%[1]s", "%[1]s or %[2]s", "not (%[1]s and %[2]s)", "%s ? %s : %s",
		"(%s) + (%s) + (%s) <= 1", "count([%s, %s, %s]) == 2",
	}
	for range 1 + rng.IntN(4) {
		form := forms[rng.IntN(len(forms))]
		text := fmt.Sprintf(form, randomComparison(rng), randomComparison(rng), randomComparison(rng))
		r, err := ParseRule(text, specs)
		if err != nil {
			t.Fatal(err)
		}
		rules, texts = append(rules, r), append(texts, text)
	}
	return rules, texts
}

func TestTheSolverFindsASettingJustWhereThereIsOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	stepped := []Spec{
		Int("a", 0, 4).Spec(), Float("b", -1, 1).Step(0.5).Spec(),
		Choice("c", 0, 0.5, 3).Spec(), LogInt("d", 1, 7).Step(2).Spec(),
	}
	continuous := []Spec{Float("a", 0, 4).Spec(), Float("b", -1, 1).Spec(), stepped[2], LogFloat("d", 1, 7).Spec()}
	possible := 0
	for range 600 {
		seed := rng.Uint64()
		rules, texts := randomRules(t, rand.New(rand.NewPCG(seed, 0)), stepped)
		e := NewEncoding(stepped, rules)
		exists := len(slices.Collect(e.Region().All())) > 0
		if err := e.Contradiction(); exists != (err == nil) {
			t.Fatalf("%q allow a setting: %v, but the verdict is %v", texts, exists, err)
		}
		if !exists {
			continue
		}
		possible++
		wider, _ := randomRules(t, rand.New(rand.NewPCG(seed, 0)), continuous)
		for _, e := range []*Encoding{e, NewEncoding(continuous, wider)} {
			region := e.Region()
			projects := func(u []float64) bool { return region.Project(u, rng) && e.Objections(e.Decode(u)) == nil }
			draws := [][]float64{region.Centre(rng), region.Draw(1, rng), region.drawInCube(1, rng)}
			if err := e.Contradiction(); err != nil || !slices.ContainsFunc(draws, projects) {
				t.Errorf("%q: no setting is found, as at %v: %v", texts, e.Decode(draws[0]), err)
			}
		}
	}
	if possible < 200 {
		t.Errorf("only %d sets of rules allow a setting", possible)
	}
}

func TestTheEndOfARangeKeepsAStrictRule(t *testing.T) {
	specs := []Spec{Float("a", 0, 1).Spec()}
	r, err := ParseRule("a > 0.99999999", specs)
	if err != nil {
		t.Fatal(err)
	}
	if err := NewEncoding(specs, []Rule{r}).Contradiction(); err != nil {
		t.Error(err)
	}
}
