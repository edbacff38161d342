package service_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/sheet"
)

const (
	// bowl has nine settings, and its lowest loss at x=4.
	bowl   = "parameters: {x: {type: int, min: 1, max: 9}}\nminimize: loss\nseed: 1\n"
	inFile = "storage: study.db\n"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func from(document string) service.Service { return service.Service{Config: config.Document(document)} }

// opened calls one of the service's methods that open a study.
func opened(t *testing.T, open func(context.Context) (*service.Study, error)) *service.Study {
	t.Helper()
	study, err := open(t.Context())
	check(t, err)
	t.Cleanup(func() { check(t, study.Close()) })
	return study
}

func told(metrics bayesopt.Metrics) service.Telling {
	return service.Telling{Result: bayesopt.Result{Metrics: metrics}}
}

// tryAll asks for settings until there is none left, and tells their results.
func tryAll(t *testing.T, study *service.Study) {
	t.Helper()
	for {
		asked, err := study.Ask(t.Context(), bayesopt.Batch{Count: 2})
		check(t, err)
		if len(asked) == 0 {
			return
		}
		for _, trial := range asked {
			x := float64(trial.Point["x"].(int))
			metrics := bayesopt.Metrics{"loss": (x - 4) * (x - 4), "size": x}
			_, err := study.Tell(t.Context(), trial.Number, told(metrics))
			check(t, err)
		}
	}
}

func bestParams(t *testing.T, study *service.Study) string {
	t.Helper()
	best, err := study.Best(t.Context())
	check(t, err)
	return string(best.Trials[0].Params)
}

func TestAStudyWithoutStorageLeavesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	study := opened(t, from(bowl).Open)
	tryAll(t, study)

	if got := bestParams(t, study); got != `{"x":4}` {
		t.Errorf("the best is %s", got)
	}
	status, err := study.Status(t.Context())
	check(t, err)
	encoded, err := json.Marshal(status)
	check(t, err)
	const want = `{"name":"default","objectives":[{"name":"loss"}],"trials":9,"counts":{"complete":9},"best":{"number":`
	if !strings.HasPrefix(string(encoded), want) {
		t.Errorf("the status is %s", encoded)
	}
	page, err := study.Page(t.Context())
	if err != nil || !strings.Contains(string(page), "9 complete") {
		t.Errorf("the page does not count 9 complete trials: %v", err)
	}

	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("it has left %v", files)
	}
	if other := opened(t, from(bowl).Open); len(other.Trials()) > 0 {
		t.Error("another study in memory has the first one's trials")
	}
}

func TestAStudyInMemoryCanBeCopiedToAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	study := opened(t, from(bowl).Open)
	tryAll(t, study)
	_, err := study.Copy(t.Context(), service.Destination{Storage: "study.db"})
	check(t, err)

	stored := opened(t, from(inFile).OpenToRead)
	if got := bestParams(t, stored); got != `{"x":4}` || len(stored.Trials()) != 9 {
		t.Errorf("the copy has %d trials, and its best is %s", len(stored.Trials()), got)
	}
}

func TestAnEditedConstraintCountsAndIsNotStored(t *testing.T) {
	t.Chdir(t.TempDir())
	tryAll(t, opened(t, from(bowl+inFile).Open))

	edited := opened(t, from(bowl+inFile+"constraints: size <= 2").OpenToTell)
	_, err := edited.Tell(t.Context(), 1, service.Telling{Excluded: new(true)})
	check(t, err)
	_, err = edited.Tell(t.Context(), 1, service.Telling{Excluded: new(false)})
	check(t, err)
	if got := bestParams(t, edited); got != `{"x":2}` {
		t.Errorf("under the constraint the best is %s", got)
	}
	if got := bestParams(t, opened(t, from(inFile).OpenToRead)); got != `{"x":4}` {
		t.Errorf("as stored the best is %s", got)
	}
}

func TestErrorsHaveTheirKinds(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx := t.Context()
	study := opened(t, from(bowl+inFile).Open)
	errorOf := func(_ any, err error) error { return err }
	noResult := errorOf(study.Best(ctx))
	tryAll(t, study)
	finished := errorOf(study.Tell(ctx, 1, told(bayesopt.Metrics{"loss": -1})))
	otherGoal := strings.Replace(bowl, "minimize", "maximize", 1)

	faulty := sheet.File{ReadCloser: io.NopCloser(strings.NewReader("x,loss\nmany,1\n"))}
	for name, test := range map[string]struct {
		err  error
		want service.Kind
	}{
		"no result":       {noResult, service.Failure},
		"no storage":      {errorOf(from("storage: other.db").OpenToRead(ctx)), service.Failure},
		"unknown key":     {errorOf(from("trails: 3").Open(ctx)), service.Usage},
		"unknown study":   {errorOf(from(inFile + "name: other").OpenToRead(ctx)), service.Usage},
		"unknown trial":   {errorOf(study.Tell(ctx, 10, told(bayesopt.Metrics{"loss": 1}))), service.Usage},
		"finished trial":  {finished, service.Usage},
		"empty batch":     {errorOf(study.Ask(ctx, bayesopt.Batch{Count: 0})), service.Usage},
		"faulty sheet":    {errorOf(study.Import(ctx, faulty, false)), service.Usage},
		"run in memory":   {errorOf(from(bowl+"command: echo {x}").OpenToRun(ctx, false)), service.Usage},
		"other objective": {errorOf(from(otherGoal + inFile).Open(ctx)), service.Conflict},
	} {
		if got := service.KindOf(test.err); test.err == nil || got != test.want {
			t.Errorf("%s gives the kind %d, want %d: %v", name, got, test.want, test.err)
		}
	}
	if e, ok := errors.AsType[*service.FinishedError](finished); !ok || e.Trial.Number != 1 {
		t.Errorf("a second result gives %#v", finished)
	}
}
