package simplify

import "slices"

// shortGuess is the first prefix that is tried: few changes matter as a rule, and the likeliest come first.
const shortGuess = 4

// needed returns some items that are enough, given that all are. It finds the shortest prefix that is enough,
// whose last item must then be needed, and goes on with the items before that one. As each test has all the items
// that may still be needed, it finds those that help only together. k of n items take at most k (2 + log₂ n) tests,
// and about 2k if they come first.
func needed(items []string, areEnough func([]string) bool) []string {
	var kept []string
	guesses := []int{shortGuess}
	for {
		isEnough := func(length int) bool { return areEnough(slices.Concat(items[:length], kept)) }
		length := shortestPrefix(len(items), guesses, isEnough)
		if length == 0 {
			return kept
		}
		kept = slices.Insert(kept, 0, items[length-1])
		items = items[:length-1]
		guesses = []int{0, len(items) - 1} // that was the last, or its neighbour is needed too
	}
}

// shortestPrefix tries some guesses, and then bisects. The whole length is enough.
func shortestPrefix(whole int, guesses []int, isEnough func(length int) bool) int {
	tooShort, enough := -1, whole
	try := func(length int) {
		switch {
		case length <= tooShort || length >= enough:
		case isEnough(length):
			enough = length
		default:
			tooShort = length
		}
	}
	for _, guess := range guesses {
		try(guess)
	}
	for enough-tooShort > 1 {
		try((tooShort + enough) / 2)
	}
	return enough
}

func without(items, dropped []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(dropped, item) })
}
