package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestUnitsFactorsAndListsInFilesAndFlags(t *testing.T) {
	validate := validator(t)
	for _, c := range []struct{ file, flag, want string }{
		{
			"type: int, min: 64MB, max: 4GB, log: true, default: 1GB", "64MB..4GB:log:default=1GB",
			"int from 64MB to 4096MB, on a log scale; default 1024MB",
		},
		{
			"type: int, min: 1GB, max: 4GB, step: 512MB", "1GB..4GB:step=512MB",
			"int from 1024MB to 4096MB in steps of 512MB",
		},
		{"type: int, min: 10 ms, max: 1m30s", "10ms..1m30s", "int from 10ms to 90000ms"},
		{
			"type: float, min: 0.5s, max: 1min, step: 250ms", "0.5s..1min:step=250ms",
			"float from 0.5s to 60s in steps of 0.25s",
		},
		{"type: int, min: 5msec, max: 1sec", "5msec..1sec", "int from 5msec to 1000msec"},
		{"type: float, min: 1, max: 1_000", "1..1_000", "float from 1 to 1000"},
		{"type: int, min: 0, max: 512m", "0..512m", "int from 0m to 512m"},
		{"type: int, min: 16, max: 1024, factor: 2", "16..1024:factor=2", "int from 16 to 1024 by factors of 2"},
		{"type: float, min: 1e0, max: 1e3, factor: 10", "1e0..1e3:factor=10", "float from 1 to 1000 by factors of 10"},
		{
			"type: choice, values: [[64], [64, 64]], default: [64, 64]", "[64],[64, 64]:default=[64,64]",
			"one of [64], [64,64]; default [64,64]",
		},
		{
			`type: choice, values: [[], none, [[1e-3, .5], a, "1", null]]`, `[],none,[[1e-3,.5],a,"1",null]`,
			`one of [], none, [[1e-3,0.5],"a","1",null]`,
		},
	} {
		file := "minimize: loss\nparameters: {x: {" + c.file + "}}"
		fromFile, err := loaded(t, file)
		check(t, err)
		check(t, validate(file))
		fromFlag, err := loaded(t, "minimize: loss", "-p", "x="+c.flag)
		check(t, err)
		if fromFile.Params[0].String() != c.want || fromFlag.Params[0].String() != c.want {
			t.Errorf("got %v and %v, want %s", fromFile.Params[0], fromFlag.Params[0], c.want)
		}
	}
}

func TestBadUnitsFactorsAndListsAreRefused(t *testing.T) {
	for keys, want := range map[string]string{
		"type: int, min: 64MB, max: 2s":                       "must each be a size",
		"type: int, min: 64, max: 4GB":                        "must each be a size",
		"type: int, min: 1MB, max: 4GB, step: 2":              "must each be a size",
		"type: int, min: 1XB, max: 4XB":                       `"1XB" is not a finite number, size or duration`,
		"type: int, min: 0.5s, max: 2s":                       "whole numbers of s",
		"type: int, min: 4GB, max: 64MB":                      "min (4096MB) is above max (64MB)",
		"type: int, min: 1MB, max: 4GB, default: 512":         `"512" is not a size with a unit`,
		"type: int, min: 1MB, max: 4GB, step: 0MB":            "above zero",
		"type: int, min: 1, max: 9, factor: 0":                "above 1",
		"type: int, min: 1, max: 9, factor: 1, default: 2":    "above 1",
		"type: int, min: 1, max: 9, factor: -2":               "above 1",
		"type: int, min: 1, max: 9, factor: 1.5":              "must be whole",
		"type: int, min: 1, max: 9, factor: 10":               "wider than the range",
		"type: int, min: 0, max: 9, factor: 2, default: 2":    "above zero",
		"type: int, min: 1, max: 9, factor: 2, step: 2":       "not both",
		"type: int, min: 1, max: 9, factor: 2, log: false":    "leave log out",
		"type: float, min: 1, max: 1e9, factor: 1.0001":       "over 10000 values",
		"type: choice, values: [[1, 2], [1.0, 2]]":            "listed twice",
		`type: choice, values: [[1], "[2]"]`:                  "would be taken for a list",
		"type: choice, values: [[{a: 1}]]":                    "no mapping",
		"type: choice, values: [&self [*self]]":               "at most 10000 bytes",
		"type: choice, values: [[1], [1, 2]], default: [2,1]": "is not one of [1], [1,2]",
	} {
		_, err := loaded(t, "minimize: loss\nparameters: {x: {"+keys+"}}")
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %s", keys, err, want)
		}
	}
}
