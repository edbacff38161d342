package optuna

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
)

// revisions lists the versions of Optuna's schema, the oldest first, as in optuna/storages/_rdb/alembic/versions.
var revisions = []string{
	"v0.9.0.a", "v1.2.0.a", "v1.3.0.a", "v2.4.0.a", "v2.6.0.a",
	"v3.0.0.a", "v3.0.0.b", "v3.0.0.c", "v3.0.0.d", "v3.2.0.a",
}

// The revisions that matter to a reader.
const (
	oldestRead  = "v2.4.0.a" // gave directions, values and intermediate values their own tables
	typedSteps  = "v3.0.0.c" // added intermediate_value_type
	typedValues = "v3.0.0.d" // added value_type
)

// A revision is one of the revisions.
type revision string

func (r revision) atLeast(other string) bool {
	return slices.Index(revisions, string(r)) >= slices.Index(revisions, other)
}

// typeColumn is SQL for a column that tells the type of a number, which is NULL before the revision that added it.
func (r revision) typeColumn(name, since string) string {
	if r.atLeast(since) {
		return name
	}
	return "NULL"
}

// ErrForeign reports another program's database.
var ErrForeign = errors.New("it is a SQLite database, but not one of Optuna's")

// readRevision refuses a database that is not Optuna's, or whose schema is not known.
func readRevision(ctx context.Context, tx *sql.Tx) (revision, error) {
	const countTables = `SELECT count(*) FROM sqlite_schema WHERE name IN ('alembic_version', 'trial_params')`
	var tables int
	if err := tx.QueryRowContext(ctx, countTables).Scan(&tables); err != nil {
		return "", err
	}
	if tables != 2 {
		return "", ErrForeign
	}
	var found revision
	if err := tx.QueryRowContext(ctx, `SELECT version_num FROM alembic_version`).Scan(&found); err != nil {
		return "", fmt.Errorf("the version of its schema cannot be read: %w", err)
	}
	switch {
	case !slices.Contains(revisions, string(found)):
		return "", fmt.Errorf("its schema %q is none of those that tune knows, %s to %s: "+
			"import the CSV of study.trials_dataframe() instead", found, oldestRead, revisions[len(revisions)-1])
	case !found.atLeast(oldestRead):
		return "", fmt.Errorf("its schema %q is from before Optuna 2.4: "+
			"run optuna storage upgrade on a copy, and import that", found)
	}
	return found, nil
}

// A storedNumber is a value or an intermediate value, with the type that tells whether it is finite.
type storedNumber struct {
	value sql.NullFloat64
	kind  sql.NullString
}

var notFinite = map[string]float64{"INF_POS": math.Inf(1), "INF_NEG": math.Inf(-1), "NAN": math.NaN()}

func (n storedNumber) float() (float64, error) {
	if special, isSpecial := notFinite[n.kind.String]; isSpecial {
		return special, nil
	}
	switch {
	case n.kind.Valid && n.kind.String != "FINITE":
		return 0, fmt.Errorf("a value has the unknown type %q", n.kind.String)
	case !n.value.Valid: // SQLite stores NaN as NULL
		return math.NaN(), nil
	case !n.kind.Valid && math.Abs(n.value.Float64) == math.MaxFloat32: // which stood for infinity before the types
		return math.Copysign(math.Inf(1), n.value.Float64), nil
	default:
		return n.value.Float64, nil
	}
}
