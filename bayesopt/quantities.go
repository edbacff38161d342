package bayesopt

import (
	"time"

	"github.com/tune/tune/bayesopt/space"
)

// Size is a number of bytes. It is searched in whole numbers of a unit such as "MB", "MiB" or "m", and written
// with it. 1GB is 1024MB.
func Size(name string, low, high int64, unit string) Typed[int64] {
	return space.Size(name, low, high, unit)
}

// LogSize is a [Size] whose ratios matter.
func LogSize(name string, low, high int64, unit string) Typed[int64] {
	return space.LogSize(name, low, high, unit)
}

// Duration is searched in whole numbers of a unit such as "ms" or "min", and written with it.
// Points and rules have it in seconds.
func Duration(name string, low, high time.Duration, unit string) Typed[time.Duration] {
	return space.Duration(name, low, high, unit)
}

// LogDuration is a [Duration] whose ratios matter.
func LogDuration(name string, low, high time.Duration, unit string) Typed[time.Duration] {
	return space.LogDuration(name, low, high, unit)
}
