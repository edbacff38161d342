package main

import (
	"strings"
	"testing"
)

func TestAWrongAssignmentIsToldItsCause(t *testing.T) {
	for cause, args := range map[string][]string{
		"in quotes if it holds a space": {"Mix", "time=40"},
		"time is given twice":           {"time=40", "time=50"},
	} {
		if _, err := parseAssignments(args); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v", args, err)
		}
	}
}
