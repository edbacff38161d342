package sheet

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestDescriptors(t *testing.T) {
	const want = "[1,4-dioxane 007] [[88.125 -0.25] [1200 3]]"
	solvents := rowsOf(
		words("solvent", "mass", "logP"),
		words("1,4-dioxane")+numbers("88.125", "-0.25"),
		words("007")+numbers("1200", "3"),
	)
	var many strings.Builder
	for i := range mostLabels + 1 {
		fmt.Fprintf(&many, "s%d,1\n", i)
	}
	for content, want := range map[string]string{
		"solvent,mass,logP\n\"1,4-dioxane\",88.125,-0.25\n007,1200,3\n":   want,
		"\n;mass;logP;\n1,4-dioxane;88,125;-0,25;\n;;;\n007;1.200;3;\n":   want,
		";;\n;s;mass;logP\n;1,4-dioxane;88,125;-0,25\n;007;1200;3\n":      want,
		";;mass;logP\n;1,4-dioxane;88,125;-0,25\n;007;1200;3\n":           want,
		";;mass;logP\n1,4-dioxane;a;88,125;-0,25\n007;b;1200;3\n":         want,
		bookOf(tab{name: "Empty"}, tab{name: "Solvents", rows: solvents}): want,

		bookOf(tab{name: "A", rows: solvents}, tab{name: "B", rows: solvents}): `the sheets "A", "B" have such columns`,

		"s,mass,logP\nwater,18\n":       `row 2, column logP: for "water", the cell is empty`,
		"s,mass\n\nwater,light\n":       `row 3, column mass: for "water", "light" is not a number`,
		"s,mass\nwater,NaN\n":           `row 2, column mass: for "water", NaN is not a finite number`,
		"s,mass\nwater,1\nwater,2\n":    `row 3: the label "water" is in row 2 too`,
		"s,mass\n\u00e9,1\ne\u0301,2\n": "is in row 2 too",
		"s,mass\n,1\n":                  "row 2: it has no label",
		"s,mass\n1,4-dioxane,88\n":      "row 2: it has 3 cells",
		"s\nwater\n":                    "at least one descriptor",
		"s,mass\n":                      "no rows",
		"s,mass\n" + many.String():      "limit of 10000 labels",
	} {
		labels, rows, err := ReadDescriptors(File{ReadCloser: io.NopCloser(strings.NewReader(content))})
		if got := fmt.Sprint(labels, rows, err); !strings.Contains(got, want) {
			t.Errorf("%.60q gives %.200s, want %s", content, got, want)
		}
	}
}
