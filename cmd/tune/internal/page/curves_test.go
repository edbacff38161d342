package page

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tune/tune/internal/xslices"
)

func TestCurvesAreThinnedOnlyPastTheBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []struct{ curves, points int }{{1, 500}, {500, 200}, {501, 200}, {3000, 77}, {30_000, 9}} {
		whole := make([]RowCurve, size.curves)
		for i := range whole {
			for step := range size.points {
				whole[i].Steps = append(whole[i].Steps, float64(step))
				whole[i].Values = append(whole[i].Values, random.NormFloat64())
			}
		}
		o := overview("loss", "step", slices.Clone(whole))

		kept := 0
		for i, c := range o.Curves {
			kept += len(c.Values)
			values := whole[i].Values
			hasEnds := c.Steps[0] == 0 && c.Steps[len(c.Steps)-1] == float64(size.points-1)
			hasExtremes := slices.Min(c.Values) == slices.Min(values) && slices.Max(c.Values) == slices.Max(values)
			atSteps := xslices.Map(c.Steps, func(step float64) float64 { return values[int(step)] })
			if !hasEnds || !hasExtremes || !slices.IsSorted(c.Steps) || !slices.Equal(c.Values, atSteps) {
				t.Fatalf("%v became %v", whole[i], c)
			}
		}
		total := size.curves * size.points
		isThinned := kept < total
		if isThinned != (total > curveBudget) || isThinned != (o.Note != "") {
			t.Errorf("%d of %d points are kept, with the note %q", kept, total, o.Note)
		}
		if kept > max(curveBudget, fewestPoints*size.curves) {
			t.Errorf("%d curves keep %d points", size.curves, kept)
		}
	}
}
