package main

import (
	_ "embed"
	"runtime/debug"
	"strings"
)

// The Python package reads its version from the same file.
//
//go:embed version.txt
var release string

// version returns the number of the release and, where Go recorded it, the build.
func version() string {
	number := strings.TrimSpace(release)
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "(devel)" {
		return number
	}
	return number + " (" + info.Main.Version + ")"
}
