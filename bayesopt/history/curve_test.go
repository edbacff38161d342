package history

import (
	"reflect"
	"testing"
)

func TestCurvesStaySmall(t *testing.T) {
	var c Curve
	for step := 1; step <= 1_000_003; step++ {
		c = c.Extend(-float64(step))
	}
	lowest, _ := c.Lowest(1<<15, 1)
	if len(c.Steps) > 1000 || c.Length() != 1_000_003 || c.Steps[99] != 100 || lowest != -1<<15 {
		t.Errorf("%d steps are kept, up to %d; the lowest at 2^15 is %v", len(c.Steps), c.Length(), lowest)
	}
}

func TestAStepThatGoesBackReplacesTheLaterOnes(t *testing.T) {
	var curve Curve
	for i, epoch := range []float64{0, 1, 2, 3, 2, 2, 3} {
		curve = curve.ExtendAt(epoch, float64(i))
	}
	want := Curve{
		Steps:     []int{1, 2, 3, 4, 5},
		Values:    []float64{0, 1, 4, 5, 6},
		Positions: []float64{0, 1, 2, 2, 3},
	}
	if !reflect.DeepEqual(curve, want) {
		t.Errorf("got %v, want %v", curve, want)
	}
}
