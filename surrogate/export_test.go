package surrogate

import (
	"context"
	"encoding/json"
)

// WithInducingPoints returns a sparse model on other inducing points.
func (gp *GP) WithInducingPoints(points [][]float64) (*GP, error) {
	moved := &GP{gp.regression}
	moved.inducing = len(points)
	moved.outputs = []output{*gp.output()}
	moved.setBasis(gp.on(points))
	return moved, moved.condition(context.Background())
}

// InducingGradient differentiates the bound by coordinate k of inducing point i.
func (gp *GP) InducingGradient() func(i, k int) float64 {
	byPoints := gp.boundGradient(context.Background(), true).byPoints
	return func(i, k int) float64 { return byPoints[i/lanes][k][i%lanes] }
}

// Resealed gives a saved model the checksum that suits it, so that its damage reaches the checks behind that.
func Resealed(data []byte) []byte {
	var h header
	if json.Unmarshal(data, &h) != nil {
		return data
	}
	if h.Kind == classifierKind {
		return resealed[savedClassifier](data)
	}
	return resealed[savedRegression](data)
}

func resealed[M any](data []byte) []byte {
	var saved form[M]
	if json.Unmarshal(data, &saved) != nil {
		return data
	}
	text, _ := marshalForm(saved.Kind, saved.Model) // what was read can be written
	return text
}
