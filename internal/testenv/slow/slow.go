// Package slow marks the tests that run many fits or campaigns.
package slow

import "testing"

// SkipIfShort leaves a test out under -short. That is for the race detector, plain Go and emulators, where a
// second of arithmetic becomes up to a minute. The ordinary run has every test.
func SkipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}
