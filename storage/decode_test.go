package storage_test

import (
	"database/sql"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/storage"
)

// manyTrials are read in several batches, and a rest.
const manyTrials = 1500

// anyFloat draws evenly among the bit patterns of finite numbers, or else one of the usual size.
func anyFloat(rng *rand.Rand) float64 {
	value := math.Float64frombits(rng.Uint64())
	if rng.IntN(2) == 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return rng.NormFloat64()
	}
	return value
}

func anyText(rng *rand.Rand) string {
	alphabet := []rune("ab \"\\/<&\n\t\x01\x7fé\u2028語😀")
	text := make([]rune, rng.IntN(40))
	for i := range text {
		text[i] = alphabet[rng.IntN(len(alphabet))]
	}
	return string(text)
}

func anyTrials(rng *rand.Rand) []bayesopt.Trial {
	trials := make([]bayesopt.Trial, manyTrials)
	for i := range trials {
		trials[i] = bayesopt.Trial{Number: i + 1, Seed: rng.Int(), Outcome: bayesopt.Outcome{
			State:   bayesopt.Complete,
			Point:   bayesopt.Point{"x": anyFloat(rng), "on": rng.IntN(2) == 0, anyText(rng): anyText(rng)},
			Metrics: bayesopt.Metrics{"y": anyFloat(rng), anyText(rng): anyFloat(rng)},
			Reason:  anyText(rng),
		}}
	}
	return trials
}

func put(t *testing.T, db *storage.DB, trials []bayesopt.Trial) {
	t.Helper()
	must(db.Update(t.Context(), "a", math.MaxInt64, func(bayesopt.Changes) (bayesopt.Edit, error) {
		return bayesopt.Edit{Trials: trials}, nil
	}))
}

func TestManyTrialsComeBackExactlyAndInOrder(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "tune.db"))
	want := anyTrials(rand.New(rand.NewPCG(1, 2)))
	put(t, db, want)
	put(t, db, want[:manyTrials/2]) // which puts them last by revision

	got := must(db.Read(t.Context(), "a", 0)).Trials
	if len(got) != len(want) {
		t.Fatalf("%d trials came back", len(got))
	}
	for i := range want {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("got  %+v\nwant %+v", got[i], want[i])
		}
	}
}

func TestADamagedTrialAmongManyIsNamed(t *testing.T) {
	damages := []string{
		`params = substr(params, 1, length(params) - 1)`,
		`params = params || '}'`,
		`metrics = '{"y":"1"}'`,
		`metrics = '{"y":1e999}'`,
		`detail = ''`,
	}
	for _, damage := range damages {
		path := filepath.Join(t.TempDir(), "tune.db")
		db := open(t, path)
		put(t, db, anyTrials(rand.New(rand.NewPCG(1, 2))))
		other := must(sql.Open("sqlite3", path))
		must(other.ExecContext(t.Context(), `UPDATE tune_trials SET `+damage+` WHERE number = 700`))
		check(t, other.Close())

		_, err := db.Read(t.Context(), "a", 0)
		if err == nil || !strings.Contains(err.Error(), "trial 700 is damaged") {
			t.Errorf("with %s, the error is %v", damage, err)
		}
	}
}
