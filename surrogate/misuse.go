package surrogate

import "fmt"

// A caller's mistake panics. These checks name it, where an index out of range would not.

// emptyModel is the panic of a model's zero value, which is only there to be loaded into.
const emptyModel = "surrogate: the model is empty: make it with one of the New or Fit functions, or load a saved one"

func (r *regression) mustHaveData() {
	if len(r.outputs) == 0 {
		panic(emptyModel)
	}
}

func (c *Classifier) mustHaveData() {
	if len(c.models) == 0 {
		panic(emptyModel)
	}
}

// mustMatch panics unless there is room for as many results as there are points.
func mustMatch(what string, have, points int) {
	if have != points {
		panic(fmt.Sprintf("surrogate: there is room for %d %s, and there are %d points", have, what, points))
	}
}

// mustHaveRows is mustMatch for results that each need a row of some width.
func mustHaveRows(what string, rows [][]float64, points, width int) {
	mustMatch(what, len(rows), points)
	for i, row := range rows {
		if len(row) < width {
			const tooShort = "surrogate: row %d of the %s has room for %d values, and needs %d"
			panic(fmt.Sprintf(tooShort, i, what, len(row), width))
		}
	}
}
