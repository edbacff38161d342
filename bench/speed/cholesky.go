package main

import (
	"context"
	"log"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/simd"
)

func choleskyTasks() []task {
	return []task{{Peer: "openblas", Work: "cholesky", N: 200, Dim: 8}} // goalTasks has a larger one
}

// timeCholesky factors XXᵀ + I into fresh memory, as the peer does.
func timeCholesky(t task, r reply) timing {
	matrix := linalg.NewUpper(t.N)
	for j, point := range r.X {
		panel := matrix.Panel(j / simd.Lanes)
		lane := j % simd.Lanes
		for i := range min(t.N, len(panel)) {
			panel[i][lane] = floats.Dot(r.X[i], point)
		}
		panel[j][lane]++
	}
	fill := func(j int, panel []simd.Row) { copy(panel, matrix.Panel(j)) }
	seconds := medianSeconds(func() {
		if !linalg.NewCholesky(t.N).Factor(context.Background(), 0, fill) {
			log.Fatal("the matrix is not positive definite")
		}
	})
	return timing{seconds: seconds}
}
