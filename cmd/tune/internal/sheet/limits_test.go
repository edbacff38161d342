package sheet

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tune/tune/bayesopt"
)

// endless repeats its text, and counts the bytes that it has given.
type endless struct {
	text  string
	given int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.given%len(e.text):])
	e.given += n
	return n, nil
}

func TestAStreamIsRefusedAsItPassesALimit(t *testing.T) {
	wide := bayesopt.Definition{Params: lab.Params, Objectives: lab.Objectives}
	for i := range 896 {
		spec := bayesopt.Bool(fmt.Sprint("without a column ", i)).Spec()
		spec.Default = true
		wide.Params = append(wide.Params, spec)
	}
	const header, row = "heat,base,dry_air,yield,notes\n", "80,NaOH,true,1\n"
	long := strings.Repeat(" ", 100_000)
	for _, test := range []struct {
		definition bayesopt.Definition
		repeated   string
		want       string
		within     int
	}{
		{lab, row, "limit of 200000 rows", mostRows * len(row)},
		{wide, row, "which is 2000 rows of 900", 2000 * len(row)},
		{lab, "80" + long + ",NaOH,true,1\n", "limit of 64 MB of text", mostText},
		{lab, "80,NaOH,true,1,x" + long + "\n", "limit of 256 MB", largestFile},
		{lab, ",", "row 2: it is over the limit of 1 MB for a row", longestRow},
	} {
		body := &endless{text: test.repeated}
		_, err := Read(streamOf(io.MultiReader(strings.NewReader(header), body)), test.definition, historyOf(), nil)
		if !strings.Contains(fmt.Sprint(err), test.want) || body.given > test.within+2*longestRow {
			t.Errorf("after %d bytes: %v\nwant %s", body.given, err, test.want)
		}
	}
}

func TestRowsKeepTheirNumbersHoweverTheTextArrives(t *testing.T) {
	const rows = "80,NaOH,true,1,\"two,\r\nlines\"\r\n\r\n81,NaOH,true,2,5\" flask\r"
	const repeats = longestRow / len(rows) * 2
	content := "Title\r\n\r\nheat,base,dry_air,yield,notes\r\n" + strings.Repeat(rows, repeats) +
		strings.Repeat("\r\n", 2*longestRow) + "82,NaOH,true,3"
	for _, from := range []io.Reader{strings.NewReader(content), iotest.HalfReader(strings.NewReader(content))} {
		s, err := Read(streamOf(from), lab, historyOf(), nil)
		if err != nil || s.Len() != 2*repeats+1 {
			t.Fatalf("%d results: %v", s.Len(), err)
		}
		if s.Row(0) != 4 || s.Row(1) != 6 || s.Row(s.Len()-1) != 4+3*repeats+2*longestRow {
			t.Errorf("the rows are %d, %d and %d", s.Row(0), s.Row(1), s.Row(s.Len()-1))
		}
	}
}
