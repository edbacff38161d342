package storage

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/parallel"
)

// A row is a stored trial. What people query has columns of its own, and the rest is the detail.
type row struct {
	number                  int
	state                   string
	params, metrics, detail []byte // JSON objects
}

func encode(t bayesopt.Trial) (r row, err error) {
	r = row{number: t.Number, state: string(t.State), params: []byte("{}"), metrics: []byte("{}")}
	var errs [3]error
	if len(t.Point) > 0 {
		r.params, errs[0] = json.Marshal(t.Point)
	}
	if len(t.Metrics) > 0 {
		r.metrics, errs[1] = json.Marshal(t.Metrics)
	}
	t.Number, t.State, t.Point, t.Metrics = 0, "", nil, nil
	r.detail, errs[2] = json.Marshal(t)
	return r, errors.Join(errs[:]...)
}

// decode returns the trials in order of number.
func decode(rows []row) ([]bayesopt.Trial, error) {
	slices.SortFunc(rows, func(a, b row) int { return a.number - b.number })
	trials, errs := make([]bayesopt.Trial, len(rows)), make([]error, len(rows))
	parallel.For(len(rows), time.Duration(len(rows))*5*time.Microsecond, func(i int) {
		r, t := rows[i], &trials[i]
		err := errors.Join(json.Unmarshal(r.detail, t), json.Unmarshal(r.params, &t.Point), json.Unmarshal(r.metrics, &t.Metrics))
		if t.Number, t.State = r.number, bayesopt.State(r.state); err != nil {
			errs[i] = fmt.Errorf("trial %d is damaged: %w", r.number, err)
		}
	})
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return trials, nil
}
