package field

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tune/tune/bench/trials/score"
	"github.com/tune/tune/internal/xslices"
)

// PrintSpeedups prints, for each problem, our final regret in tolerances and our speed-up over each peer.
// Their geometric means follow.
func PrintSpeedups(w io.Writer, problems []Problem, ours Runs, peers Records) error {
	problems = xslices.Filter(problems, ours.cover)
	names := slices.Sorted(maps.Keys(peers))
	out := newColumns(w)
	printRow := func(title, regret string, problems ...Problem) {
		fmt.Fprintf(out, "%s\t%s", title, regret)
		for _, peer := range names {
			fmt.Fprintf(out, "\t%s", figure(meanSpeedup(problems, ours, peers[peer]), 2))
		}
		fmt.Fprintln(out)
	}

	fmt.Fprintf(out, "problem\tregret\t%s\n", strings.Join(names, "\t"))
	for _, p := range problems {
		regret := math.Exp(p.progress(ours.on(p)...).Final())
		printRow(p.Name, figure(regret/p.Tolerance, 1), p)
	}
	for _, g := range byLookup(problems) {
		printRow(g.title, "", g.problems...)
	}
	printRow("geometric mean", "", problems...)
	return out.Flush()
}

// PrintSummary prints the mean log regret, with families weighted alike. Lower is better.
func PrintSummary(w io.Writer, problems []Problem, ours Runs) error {
	problems = xslices.Filter(problems, ours.cover)
	seeds := sharedSeeds(problems, ours)
	out := newColumns(w)
	printRow := func(title string, problems []Problem) {
		late := logRegrets(problems, ours, seeds, score.Curve.SecondHalf)
		whole := logRegrets(problems, ours, seeds, wholeBudget)
		fmt.Fprintf(out, "%s\t%s\t%s\n", title, meanAndError(late), meanAndError(whole))
	}

	fmt.Fprintf(out, "\nmean log regret, %d seeds\tsecond half\twhole budget\n", len(seeds))
	for _, g := range byLookup(problems) {
		printRow(g.title, g.problems)
	}
	printRow("all", problems)
	return out.Flush()
}

// PrintChange prints how our summary differs from theirs, on the problems and seeds that both have: below zero,
// ours is better. Beside it stands our speed-up over them, with problems weighted alike.
func PrintChange(w io.Writer, problems []Problem, ours, theirs Runs) error {
	problems = xslices.Filter(problems, func(p Problem) bool { return ours.cover(p) && theirs.cover(p) })
	if len(problems) == 0 {
		return errors.New("the runs to compare share no problem")
	}
	seeds := sharedSeeds(problems, ours, theirs)
	if len(seeds) == 0 {
		return errors.New("the runs to compare share no seed")
	}
	ours, theirs = ours.with(seeds), theirs.with(seeds)

	out := newColumns(w)
	printRow := func(title string, problems []Problem) {
		late := logRegretChanges(problems, ours, theirs, seeds, score.Curve.SecondHalf)
		whole := logRegretChanges(problems, ours, theirs, seeds, wholeBudget)
		speedup := meanSpeedup(problems, ours, theirs)
		fmt.Fprintf(out, "%s\t%d\t%s\t%s\t%.2f\n",
			title, len(problems), meanAndError(late), meanAndError(whole), speedup)
	}

	fmt.Fprintf(out, "\nchange in log regret, %d seeds\tproblems\tsecond half\twhole budget\tspeed-up\n", len(seeds))
	for _, g := range byLookup(problems) {
		printRow(g.title, g.problems)
		for _, family := range byFamily(g.problems) {
			printRow("  "+family.title, family.problems)
		}
	}
	printRow("all", problems)
	return out.Flush()
}

func newColumns(w io.Writer) *tabwriter.Writer {
	return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
}
