package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
)

// A tab is a sheet of a workbook, with its rows in XML.
type tab struct{ name, rows string }

const spreadsheetML = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`

// The styles from 1: two decimals, a percentage, a date, a custom percentage, a time, and % as a mere sign.
const styles = `<styleSheet ` + spreadsheetML + `><numFmts><numFmt numFmtId="164" formatCode="0.0\ %"/>
<numFmt numFmtId="165" formatCode="[h]:mm"/><numFmt numFmtId="166" formatCode="0&quot;% dry&quot;"/></numFmts>
<cellXfs><xf/><xf numFmtId="2"/><xf numFmtId="9"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/>
<xf numFmtId="166"/></cellXfs></styleSheet>`

// partsOf writes a workbook's parts. settings is XML that follows the list of sheets.
func partsOf(settings string, tabs ...tab) map[string]string {
	parts := map[string]string{
		"_rels/.rels": `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` +
			`<Relationship Target="xl/workbook.xml" ` +
			`Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/>` +
			`</Relationships>`,
		"xl/styles.xml":        styles,
		"xl/sharedStrings.xml": `<sst><si><r><t>Na</t></r><r><t>_x004F_H</t></r><rPh><t>sound</t></rPh></si></sst>`,
	}
	var sheets, links strings.Builder
	for i, tab := range tabs {
		fmt.Fprintf(&sheets, `<sheet name=%q sheetId="%d" r:id="id%[2]d"/>`, tab.name, i+1)
		fmt.Fprintf(&links, `<Relationship Id="id%d" Target="/xl/worksheets/sheet%[1]d.xml"/>`, i+1)
		parts[fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1)] = "<worksheet><sheetData>" + tab.rows +
			"</sheetData></worksheet>"
	}
	parts[workbookPart] = `<workbook ` + spreadsheetML +
		` xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">` +
		`<sheets>` + sheets.String() + `</sheets>` + settings + `</workbook>`
	parts[linksPart] = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` +
		links.String() + `<Relationship Type="a/sharedStrings" Target="sharedStrings.xml"/></Relationships>`
	return parts
}

// zipOf packs parts, and then adds one for each header, which declares what it likes of a kilobyte.
func zipOf(parts map[string]string, declared ...zip.FileHeader) string {
	var packed bytes.Buffer // which cannot fail
	archive := zip.NewWriter(&packed)
	for name, content := range parts {
		part, _ := archive.Create(name)
		_, _ = io.WriteString(part, content)
	}
	for _, header := range declared {
		header.CompressedSize64 = 1 << 10
		part, _ := archive.CreateRaw(&header)
		_, _ = part.Write(make([]byte, 1<<10))
	}
	_ = archive.Close()
	return packed.String()
}

func bookOf(tabs ...tab) string { return zipOf(partsOf("", tabs...)) }

func rowsOf(rows ...string) string { return "<row>" + strings.Join(rows, "</row><row>") + "</row>" }

func words(all ...string) string {
	return `<c t="inlineStr"><is><t>` + strings.Join(all, `</t></is></c><c t="inlineStr"><is><t>`) + `</t></is></c>`
}

func numbers(all ...string) string {
	return "<c><v>" + strings.Join(all, "</v></c><c><v>") + "</v></c>"
}

func styled(style int, number string) string {
	return fmt.Sprintf(`<c s="%d"><v>%s</v></c>`, style, number)
}

// tagged has one parameter, a choice, and the objective y.
func tagged(values ...any) bayesopt.Definition {
	return bayesopt.Definition{
		Params:     []bayesopt.Spec{{Name: "tag", Kind: bayesopt.ChoiceKind, Values: values}},
		Objectives: []bayesopt.Objective{{Name: "y"}},
	}
}

func TestResultsInAWorkbookAreReadAsStored(t *testing.T) {
	for cell, want := range map[string]string{
		styled(1, "71.23456789"):                "[y:71.23456789]",
		numbers("1.234"):                        "[y:1.234]",
		numbers("0.30000000000000004"):          "[y:0.30000000000000004]",
		numbers("2.2800000000000002E-6"):        "[y:2.28e-06]",
		styled(2, "7.0000000000000007E-2"):      "[y:7]",
		styled(4, "0.01234"):                    "[y:1.234]",
		styled(6, "45"):                         "[y:45]",
		words("71,5"):                           "[y:71.5]",
		`<c><f>1+1</f><v>2</v></c>`:             "[y:2]",
		`<c><f>1-1</f><v>0</v></c>`:             "[y:0]",
		numbers("3") + `<c><f>1+1</f></c>`:      "[y:3]",
		words("failed"):                         "marked as failed",
		words("1,234"):                          `sheet "Runs": row 3, column y: 1,234 may mean`,
		styled(3, "45292"):                      `row 3, column y: "2024-01-01" is not a number`,
		styled(5, "0.0625"):                     `"01:30:00" is not a number`,
		`<c t="b"><v>1</v></c>`:                 `"TRUE" is not a number`,
		`<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`: `"#DIV/0!" is not a number`,
		`<c><f>1+1</f><v/></c>`:                 `sheet "Runs": cell B3: its formula has not been calculated`,
		`<c t="str"><f>1+1</f></c>`:             "has not been calculated",
		`<c t="s"><v>9</v></c>`:                 "damaged",
		`<c r="A3"><v>9</v></c>`:                "damaged",
		`<c><v>9`:                               "damaged",
	} {
		rows := rowsOf(words("tag", "y"), words("a")+`<c t="str"><f>""</f><v/></c>`, words("b")+cell)
		if got := summary(bookOf(tab{name: "Runs", rows: rows}), tagged("a", "b")); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", cell, got, want)
		}
	}
}

func TestDecimalCommasInTextSayNothingOfNumericCells(t *testing.T) {
	rows := rowsOf(words("tag", "y"), words("a", "2,5"), words("a")+numbers("1.234"))
	const want = "0 [tag:a] [y:2.5] <nil>; 0 [tag:a] [y:1.234] <nil>"
	if got := summary(bookOf(tab{name: "Runs", rows: rows}), tagged("a")); got != want {
		t.Error(got)
	}
}

func TestAZeroThatStandsInForAFormulasResultIsRefused(t *testing.T) {
	rows := rowsOf(words("tag", "y"), words("a")+`<c><f>1+1</f><v>0</v></c>`)
	book := zipOf(partsOf(`<calcPr fullCalcOnLoad="1"/>`, tab{name: "Runs", rows: rows}))
	if got := summary(book, tagged("a")); !strings.Contains(got, "cell B2: its formula has not been calculated") {
		t.Error(got)
	}
}

func TestLabelsInAWorkbook(t *testing.T) {
	d := tagged("007", "7", "1e3", "3.10", "3.1", "TRUE", "=1+1", "NaOH", "2024-01-01")
	for cell, want := range map[string]string{
		words("007"):            "007",
		numbers("7"):            "7",
		words("1e3"):            "1e3",
		words("3.10"):           "3.10",
		`<c t="b"><v>1</v></c>`: "TRUE",
		words("=1+1"):           "=1+1",
		words("'=1+1"):          "=1+1",
		`<c t="s"><v>0</v></c>`: "NaOH",
		styled(3, "45292"):      "2024-01-01",
	} {
		book := bookOf(tab{name: "Runs", rows: rowsOf(words("tag", "y"), cell+numbers("1"))})
		if got := summary(book, d); got != "0 [tag:"+want+"] [y:1] <nil>" {
			t.Errorf("%s gives %s, want %s", cell, got, want)
		}
	}
}

func TestRowsOfAWorkbookKeepTheirNumbers(t *testing.T) {
	rows := `<row r="2">` + words("Screening in May") + `</row>` +
		`<row r="5"><c r="B5"/>` + words("Y (g)", "tag") + `</row>` +
		`<row r="7" hidden="1"><c r="B7"/>` + numbers("1") + words("a", "a note") + `<c r="XFD7" s="1"/></row>` +
		`<row r="8"><c r="C8" s="1"/></row><row r="900"><c r="C900"><v>2</v></c>` + words("a") + `</row>` +
		`<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>`
	s, err := Read(fileOf(bookOf(tab{name: "Runs", rows: rows}), ""), tagged("a"), historyOf(), nil)
	if err != nil || s.Len() != 2 || s.Row(0) != 7 || s.Row(1) != 900 {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestTheSheetWithTheColumnsIsRead(t *testing.T) {
	results := func(name, y string) tab { return tab{name: name, rows: rowsOf(words("tag", "y"), words("a", y))} }
	notes := tab{name: "Notes", rows: rowsOf(words("y", "is weighed dry"))}
	other := tab{name: "Old #1", rows: rowsOf(words("tag", "mass", "cost"), words("a", "5", "6"))}
	two := bookOf(results("May", "1"), notes, results("June #2", "2"), other)
	for _, c := range []struct{ book, part, imported, asSource string }{
		{book: bookOf(notes, results("May", "1"), other), imported: `[y:1] [Of its 3 sheets, "May" was read.]`},
		{book: two, imported: `the sheets "May", "June #2" have such columns: choose one by adding "#May"`},
		{book: two, part: "june #2", imported: "[y:2]"},
		{book: two, part: "July", imported: `no sheet "July", only "May", "Notes"`, asSource: "choose one"},
		{book: two, part: "Old #1", imported: `sheet "Old #1": there is no column for y`, asSource: "of mass, cost"},
		{book: two, part: "Old #1#cost", imported: "no sheet", asSource: "[y:6]"},
		{book: bookOf(other), part: "mass", imported: "no sheet", asSource: "[y:5]"},
		{book: bookOf(tab{name: "Empty"}), imported: `no row names the columns tag, y, in "Empty"`},
		{book: "tag,y\na,1\n", part: "y", imported: "it is not a workbook", asSource: "[y:1]"},
	} {
		s, err := Read(fileOf(c.book, c.part), tagged("a"), historyOf(), nil)
		got := fmt.Sprint(err)
		if s.Len() == 1 {
			got = fmt.Sprint(s.Entry(0).Metrics, s.Notes)
		}
		if !strings.Contains(got, c.imported) {
			t.Errorf("#%s gives %s, want %s", c.part, got, c.imported)
		}
		source, notes, err := ReadSource(fileOf(c.book, c.part), tagged("a"))
		got = fmt.Sprint(err)
		if len(source.Results) == 1 {
			got = fmt.Sprint(source.Results[0].Metrics, notes)
		}
		if want := cmp.Or(c.asSource, c.imported); !strings.Contains(got, want) {
			t.Errorf("as a source, #%s gives %s, want %s", c.part, got, want)
		}
	}
}

func TestFilesThatAreNoWorkbookToRead(t *testing.T) {
	parts := partsOf("", tab{name: "Runs", rows: rowsOf(words("tag", "y"), words("a", "1"))})
	half := zip.FileHeader{Name: "half", UncompressedSize64: largestUnpacked / 2}
	for _, c := range []struct{ content, want string }{
		{content: compoundMagic + "\xa1\xb1\x1a\xe1", want: "old .xls file, or has a password"},
		{content: zipOf(map[string]string{"content.xml": ""}), want: "as .ods and .xlsb are"},
		{content: zipOf(parts)[:200], want: "damaged"},
		{content: zipOf(parts, half, half), want: "unpacks to over the limit of 256 MB"},
		{content: zipOf(parts, zip.FileHeader{Name: "huge", UncompressedSize64: 1 << 63}), want: "over the limit"},
		{content: zipOf(parts, zip.FileHeader{Name: "liar", UncompressedSize64: 10}), want: `"liar" does not unpack`},
		{content: bookOf(make([]tab, mostSheets+1)...), want: "257 sheets"},
	} {
		if got := summary(c.content, tagged("a")); !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestCellsFarOutCostNoMemory(t *testing.T) {
	const count, mostPerRow = 5000, 20 << 10 // a row of every column takes 256 KB
	far := `<c r="XFD1" t="b"><v>1</v></c>`
	rows := rowsOf(words("tag", "y")+far) + strings.Repeat(rowsOf(words("a")+numbers("1")+far), count)
	book := bookOf(tab{name: "Runs", rows: rows})

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s, err := Read(fileOf(book, ""), tagged("a"), historyOf(), nil)
	runtime.ReadMemStats(&after)
	if perRow := (after.TotalAlloc - before.TotalAlloc) / count; s.Len() != count || perRow > mostPerRow {
		t.Errorf("%d rows took %d bytes each: %v", s.Len(), perRow, err)
	}
}

func TestNumbersThatASpreadsheetHasChangedAreKnownAgain(t *testing.T) {
	d := tagged("007", "1e3", "3.10", "3.100", 0.30000000000000004, 0.7)
	for cell, want := range map[string]string{
		"7":                  "tag:007",
		"1.00E+03":           "tag:1e3",
		"0.3":                "tag:0.30000000000000004",
		"0.7000000000000001": "tag:0.7]",
		"3.1":                "correct the cell",
		"0.7000001":          "correct the cell",
		"inf":                "correct the cell",
	} {
		if got := summary("tag,y\n"+cell+",1\n", d); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", cell, got, want)
		}
	}
	d.Params = []bayesopt.Spec{bayesopt.Int("tag", 1, 9).Spec()}
	if got := summary("tag,y\n3.0000000000000004,1\n", d); got != "0 [tag:3] [y:1] <nil>" {
		t.Error(got)
	}
}
