package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/cmd/tune/internal/sheet"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// readDescriptors follows readValues. Without values, the file's labels are those.
func readDescriptors(p *param, f field) error {
	path, err := f.text()
	if err != nil {
		return err
	}
	labels, _, rows, err := sheet.ReadDescriptors(resolvePath(path, p.folder))
	if errors.Is(err, fs.ErrNotExist) {
		const hint = "to go on with a study as it is stored, descriptors included, give -c " + os.DevNull
		return f.errorf("%w\nhint: %s", err, hint)
	}
	if err != nil {
		return f.errorf("%s: %w", path, err)
	}
	if !p.has("values") {
		if err := readValues(p, f.child(sequence(labels), "", f.line)); err != nil {
			return err
		}
	}
	chosen, err := rowsOf(p.Spellings, labels, rows)
	if err != nil {
		return f.errorf("%s %w", path, err)
	}
	p.Descriptors = space.NewDescriptors(chosen)
	p.Ordered = false // numbers only name the rows
	return nil
}

// rowsOf picks the rows of some values, by their labels.
func rowsOf(values, labels []string, rows [][]float64) ([][]float64, error) {
	rowOf := make(map[string][]float64, len(labels))
	for i, label := range labels {
		rowOf[label] = rows[i]
	}
	chosen := make([][]float64, len(values))
	for i, value := range values {
		chosen[i] = rowOf[value]
		if chosen[i] == nil {
			return nil, fmt.Errorf("has no row for the value %q: %s", value, text.Suggest(value, labels))
		}
	}
	return chosen, nil
}
