package service

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/filewatch"
	"github.com/tune/tune/storage"
)

// A Kind tells whose move it is after an error. The errors give causes, and leave it to each front to name
// the remedy in its own terms.
type Kind int

// The kinds of error.
const (
	Failure  Kind = iota // the work has failed
	Usage                // the request or the configuration is wrong
	Conflict             // the results so far would not compare with further ones
)

// KindOf sorts an error of this package.
func KindOf(err error) Kind {
	switch {
	case isA[*ConflictError](err):
		return Conflict
	case isA[*UsageError](err), isA[*config.Error](err), errors.Is(err, bayesopt.ErrNoSetting):
		return Usage
	case errors.Is(err, bayesopt.ErrBadSetting):
		return Usage
	case errors.Is(err, bayesopt.ErrNoContext), errors.Is(err, bayesopt.ErrHasContext):
		return Usage
	default:
		return Failure
	}
}

func isA[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

var (
	// ErrNoStorage reports that there are no studies where the configuration points.
	ErrNoStorage = storage.ErrNotFound
	// ErrNoParameters reports a campaign to run that has no parameters.
	ErrNoParameters error = &UsageError{Err: errors.New("there are no parameters to tune")}
	// ErrNoCommand reports a campaign to run that has no program.
	ErrNoCommand error = &UsageError{Err: errors.New("there is no command to run")}
)

// A UsageError is the user's slip, and not a failure of the work.
type UsageError struct{ Err error }

func (e *UsageError) Error() string { return e.Err.Error() }
func (e *UsageError) Unwrap() error { return e.Err }

// Usagef makes a UsageError, as fmt.Errorf does.
func Usagef(format string, args ...any) error { return &UsageError{Err: fmt.Errorf(format, args...)} }

// A ConflictError reports that a study's definition or set-up has changed under its results.
// Service.KeepHistory accepts the change, and another name starts afresh.
type ConflictError struct {
	Err error
	// Successor is nil unless a new study could learn from this one.
	Successor *Successor
}

func (e *ConflictError) Error() string { return e.Err.Error() }
func (e *ConflictError) Unwrap() error { return e.Err }

// markConflict makes a ConflictError of each way in which the layers below report one. Other errors stay as they are.
func markConflict(err error) error {
	if isA[*bayesopt.ConflictError](err) || isA[*filewatch.ChangeError](err) || errors.Is(err, bayesopt.ErrRedefined) {
		return &ConflictError{Err: err}
	}
	return err
}

// An UnknownStudyError reports that a storage has studies, but none of the name. It is of the kind Usage.
type UnknownStudyError struct {
	error
	Name  string
	Known []string
}

func (e *UnknownStudyError) Unwrap() error { return e.error }

// A WithheldError reports that a stored program needs a variable whose value was not stored, and that is not set.
// It is of the kind Usage.
type WithheldError struct{ error }

func (e *WithheldError) Unwrap() error { return e.error }

// A FinishedError reports a result for a trial that already has another. It is of the kind Usage.
type FinishedError struct {
	error
	Trial bayesopt.Trial
}

func (e *FinishedError) Unwrap() error { return e.error }

// A ProgramError reports that a campaign has ended because its program does not work.
type ProgramError struct {
	Err error
	// Trial is the last that failed, and Output the end of what it printed.
	Trial  int
	Output Output
}

func (e *ProgramError) Error() string {
	if len(e.Output) == 0 {
		return e.Err.Error()
	}
	return fmt.Sprintf("%v\nThe output of trial %d ended with:%s", e.Err, e.Trial, e.Output.Quoted())
}

func (e *ProgramError) Unwrap() error { return e.Err }

// An Output is some lines that a program has printed.
type Output []string

// Quoted marks each line as the program's, and puts a line break before it.
func (o Output) Quoted() string {
	var quoted strings.Builder
	for _, line := range o {
		quoted.WriteString("\n  | " + line)
	}
	return quoted.String()
}

// A ConfirmError reports that a trial could not be confirmed.
type ConfirmError struct {
	error
	// Folder holds the output of the runs.
	Folder string
}

func (e *ConfirmError) Unwrap() error { return e.error }
