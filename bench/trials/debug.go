package main

import (
	"fmt"
	"os"
	"strings"
)

func debug(n int, r float64) {
	if strings.Contains(os.Getenv("K"), "debug") {
		fmt.Fprintf(os.Stderr, "%d: %.4g\n", n, r)
	}
}
