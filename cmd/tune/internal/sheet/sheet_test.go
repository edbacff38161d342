package sheet

import (
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
)

var lab = bayesopt.Definition{
	Params: []bayesopt.Spec{
		bayesopt.Float("heat", 0, 2000).Spec(),
		bayesopt.Choice("base", "NaOH", "-none-").Spec(),
		bayesopt.Bool("dry_air").Spec(),
	},
	Objectives: []bayesopt.Objective{{Name: "yield"}},
}

func historyOf(trials ...bayesopt.Trial) program.History {
	return func(number int) (bayesopt.Trial, error) {
		if number < 1 || number > len(trials) {
			return bayesopt.Trial{}, fmt.Errorf("there is no trial %d", number)
		}
		return trials[number-1], nil
	}
}

func summary(content string, d bayesopt.Definition, trials ...bayesopt.Trial) string {
	s, err := Read(fileOf(content, ""), d, historyOf(trials...), nil)
	if err != nil {
		return err.Error()
	}
	var lines []string
	for i := range s.Len() {
		e := s.Entry(i)
		lines = append(lines, fmt.Sprint(e.Number, e.Point, e.Metrics, e.Err))
	}
	return strings.ReplaceAll(strings.Join(lines, "; "), "map", "")
}

func TestSheetsAsPeopleSaveThem(t *testing.T) {
	const (
		clean = "heat,base,dry_air,yield\n1200.5,NaOH,true,0.25\n80,'-none-,false,-1.125\n90,NaOH,true,\n"
		want  = "0 [base:NaOH dry_air:true heat:1200.5] [yield:0.25] <nil>; " +
			"0 [base:-none- dry_air:false heat:80] [yield:-1.125] <nil>"
	)
	toUTF16 := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder()
	wide, _ := toUTF16.String(strings.ReplaceAll(clean, ",", "\t"))
	for _, content := range []string{
		clean,
		wide,
		"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, "\n", "\r"),
		"sep=;\n" + strings.NewReplacer(",", ";", ".", ",").Replace(clean),
		"\"Yield, by heat\",,,\n\n,,,\n" + strings.ReplaceAll(clean, "\n", "\n,,,\n") + "heat,base,dry_air,yield\n",
		"Notes, Yield [%] ,DRY AIR, Base,Heat (°C)\n" +
			"5\" flask, 0.25 ,TRUE, naoh,\"1,200.5\"\n" +
			"\"two\nlines\",−1.125,no,-none-,8E+01\n",
		strings.NewReplacer("heat", "Heat / %", "yield", `"yield, %"`).Replace(clean),
		"heat %,base,dry_air,yield%,heat\n1,NaOH,true,0.25,1200.5\n2,-none-,false,-1.125,80\n",
		"heat;base;dry_air;yield;\n1.200,5;NaOH;1;0,25%;\n80,0;-none-;0;-1,125 %;\n",
	} {
		if got := summary(content, lab); got != want {
			t.Errorf("%q\ngives %s", content, got)
		}
	}
}

func TestAPercentSignIsNoMarkOfATool(t *testing.T) {
	if found := recognize([]string{"heat %", "yield"}, newVocabulary(lab, lab.Required())); found != ownSheet {
		t.Errorf("it is taken for an export of %s", found.name)
	}
}

func TestAccentsMayBeCodedEitherWay(t *testing.T) {
	d := bayesopt.Definition{
		Params:     []bayesopt.Spec{bayesopt.Choice("Säure", "Kälk").Spec()},
		Objectives: lab.Objectives,
	}
	if got := summary("Sa\u0308ure,yield\nKa\u0308lk,1", d); got != "0 [Säure:Kälk] [yield:1] <nil>" {
		t.Error(got)
	}
}

func TestErrorsNameTheRowColumnAndCause(t *testing.T) {
	const header = "Title\nheat,base,dry_air,yield\n"
	for _, c := range []struct{ content, want string }{
		{header + "80,KOH,true,1", `row 3, column base: "KOH" is not one of NaOH, -none-: correct the cell, add`},
		{header + "\n80 C,NaOH,true,1", `row 4, column heat: "80 C" is not a number`},
		{header + ",NaOH,true,1", "row 3, column heat: the cell is empty"},
		{header + "80,NaOH,true,n/a", `row 3, column yield: "n/a" is not a number`},
		{header + "80,NaOH,true,0,5", "row 3: it has 5 cells"},
		{header + "\"1,200\",NaOH,true,1", "row 3, column heat: 1,200 may mean 1200 or 1.200"},
		{
			header + "80,NaOH,true,50%\n80,NaOH,true,0.5",
			"row 4, column yield: some of the column's numbers have a percent sign",
		},
		{header + "80,Na\xd6H,true,1", "not UTF-8"},
		{header + "80,NaOH,true,\"1\n80,NaOH,true,2\n", "row 3: extraneous or missing"},
		{"heat;base;dry_air;yield\n1.200;NaOH;true;1", "row 2, column heat: 1.200 may mean"},
		{"heat,base,dry_air,result\n80,NaOH,true,1", "no column for yield"},
		{"heat,dry_air,yield\n80,true,1", "no column for base"},
		{"heat,Heat ,base,dry_air,yield\n80,90,NaOH,true,1", "both stand for heat"},
		{"heat;base;dry_air;yield\n0.25;NaOH;true;1,234", "row 2, column yield: 1,234 may mean"},
		{header + "3000%,NaOH,true,1", "out of range"},
		{"params_heat,values_0,values_1\n1,2,3", "does not tell which is yield"},
		{"Trial,heat,base,dry_air,yield\n1,500,NaOH,true,1", "if the numbering is the sheet's own"},
		{"h\x00e\x00a\x00t\x00", "not CSV"},
		{"a,b\n1,2", "no row names the columns"},
		{"trial,heat,base,dry_air,yield\n1,,,,1\n7,1,NaOH,1,1", "row 3, column trial: there is no trial 7"},
	} {
		got := summary(c.content, lab, bayesopt.Trial{Number: 1, Origin: bayesopt.FromAsk})
		if !strings.Contains(got, c.want) {
			t.Errorf("%q\ngives %s\nwant %s", c.content, got, c.want)
		}
	}
}

