package search

import (
	"context"
	"errors"
	"iter"
)

var ErrTooFew = errors.New("x")

type Belief struct{}
type Estimate struct{ Value, Low, High float64 }

func (p Problem) Believe(ctx context.Context, outcome int) (*Belief, error) { return nil, ErrTooFew }
func (b *Belief) Estimates(us [][]float64) []Estimate                       { return nil }
func (b *Belief) Noisy(ctx context.Context) bool                            { return false }
func (b *Belief) Noise(u []float64) float64                                 { return 0 }
func (b *Belief) Size() int                                                 { return 0 }
func (b *Belief) Surest(c []int) (int, Estimate)                            { return 0, Estimate{} }
func (b *Belief) Sensitivities() (main, total []float64)                    { return }
func (b *Belief) LeaveOneOut() iter.Seq2[int, Estimate]                     { return nil }
func Undominated(c []int, f func(int) []float64) []int                      { return c }
