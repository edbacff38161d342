package surrogate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/tune/tune/kernels"
)

// A saved model holds its data and what was fitted, and loading conditions it again. The factor is left out:
// it would take O(n²) of room, and longer to read than to compute.

// formVersion rises with any change that an older reader would misread.
const formVersion = 1

// ErrDamaged reports a saved model that is not as it was written.
var ErrDamaged = errors.New("the saved model is damaged")

// A modelKind names the type that was saved.
type modelKind string

const (
	gpKind         modelKind = "GP"
	outputsKind    modelKind = "Outputs"
	classifierKind modelKind = "Classifier"
)

var modelKinds = []modelKind{gpKind, outputsKind, classifierKind}

// A header begins every saved form.
type header struct {
	Version int       `json:"version"`
	Kind    modelKind `json:"kind"`
	// Checksum is the CRC-32 of the model as this package writes it. It is taken of the values and not of the text
	// that was read, so a form may be indented, or have its keys sorted by a database.
	Checksum uint32 `json:"checksum"`
}

// A form is a saved model of type M.
type form[M any] struct {
	header
	Model M `json:"model"`
}

func marshalForm[M any](kind modelKind, model M) ([]byte, error) {
	text, err := json.Marshal(model)
	if err != nil {
		return nil, packageError(err)
	}
	return json.Marshal(form[json.RawMessage]{
		header: header{Version: formVersion, Kind: kind, Checksum: checksum(text)},
		Model:  text,
	})
}

func unmarshalForm[M any](kind modelKind, data []byte) (model M, err error) {
	var saved form[M]
	err = json.Unmarshal(data, &saved) // which reads the header even if the model is of another shape
	switch {
	case saved.Version > formVersion:
		return model, fmt.Errorf("the saved model has version %d, and this library reads up to %d: upgrade it",
			saved.Version, formVersion)
	case saved.Kind != kind && slices.Contains(modelKinds, saved.Kind):
		return model, fmt.Errorf("the saved model is of the kind %q, and cannot be read into a %s", saved.Kind, kind)
	case err != nil:
		return model, damaged("%w", err)
	case saved.Version != formVersion || saved.Kind != kind:
		return model, damaged("it has no version, or no known kind")
	}
	text, err := json.Marshal(saved.Model)
	if err != nil || checksum(text) != saved.Checksum {
		return model, damaged("its checksum does not match")
	}
	return saved.Model, nil
}

// checksum takes -0 for 0, as many readers of JSON do.
func checksum(text []byte) uint32 {
	for _, end := range []string{",", "]", "}"} {
		text = bytes.ReplaceAll(text, []byte("-0"+end), []byte("0"+end))
	}
	return crc32.ChecksumIEEE(text)
}

func damaged(format string, arguments ...any) error {
	return fmt.Errorf("%w: %w", ErrDamaged, fmt.Errorf(format, arguments...))
}

var errEmptyModel = errors.New("surrogate: an empty model cannot be saved")

// A savedKernel is a kernel's JSON as plain values. Those are written with their keys in order, so the checksum
// does not depend on how the kernels package lays them out.
type savedKernel map[string]any

func saveKernel(k kernels.Kernel) (savedKernel, error) {
	text, err := json.Marshal(k)
	if err != nil {
		return nil, packageError(err)
	}
	var saved savedKernel
	return saved, json.Unmarshal(text, &saved)
}

// load returns the gram of the saved kernel on points that have been checked.
func (saved savedKernel) load(x [][]float64) (gram, error) {
	text, err := json.Marshal(saved)
	if err != nil {
		return gram{}, err
	}
	k, err := kernels.Parse(text)
	if err != nil {
		return gram{}, err
	}
	g, err := newGram(context.Background(), k, x, 1)
	if err != nil {
		return gram{}, damaged("%w", err)
	}
	if !slices.Equal(g.values, kernels.Values(k.Hypers())) {
		return gram{}, damaged("its kernel lacks values")
	}
	g.kernel = g.kernel.With(k.Hypers()) // with the typical sizes of the data that it was fitted to
	return g, nil
}
