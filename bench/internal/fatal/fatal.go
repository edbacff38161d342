// Package fatal ends a benchmark at its first error, since it could measure nothing after one.
package fatal

import "log"

// Check ends the program unless err is nil.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Must returns the value, or ends the program.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}
