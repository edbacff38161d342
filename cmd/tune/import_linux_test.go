package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tune/tune/internal/testenv/slow"
)

// sheetProject has a sheet.csv whose rows all have the same setting, and each another result.
func sheetProject(t *testing.T, rows, params int) project {
	t.Helper()
	config, header := "minimize: y\nparameters:\n", ""
	for i := range params {
		config += fmt.Sprintf("  p%d: {type: float, min: 0, max: 9}\n", i)
		header += fmt.Sprintf("p%d,", i)
	}
	p := newProject(t, config)
	file, err := os.Create(filepath.Join(p.dir, "sheet.csv"))
	p.check(err)
	defer file.Close()
	w, setting := bufio.NewWriter(file), strings.Repeat("1,", params)
	fmt.Fprintln(w, header+"y")
	for i := range rows {
		fmt.Fprint(w, setting, rows-i, "\n")
	}
	p.check(w.Flush())
	return p
}

// wantLeanImport checks how an import ends, and the peak of its resident memory.
func (p project) wantLeanImport(status int, message string) {
	p.Helper()
	const promised = 600e6
	c := p.start("import", "sheet.csv")
	p.wait(c, status)
	peak := c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
	if peak > promised || !strings.Contains(c.stderr.String(), message) {
		p.Errorf("it took %d MB, and said %s\nwant %s", peak>>20, &c.stderr, message)
	}
}

func TestImportsStayUnder600MB(t *testing.T) {
	slow.SkipIfShort(t)
	info, _ := debug.ReadBuildInfo()
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector multiplies memory")
	}
	sheetProject(t, 500_000, 1).wantLeanImport(2, "over the limit of 200000 rows")
	sheetProject(t, 500_000, 40).wantLeanImport(2, "over the limit of 1800000 values")

	huge := sheetProject(t, 1, 1)
	huge.check(os.Truncate(filepath.Join(huge.dir, "sheet.csv"), 1<<40))
	huge.wantLeanImport(2, "over the limit of 256 MB")

	largest := sheetProject(t, 200_000, 8)
	largest.wantLeanImport(0, "Imported 200000 results")
	largest.wantLeanImport(0, "200000 known already")
}
