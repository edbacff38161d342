package storage

import (
	"encoding/json"
	"errors"

	"github.com/tune/tune/bayesopt"
)

// A row is a stored trial. What people query has columns of its own, and the rest is the detail.
type row struct {
	number                  int
	state                   string
	params, metrics, detail string // JSON objects
}

func encode(trial bayesopt.Trial) (row, error) {
	params, errParams := marshalObject(trial.Point)
	metrics, errMetrics := marshalObject(trial.Metrics)

	rest := trial
	rest.Number = 0
	rest.State = ""
	rest.Point = nil
	rest.Metrics = nil
	detail, errDetail := json.Marshal(rest)

	r := row{
		number:  trial.Number,
		state:   string(trial.State),
		params:  string(params),
		metrics: string(metrics),
		detail:  string(detail),
	}
	return r, errors.Join(errParams, errMetrics, errDetail)
}

// marshalObject writes a nil map as an object too, and not as null.
func marshalObject[M ~map[string]V, V any](object M) ([]byte, error) {
	if len(object) == 0 {
		return []byte("{}"), nil
	}
	return json.Marshal(object)
}
