package config

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/storage"
)

const sheetRows, sheetColumns = 100, 400

// writeLargeSheet gives each cell the same digit, so that only the content tells two sheets apart.
func writeLargeSheet(t *testing.T, digit int) {
	t.Helper()
	content := "label" + strings.Repeat(",x", sheetColumns) + "\n"
	for row := range sheetRows {
		content += fmt.Sprintf("%03d%s\n", row, strings.Repeat(fmt.Sprint(",", digit), sheetColumns))
	}
	if err := os.WriteFile("large.csv", []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func loadDescribed(t *testing.T, furtherKeys string) *Campaign {
	t.Helper()
	const document = "{storage: tune.db, minimize: y, parameters: {p: {type: choice, descriptors: large.csv, %s}}}"
	c, err := Document(fmt.Sprintf(document, furtherKeys)).Load()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func storeCampaign(t *testing.T, c *Campaign) {
	t.Helper()
	db, err := storage.Open(t.Context(), c.Storage)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	options := c.StudyOptions(c.Recipe)
	options.Store = db
	if _, err := bayesopt.Open(t.Context(), c.Space(), options); err != nil {
		t.Fatal(err)
	}
}

func TestAnUnchangedSheetIsNotParsedAgain(t *testing.T) {
	t.Chdir(t.TempDir())
	writeLargeSheet(t, 1)
	parsed := loadDescribed(t, "")
	parsing := testing.AllocsPerRun(1, func() { loadDescribed(t, "") })
	storeCampaign(t, parsed)
	if lookingUp := testing.AllocsPerRun(1, func() { loadDescribed(t, "") }); lookingUp > parsing/2 {
		t.Errorf("a load makes %v allocations with the stored study, and %v without", lookingUp, parsing)
	}
	if loadDescribed(t, "").Differs(parsed.Definition()) {
		t.Error("the stored descriptors give another space than the sheet")
	}
}

func TestStoredDescriptorsGiveWayToChanges(t *testing.T) {
	t.Chdir(t.TempDir())
	check := func(c *Campaign, values int, digit float64) {
		t.Helper()
		spec := c.Params[0]
		last := spec.Descriptors.Row(len(spec.Values) - 1)
		if len(spec.Values) != values || !slices.Equal(last, slices.Repeat([]float64{digit}, sheetColumns)) {
			t.Errorf("got %d values with %v, want %d with %v", len(spec.Values), last[0], values, digit)
		}
		storeCampaign(t, c)
	}
	writeLargeSheet(t, 1)
	check(loadDescribed(t, ""), sheetRows, 1)
	writeLargeSheet(t, 2)
	check(loadDescribed(t, ""), sheetRows, 2)
	check(loadDescribed(t, "values: [001, 002]"), 2, 2)
	check(loadDescribed(t, ""), sheetRows, 2)

	// A worker that follows another's space stores those descriptors beside its own digest.
	follower := loadDescribed(t, "")
	writeLargeSheet(t, 3)
	follower.Params = loadDescribed(t, "").Params
	storeCampaign(t, follower)
	writeLargeSheet(t, 2)
	check(loadDescribed(t, ""), sheetRows, 2)
}

func TestAValueFindsItsRowWhicheverWayItsAccentIsWritten(t *testing.T) {
	rows, err := rowsOf([]string{"\u00e9ther"}, []string{"water", "e\u0301ther"}, [][]float64{{1}, {2}})
	if err != nil || rows[0][0] != 2 {
		t.Errorf("the rows are %v, with the error %v", rows, err)
	}
}
