// Command calibration measures how often the answer of a campaign is right, on programs whose truth is known.
// It prints a table in Markdown, and exits with status 1 if a row misses its goal.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

// A row counts the seeds for which something happens.
type row struct {
	name  string
	event string
	// The goal is a share of the seeds from least to most.
	least, most float64
	happens     func(ctx context.Context, seed uint64) (bool, error)
}

func rows() []row {
	return slices.Concat(idleRows(), gainRows(), exactRows(), intervalRows(), simplifyRows())
}

func main() {
	seeds := flag.Uint64("seeds", 200, "campaigns for each row")
	first := flag.Uint64("first", 1, "the first seed, from 1")
	only := flag.String("only", "", "run only the rows whose names hold this text")
	flag.Parse()
	if *seeds == 0 || *first == 0 {
		log.Fatal("-seeds and -first must be at least 1")
	}

	fmt.Println("| Case | What is counted | Goal | Share of seeds |\n|---|---|---|---|")
	missed := false
	for _, r := range rows() {
		if !strings.Contains(r.name, *only) {
			continue
		}
		count, err := r.count(context.Background(), *first, *seeds)
		if err != nil {
			log.Fatal(err)
		}
		share := float64(count) / float64(*seeds)
		missed = missed || share < r.least || share > r.most
		fmt.Printf("| %s | %s | %s | %.1f%% (%d of %d) |\n", r.name, r.event, r.goal(), 100*share, count, *seeds)
	}
	if missed {
		os.Exit(1)
	}
}

func (r row) count(ctx context.Context, first, seeds uint64) (int, error) {
	count := 0
	for seed := first; seed < first+seeds; seed++ {
		happened, err := r.happens(ctx, seed)
		if err != nil {
			return 0, fmt.Errorf("%s, seed %d: %w", r.name, seed, err)
		}
		if happened {
			count++
		}
	}
	return count, nil
}

func (r row) goal() string {
	switch {
	case r.least == 1:
		return "always"
	case r.least == 0:
		return fmt.Sprintf("at most %.0f%%", 100*r.most)
	case r.most == 1:
		return fmt.Sprintf("at least %.0f%%", 100*r.least)
	default:
		return fmt.Sprintf("%.0f to %.0f%%", 100*r.least, 100*r.most)
	}
}
