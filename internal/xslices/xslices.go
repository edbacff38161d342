// Package xslices has what the standard slices package lacks. Each function returns a new slice.
package xslices

import "slices"

// Indexes counts from 0 to below n.
func Indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// Pick returns the items at some indexes.
func Pick[T any](all []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for k, i := range indexes {
		picked[k] = all[i]
	}
	return picked
}

// Filter returns the items that pass a test.
func Filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

// Matrix returns rows of zeros that share one array.
func Matrix(rows, columns int) [][]float64 {
	cells := make([]float64, rows*columns)
	m := make([][]float64, rows)
	for i := range m {
		m[i] = cells[i*columns : (i+1)*columns]
	}
	return m
}
