package problems

import (
	"bytes"
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Tables reads the yardstick's tables of real measurements from a folder.
func Tables(dir string) (Suite, error) {
	suite := Suite{}
	for name, t := range map[string]struct {
		budget    int
		tolerance float64
		unordered []string
	}{
		"storm-wordcount":    {60, 350, nil},
		"nmt-sw-en":          {50, 0.1, nil},
		"direct-arylation":   {60, 1, nil},
		"gpu-pnpoly-rtx3090": {60, 0.07, []string{"between_method", "use_method"}},
	} {
		text, err := os.ReadFile(filepath.Join(dir, name+".csv"))
		if err != nil {
			return nil, err
		}
		rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
		if err != nil {
			return nil, err
		}
		p := table(rows, t.budget, t.tolerance, t.unordered...)
		suite[name] = func() Problem { return p }
	}
	return suite, nil
}

// table is a problem looked up in measured data; a missing row is a failed trial.
// Columns of numbers are ordered choices, except those named in unordered.
func table(rows [][]string, budget int, tolerance float64, unordered ...string) Problem {
	header, rows := rows[0], rows[1:]
	last := len(header) - 1

	p := Problem{Budget: budget, Tolerance: tolerance}
	for column, title := range header[:last] {
		param := Param{Name: title, Type: "choice", Ordered: !slices.Contains(unordered, title)}
		numbers := map[string]float64{}
		for _, row := range rows {
			if level := row[column]; !slices.Contains(param.Values, level) {
				number, err := strconv.ParseFloat(level, 64)
				numbers[level], param.Ordered = number, param.Ordered && err == nil
				param.Values = append(param.Values, level)
			}
		}
		slices.Sort(param.Values)
		if param.Ordered {
			slices.SortFunc(param.Values, func(a, b string) int { return int(math.Copysign(1, numbers[a]-numbers[b])) })
		}
		p.Params = append(p.Params, param)
	}

	values, best := map[string]float64{}, math.Inf(1)
	for _, row := range rows {
		value := Setting{"value": row[last]}.number("value")
		values[strings.Join(row[:last], ",")], best = value, min(best, value)
	}
	p.regret = func(s Setting, _ *rand.Rand) float64 {
		var key []string
		for _, title := range header[:last] {
			key = append(key, s[title])
		}
		if value, ok := values[strings.Join(key, ",")]; ok {
			return value - best
		}
		return math.NaN()
	}
	p.observe = func(regret float64, _ *rand.Rand) float64 { return regret + best }
	return p
}
