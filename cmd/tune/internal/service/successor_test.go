package service

import (
	"strings"
	"testing"
)

func TestASuccessorCountsOnOnlyFromAStoredStudy(t *testing.T) {
	for taken, want := range map[string]string{
		"old":       "old-2",
		"old-2 old": "old-3",
		"gpt-2":     "gpt-2-2",
		"run-2026":  "run-2026-2",
	} {
		names := strings.Fields(taken)
		if got := nameAfter(names[0], names); got != want {
			t.Errorf("after %s comes %s, want %s", names[0], got, want)
		}
	}
}
