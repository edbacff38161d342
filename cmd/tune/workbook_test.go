//go:build unix

package main

import (
	"fmt"
	"html"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/xuri/excelize/v2"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv"
)

// awkward has values that a spreadsheet likes to change.
const awkward = `parameters:
  heat:  {type: float, min: 20, max: 120}
  dose:  {type: float, min: 1e-9, max: 1e-3, log: true}
  lot:   {type: choice, values: ["007", "7", "1e3", "3.10", "3.1", "TRUE", "=1+1", "'=x", "1/2", "é <&>"]}
  ratio: {type: choice, values: [0.30000000000000004, 1.234, 2.50]}
  seed:  {type: choice, values: [1234567890123457, 5]}
  cache: {type: int, min: 64MB, max: 4GB}
  dry:   {type: bool}
maximize: yield
seed: 1
`

// calcMacro fills in each row's yield, in column I, as a third of its trial's number. It shows the heat with two
// decimals, sorts by it, and saves in each format. Its blank is the folder.
const calcMacro = `
Function Setting(name, value)
  Dim p As New com.sun.star.beans.PropertyValue
  p.Name = name
  p.Value = value
  Setting = p
End Function

Sub Main
  On Error GoTo Finish
  folder = ConvertToURL("%s") & "/"
  book = StarDesktop.loadComponentFromURL(folder & "batch.xlsx", "_blank", 0, Array(Setting("Hidden", True)))
  tab1 = book.Sheets(0)
  For i = 1 To 30
    tab1.getCellByPosition(8, i).Value = tab1.getCellByPosition(0, i).Value / 3
  Next
  tab1.getCellRangeByName("B2:B31").NumberFormat = 2
  Dim byHeat(0) As New com.sun.star.table.TableSortField
  byHeat(0).Field = 1
  tab1.getCellRangeByName("A2:I31").sort(Array(Setting("SortFields", byHeat())))
  book.storeToURL(folder & "filled.xlsx", Array(Setting("FilterName", "Calc MS Excel 2007 XML")))
  book.storeToURL(folder & "filled.csv", Array(Setting("FilterName", "Text - txt - csv (StarCalc)"), _
    Setting("FilterOptions", "44,34,76")))
  book.storeToURL(folder & "filled.xls", Array(Setting("FilterName", "MS Excel 97")))
  book.storeToURL(folder & "filled.ods", Array(Setting("FilterName", "calc8")))
  book.close(True)
Finish:
  StarDesktop.terminate()
End Sub`

// runInCalc runs Basic in a LibreOffice with a profile of its own.
func (p project) runInCalc(soffice, macro string) {
	p.Helper()
	profile := p.TempDir()
	calc := func(argument string) {
		p.system(soffice, "-env:UserInstallation=file://"+profile, "--headless", argument)
	}
	calc("--terminate_after_init")
	module := `<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" ` +
		`script:language="StarBasic">` + html.EscapeString(macro) + `</script:module>`
	p.check(os.WriteFile(filepath.Join(profile, "user/basic/Standard/Module1.xba"), []byte(module), 0o600))
	calc("macro:///Standard.Module1.Main")
}

func (p project) wantRefused(message string, args ...string) {
	p.Helper()
	c := p.start(args...)
	p.wait(c, 2)
	if !strings.Contains(c.stderr.String(), message) {
		p.Errorf("%v says %s, want %s", args, &c.stderr, message)
	}
}

func TestABatchComesBackFromLibreOffice(t *testing.T) {
	soffice := testenv.Program(t, "soffice")
	p := newProject(t, awkward)
	p.tune("ask", "-n", "30", "-o", "batch.xlsx")
	asked := p.trials()
	p.runInCalc(soffice, fmt.Sprintf(calcMacro, p.dir))
	if csv := p.read("filled.csv"); !strings.HasPrefix(csv, "trial,") || strings.Contains(csv, "yield\n1,") {
		t.Fatalf("it was not sorted and saved:\n%s", csv)
	}

	for _, file := range []string{"filled.xlsx", "filled.csv"} {
		p.tune("copy", "--as", file)
		p.tune("import", file, "--name", file)
		p.tune("import", "filled.xlsx", "--name", file) // which is known already
		p.write("config.yaml", awkward+"name: "+file)
		told := p.trials()
		p.write("config.yaml", awkward)
		if len(told) != len(asked) {
			t.Fatalf("%s gives %d trials", file, len(told))
		}
		for i, trial := range told {
			isItsResult := fmt.Sprintf("%.9f", 3*trial.Metrics["yield"]) == fmt.Sprintf("%d.000000000", i+1)
			if !isItsResult || !maps.Equal(trial.Point, asked[i].Point) {
				t.Errorf("%s gives %v %v for trial %d at %v", file, trial.Point, trial.Metrics, i+1, asked[i].Point)
			}
		}
	}
	p.wantRefused("old .xls file", "import", "filled.xls")
	p.wantRefused("as .ods", "import", "filled.ods")
}

