package program

import "github.com/tune/tune/bayesopt"

// A History gives a study's trials one at a time, as Study.Trial does. A copy of them all would double the memory.
type History func(number int) (bayesopt.Trial, error)

// All yields the trials in order.
func (h History) All(yield func(bayesopt.Trial) bool) {
	for number := 1; ; number++ {
		t, err := h(number)
		if err != nil || !yield(t) {
			return
		}
	}
}