func TestOneErrorListsTheFaultyRows(t *testing.T) {
	const header = "heat,base,dry_air,yield\n"
	got := summary(header+",NaOH,true,1\n80,NaOH,true,2\n80,,true,3\n", lab)
	want := "row 2, column heat: the cell is empty: write the value that was used, even if that is 0, " +
		"or remove the row if it is no experiment\n" +
		"row 4, column base: the cell is empty: write the value that was used, or remove the row if it is no experiment"
	if got != want {
		t.Errorf("got %s", got)
	}

	lines := strings.Split(summary(header+strings.Repeat("80,NaOH,true,n/a\n", listedRows+3), lab), "\n")
	if len(lines) != listedRows+1 || lines[listedRows] != "and faults in 3 more rows" {
		t.Errorf("got %q", lines)
	}
}

func TestAMissingColumnIsBlamedOnNoRow(t *testing.T) {
	got := summary("heat in K,base,dry_air,yield\n80,NaOH,true,1\n90,NaOH,true,2", lab)
	want := "there is no column for heat: the header has heat in K, base, dry_air, yield; " +
		"if one of those stands for it, give it the title heat, with any unit in brackets"
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestARowWithSomeOfItsResultsWaitsAndIsNamed(t *testing.T) {
	d := bayesopt.Definition{Params: lab.Params[:1], Objectives: []bayesopt.Objective{{Name: "yield"}, {Name: "pH"}}}
	content := "heat,yield,pH\n10,1,7\n20,,\n" + strings.Repeat("30,2,\n", listedRows+1)
	s, err := Read(fileOf(content, ""), d, historyOf(), nil)
	if err != nil || s.Len() != 1 || s.Waiting != listedRows+2 || len(s.Notes) != listedRows+1 {
		t.Fatalf("%v: %+v", err, s)
	}
	if !strings.HasPrefix(s.Notes[0], "Row 4 has no pH,") || s.Notes[listedRows] != "The same holds for 1 more row." {
		t.Errorf("got %q", s.Notes)
	}
}

func TestAnAskedSheetKeepsItsNumbersAndDigits(t *testing.T) {
	asked := func(number int) bayesopt.Trial {
		suggestion := bayesopt.Outcome{Point: bayesopt.Point{"heat": 123.45678}}
		return bayesopt.Trial{Number: number, Origin: bayesopt.FromAsk, Outcome: suggestion}
	}
	got := summary("trial,heat,yield\n1,123.4568,1\n2,120,failed\n3,123.45678,\n", lab, asked(1), asked(2), asked(3))
	if want := "1 [heat:123.45678] [yield:1] <nil>; 2 [heat:120] [] marked as failed"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestTextIsNeverAFormulaAndReadsBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	letters := []rune("=+-@' \t\",;a1")
	for range 2000 {
		var value string
		for range rng.IntN(5) {
			value += string(letters[rng.IntN(len(letters))])
		}
		if shown := strings.TrimSpace(Escape(value)); shown != "" && strings.ContainsRune("=+-@", rune(shown[0])) {
			t.Fatalf("%q is written as %q", value, shown)
		}
		var file strings.Builder
		_ = csv.NewWriter(&file).WriteAll([][]string{{Escape("-x"), "y"}, {Escape(value), "1"}})
		d := bayesopt.Definition{
			Params:     []bayesopt.Spec{bayesopt.Choice("-x", value, "other").Spec()},
			Objectives: []bayesopt.Objective{{Name: "y"}},
		}
		if got := summary(file.String(), d); got != "0 [-x:"+value+"] [y:1] <nil>" {
			t.Fatalf("%q reads back as %s", value, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("trial;heat;base;dry_air;yield;state\n1;1,5;NaOH;1;\"2\";fail")
	f.Add("trial,lr,depth,opt,loss,status\n,-,,,s,\n1,2.28E-06,3,adam,PENDING,ok")
	for _, export := range exports {
		f.Add(export.content)
	}
	asked := bayesopt.Trial{Number: 1, Origin: bayesopt.FromAsk}
	asked.Point = bayesopt.Point{"lr": 2.2846927e-06}
	f.Fuzz(func(t *testing.T, content string) {
		for _, d := range []bayesopt.Definition{lab, training} {
			s, _ := Read(fileOf(content, ""), d, historyOf(asked), nil)
			for i := range s.Len() {
				if i > 0 && s.Row(i) <= s.Row(i-1) {
					t.Errorf("row %d follows row %d", s.Row(i), s.Row(i-1))
				}
				if e := s.Entry(i); e.Err == nil && len(e.Metrics) == 0 {
					t.Errorf("row %d is complete without a result", s.Row(i))
				}
			}
		}
	})
}

func streamOf(from io.Reader) File { return File{ReadCloser: io.NopCloser(from)} }

func fileOf(content, part string) File {
	return File{ReadCloser: io.NopCloser(strings.NewReader(content)), Part: part}
}
