// Package errs gives an error a kind without changing its words.
package errs

// Mark returns an error that reads as err does, and in which errors.Is finds the kind too.
func Mark(err, kind error) error { return marked{error: err, kind: kind} }

type marked struct {
	error
	kind error
}

func (m marked) Unwrap() []error { return []error{m.error, m.kind} }
