//go:build !linux

package filewatch

// A witness needs Linux.
type witness struct{}

func callWitness(string) *witness { return nil }
func (*witness) dismiss() bool    { return false }
