package storage

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/goccy/go-json" // it reads three times as fast as the standard library

	"github.com/tune/tune/bayesopt"
)

// rowsPerBatch take about half a millisecond to decode, which repays waking another core.
const rowsPerBatch = 256

// A decoder turns rows into trials on other cores, while further rows are being read.
// That is most of the time that a large study takes to open.
type decoder struct {
	waiting  []row // too few for a batch
	batches  []*batch
	decoding sync.WaitGroup
}

// A batch is what has become of some rows.
type batch struct {
	trials []bayesopt.Trial
	err    error
}

func (d *decoder) add(r row) {
	d.waiting = append(d.waiting, r)
	if len(d.waiting) < rowsPerBatch {
		return
	}
	rows, b := d.waiting, &batch{}
	d.waiting = make([]row, 0, rowsPerBatch)
	d.batches = append(d.batches, b)
	d.decoding.Go(func() { b.trials, b.err = decode(rows) })
}

// finish returns the trials of all the rows in order of number, or the first error.
func (d *decoder) finish() ([]bayesopt.Trial, error) {
	last, err := decode(d.waiting)
	d.decoding.Wait()

	var parts [][]bayesopt.Trial
	for _, b := range append(d.batches, &batch{trials: last, err: err}) {
		if b.err != nil {
			return nil, b.err
		}
		parts = append(parts, b.trials)
	}
	trials := slices.Concat(parts...)
	slices.SortFunc(trials, func(a, b bayesopt.Trial) int { return a.Number - b.Number })
	return trials, nil
}

func decode(rows []row) ([]bayesopt.Trial, error) {
	var buffer []byte
	asBytes := func(text string) []byte {
		buffer = append(buffer[:0], text...)
		return buffer
	}
	trials := make([]bayesopt.Trial, len(rows))
	for i, r := range rows {
		t := &trials[i]
		err := errors.Join(
			json.Unmarshal(asBytes(r.detail), t),
			json.Unmarshal(asBytes(r.params), &t.Point),
			json.Unmarshal(asBytes(r.metrics), &t.Metrics),
		)
		if err != nil {
			return nil, fmt.Errorf("trial %d is damaged: %w", r.number, err)
		}
		t.Number = r.number
		t.State = bayesopt.State(r.state)
	}
	return trials, nil
}
