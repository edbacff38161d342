//go:build unix

package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// Whatever the trials hold, the page has no hole in it.
func TestPagesOfAwkwardStudies(t *testing.T) {
	for _, values := range [][]string{
		{},
		{"failed"},
		{"0"},
		{"1", "1", "1", "1", "1", "1", "1"},
		{"1e308", "-1e308", "0", "5", "1e-320", "failed", "3", "4"},
		{"1e-300", "2e-300", "5e-300", "3e-300", "9e-300", "4e-300", "7e-300"},
		{"1", "2", "3", "4", "5", "6", "1e300"},
	} {
		for _, direction := range []string{"minimize", "maximize"} {
			p := newProject(t, "parameters: {x: {type: float, min: 1, max: 9}, "+
				"k: {type: int, min: 2, max: 2}, c: {type: bool, when: x > 4}}\n"+direction+": v")
			sheet := "x,k,c,v\n"
			for i, v := range values {
				sheet += fmt.Sprintf("%d,2,%v,%s\n", 1+i, i%2 == 0, v)
			}
			p.write("sheet.csv", sheet)
			p.tune("import", "sheet.csv")
			p.tune("ask", "-n", "2", "--format=json")
			p.tune("status", "--format=json")
			_, main, _ := strings.Cut(p.tune("report", "-o", "-"), "<body>")
			if hole := regexp.MustCompile(`.{0,40}(NaN|Inf\b|ZgotmplZ|%!).{0,20}`).FindString(main); hole != "" {
				t.Errorf("with %v to %s: %s", values, direction, hole)
			}
		}
	}
}