func TestAWorkbookOfTrialsHasEveryDigitAndLabel(t *testing.T) {
	p := newProject(t, awkward)
	p.tune("ask", "-n", "30")
	var results strings.Builder
	for number := 1; number <= 30; number++ {
		fmt.Fprintf(&results, "%d,%v\n", number, float64(number)*0.1)
	}
	p.write("results.csv", "trial,yield\n"+results.String())
	p.tune("import", "results.csv")
	p.write("all.xlsx", p.tune("trials", "--format", "xlsx"))

	other := newProject(t, awkward)
	other.tune("import", filepath.Join(p.dir, "all.xlsx")+"#trials")
	same := func(a, b bayesopt.Trial) bool {
		return maps.Equal(a.Point, b.Point) && maps.Equal(a.Metrics, b.Metrics)
	}
	if !slices.EqualFunc(p.trials(), other.trials(), same) {
		t.Errorf("%s\nbecame\n%s", p.tune("trials", "--format=csv"), other.tune("trials", "--format=csv"))
	}

	book, err := excelize.OpenFile(filepath.Join(p.dir, "all.xlsx"))
	p.check(err)
	defer book.Close()
	for cell, want := range map[string]excelize.CellType{
		"A2": excelize.CellTypeUnset, // a number
		"C2": excelize.CellTypeUnset,
		"E2": excelize.CellTypeSharedString,
		"I2": excelize.CellTypeBool,
		"J2": excelize.CellTypeUnset,
	} {
		if got, err := book.GetCellType("trials", cell); got != want {
			t.Errorf("%s has the type %v, want %v: %v", cell, got, want, err)
		}
	}
	if panes, err := book.GetPanes("trials"); !panes.Freeze || panes.YSplit != 1 {
		t.Errorf("the header is not frozen: %+v, %v", panes, err)
	}

	p.check(book.SaveAs(filepath.Join(p.dir, "locked.xlsx"), excelize.Options{Password: "sesame"}))
	p.wantRefused("has a password", "import", "locked.xlsx")
}

func TestNoTrialIsAskedForThatCannotBeWritten(t *testing.T) {
	p := newProject(t, awkward)
	p.tune("ask", "-o", "batch.CSV")
	sheet := p.read("batch.CSV")
	p.wantRefused("exists, and may hold results", "ask", "-o", "batch.CSV")
	p.wantRefused("exists, and may hold results", "trials", "-o", "batch.CSV")
	p.wantRefused("no such file or directory", "ask", "-o", "missing/batch.xlsx")
	p.wantRefused("tells no format", "ask", "-o", "batch.ods")
	p.wantRefused("does not fit", "ask", "-o", "batch.xlsx", "--format", "csv")
	p.wantRefused("must be one of table|csv|json", "best", "--format", "xlsx")

	keyboard, terminal, err := pty.Open()
	p.check(err)
	defer keyboard.Close()
	defer terminal.Close()
	c := p.command("ask", "--format", "xlsx")
	c.Stdout = terminal
	p.check(c.Start())
	p.wait(c, 2)

	if p.states() != "p" || p.read("batch.CSV") != sheet || !strings.HasPrefix(sheet, "trial,heat,") {
		t.Errorf("the trials are %s, and the sheet is %s", p.states(), p.read("batch.CSV"))
	}
}

func TestAFailedWriteNamesTheTrialsThatStayPending(t *testing.T) {
	p := newProject(t, awkward)
	p.tune("ask")
	readOnly, err := os.Open(os.DevNull)
	p.check(err)
	defer readOnly.Close()
	c := p.command("ask", "-n", "2", "--format", "xlsx")
	c.Stdout = readOnly
	p.check(c.Start())
	p.wait(c, 1)
	if !strings.Contains(c.stderr.String(), "trials from 2 on stay pending") || p.states() != "ppp" {
		t.Errorf("the trials are %s after: %s", p.states(), &c.stderr)
	}
}
