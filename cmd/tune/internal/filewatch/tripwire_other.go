//go:build !linux

package filewatch

import "os"

// A tripwire needs Linux.
type tripwire struct{}

func setTripwire(*os.File) *tripwire { return nil }
func (*tripwire) isTripped() bool    { return false }
func (*tripwire) remove()            {}
