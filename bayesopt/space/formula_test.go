package space

import (
	"fmt"
	"strings"
	"testing"
)

func TestAFormulasFaultIsNamed(t *testing.T) {
	wait, err := Spec{Name: "t", Kind: FloatKind}.WithQuantities("1ms", "2s", "")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"t + (lat > 1s ? 1000 : 0)": "1s has a unit, but the formula reads the metric lat",
		"rss / 1GB":                 "in the metric's unit",
		"ln(t)":                     "there is no function ln: those for numbers are abs, ceil, exp,",
		"1 + pow(t, 2)":             "a power is written x ** 2",
		"math.log(t)":               "there is no function math.log",
		"t > 3":                     "it does not give a number",
		`"fast"`:                    "it does not give a number",
		"{t}*2":                     "write t for {t}",
		"t > 1s ? log(t) : 0":       "<nil>",
	} {
		if _, err := ParseFormula(text, []Spec{wait}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}
