package main

import (
	"log"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/simd"
)

func choleskyTasks() []task {
	return []task{{Peer: "openblas", Work: "cholesky", N: 200, Dim: 8}, {Peer: "openblas", Work: "cholesky", N: 2000, Dim: 8}}
}

// timeCholesky factors XXᵀ + I into fresh memory, as the peer does.
func timeCholesky(t task, r reply) (float64, string) {
	matrix := linalg.NewUpper(t.N)
	for j, column := range r.X {
		panel := matrix.Panel(j / simd.Lanes)
		for i := range min(t.N, len(panel)) {
			panel[i][j%simd.Lanes] = floats.Dot(r.X[i], column)
		}
		panel[j][j%simd.Lanes]++
	}
	return medianSeconds(func() {
		if !linalg.NewCholesky(t.N).Factor(0, func(j int, panel []simd.Row) { copy(panel, matrix.Panel(j)) }) {
			log.Fatal("the matrix is not positive definite")
		}
	}), ""
}
