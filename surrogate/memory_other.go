//go:build !linux && !darwin

package surrogate

// systemMemory assumes a large machine. GOMEMLIMIT tells of a smaller one.
func systemMemory() uint64 { return 256 << 30 }
