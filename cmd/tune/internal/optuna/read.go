package optuna

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tune/tune/bayesopt/space"
)

// A reader fills a study from the tables of optuna/storages/_rdb/models.py.
type reader struct {
	tx       *sql.Tx
	revision revision
	studyID  int64
	study    *Study
	byID     map[int64]*trial
}

func readStudy(ctx context.Context, tx *sql.Tx, chosen, fallback string) (*Study, error) {
	revision, err := readRevision(ctx, tx)
	if err != nil {
		return nil, err
	}
	study := &Study{constraints: map[string]int{}}
	r := &reader{tx: tx, revision: revision, study: study, byID: map[int64]*trial{}}
	if err := r.choose(ctx, chosen, fallback); err != nil {
		return nil, err
	}
	for _, read := range []func(context.Context) error{
		r.readDirections, r.readMetricNames, r.readTrials, r.readParams,
		r.readValues, r.readCurves, r.readConstraints, r.readAttributes,
	} {
		if err := read(ctx); err != nil {
			return nil, err
		}
	}
	return r.study, nil
}

// eachRow scans each row of a query into the columns, and then calls use. In the query, ?1 is the study.
func (r *reader) eachRow(ctx context.Context, query string, columns []any, use func() error) error {
	rows, err := r.tx.QueryContext(ctx, query, r.studyID)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if err := use(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// eachOfTrials is eachRow for a table whose rows belong to trials. rest follows the condition on the study.
func (r *reader) eachOfTrials(
	ctx context.Context, table, selected, rest string, columns []any, use func(*trial) error,
) error {
	const query = `SELECT trial_id, %s FROM %s JOIN trials USING (trial_id) WHERE study_id = ?1 %s`
	var id int64
	return r.eachRow(ctx, fmt.Sprintf(query, selected, table, rest), append([]any{&id}, columns...), func() error {
		t, known := r.byID[id]
		if !known {
			return fmt.Errorf("the file is damaged: %s has a row of no trial", table)
		}
		return inTrial(t.number, use(t))
	})
}

func inTrial(number int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("Optuna's trial %d: %w", number, err) //nolint:staticcheck // it starts with a name
}

// A ChoiceError reports that a file has studies, and that none of them was chosen.
type ChoiceError struct {
	// Chosen is the name that was asked for, if any.
	Chosen string
	Known  []string
}

func (e *ChoiceError) Error() string {
	known := strings.Join(e.Known, ", ")
	if e.Chosen == "" {
		return fmt.Sprintf("it holds %d studies: %s", len(e.Known), known)
	}
	return fmt.Sprintf("it has no study %q, only %s", e.Chosen, known)
}

func (r *reader) choose(ctx context.Context, chosen, fallback string) error {
	var id int64
	var name string
	var names []string
	ids := map[string]int64{}
	const query = `SELECT study_id, study_name FROM studies WHERE ?1 IS NOT NULL ORDER BY study_id`
	err := r.eachRow(ctx, query, []any{&id, &name}, func() error {
		names = append(names, name)
		ids[name] = id
		return nil
	})
	switch {
	case err != nil:
		return err
	case len(names) == 0:
		return errors.New("it holds no study")
	case chosen != "":
		name = chosen
	case len(names) > 1:
		name = fallback
	}
	if !slices.Contains(names, name) {
		return &ChoiceError{Chosen: chosen, Known: names}
	}
	r.studyID = ids[name]
	r.study.Name = name
	return nil
}

func (r *reader) readDirections(ctx context.Context) error {
	const query = `SELECT direction FROM study_directions WHERE study_id = ?1 ORDER BY objective`
	var direction string
	err := r.eachRow(ctx, query, []any{&direction}, func() error {
		o, err := parseDirection(direction)
		r.study.objectives = append(r.study.objectives, o)
		return err
	})
	if err == nil && len(r.study.objectives) == 0 {
		return errNoDirection
	}
	return err
}

func (r *reader) readMetricNames(ctx context.Context) error {
	const query = `SELECT value_json FROM study_system_attributes WHERE study_id = ?1 AND key = 'study:metric_names'`
	var body string
	return r.eachRow(ctx, query, []any{&body}, func() error {
		var names []string
		if json.Unmarshal([]byte(body), &names) != nil || len(names) != len(r.study.objectives) {
			return errors.New("the study's metric names are not one for each direction")
		}
		for i, name := range names {
			r.study.objectives[i].name = name
		}
		return nil
	})
}

func (r *reader) readTrials(ctx context.Context) error {
	// Read as they are declared, the times would be taken for UTC.
	const query = `SELECT trial_id, number, state, ifnull(datetime_start, ''), ifnull(datetime_complete, '')
		FROM trials WHERE study_id = ?1 ORDER BY number, trial_id`
	var id int64
	var number int
	var stateName, started, finished string
	return r.eachRow(ctx, query, []any{&id, &number, &stateName, &started, &finished}, func() error {
		state, err := parseState(stateName)
		if err != nil {
			return inTrial(number, err)
		}
		t := new(newTrial(number, state))
		t.started = localTime(started)
		t.finished = localTime(finished)
		r.byID[id] = t
		r.study.trials = append(r.study.trials, t)
		return nil
	})
}

// localTime reads a time, which Optuna writes without its zone. It is zero if there is none.
func localTime(written string) time.Time {
	parsed, _ := time.ParseInLocation(time.DateTime, written, time.Local)
	return parsed
}

func (r *reader) readParams(ctx context.Context) error {
	var name, described string
	var internal float64
	params := newParamSet()
	const selected = "param_name, param_value, distribution_json"
	columns := []any{&name, &internal, &described}
	err := r.eachOfTrials(ctx, "trial_params", selected, "ORDER BY param_id", columns, func(t *trial) error {
		if isReserved(name) {
			name = paramPrefix + name
		}
		value, err := params.draw(name, described, internal)
		if err != nil {
			return fmt.Errorf("parameter %s: %w", name, err)
		}
		t.point[name] = value
		return nil
	})
	r.study.params = params.specs
	return err
}

func (r *reader) readValues(ctx context.Context) error {
	var index int
	var stored storedNumber
	selected := "objective, value, " + r.revision.typeColumn("value_type", typedValues)
	columns := []any{&index, &stored.value, &stored.kind}
	return r.eachOfTrials(ctx, "trial_values", selected, "", columns, func(t *trial) (err error) {
		t.values[index], err = stored.float()
		return err
	})
}

func (r *reader) readCurves(ctx context.Context) error {
	var step int64
	var stored storedNumber
	selected := "step, intermediate_value, " + r.revision.typeColumn("intermediate_value_type", typedSteps)
	const order = "ORDER BY trial_id, step"
	columns := []any{&step, &stored.value, &stored.kind}
	return r.eachOfTrials(ctx, "trial_intermediate_values", selected, order, columns, func(t *trial) error {
		value, err := stored.float()
		t.curve = t.curve.ExtendAt(float64(step), value)
		return err
	})
}

// readConstraints reads the lists of a constraints_func, and the single values of Optuna 5's Trial.set_constraint.
func (r *reader) readConstraints(ctx context.Context) error {
	// The second and the third of the lists are Optuna 2's.
	const keys = `AND (key IN ('constraints', 'nsga2:constraints', 'botorch:constraints') OR key GLOB 'constraints:*')
		ORDER BY trial_id, key`
	var key, body string
	columns := []any{&key, &body}
	return r.eachOfTrials(ctx, "trial_system_attributes", "key, value_json", keys, columns, func(t *trial) error {
		if name, isSingle := strings.CutPrefix(key, "constraints:"); isSingle {
			return r.setConstraint(t, name, pythonValue(body))
		}
		var values []pythonValue
		if err := unmarshalPython(body, &values); err != nil {
			return fmt.Errorf("its constraints: %w", err)
		}
		for i, written := range values {
			if err := r.setConstraint(t, strconv.Itoa(i), written); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *reader) setConstraint(t *trial, key string, written pythonValue) error {
	value, isNumber := written.number()
	if !isNumber {
		return fmt.Errorf("its constraint %s is not a number", written)
	}
	t.constraints[indexIn(r.study.constraints, key)] = value
	return nil
}

// readAttributes keeps the user attributes that could be metrics.
func (r *reader) readAttributes(ctx context.Context) error {
	var key, body string
	columns := []any{&key, &body}
	return r.eachOfTrials(ctx, "trial_user_attributes", "key, value_json", "", columns, func(t *trial) error {
		value, isNumber := pythonValue(body).number()
		if isNumber && space.CheckName(key) == nil {
			t.attributes[key] = value
		}
		return nil
	})
}
