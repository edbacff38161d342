package xslices

import "slices"

// Map applies a function to each item. It never returns nil, which would be null in JSON.
func Map[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// Union lists the texts of some lists in sorted order, and each once.
func Union(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// AppendNew adds to a list, in order, the items that it lacks.
func AppendNew[T comparable](list []T, items ...T) []T {
	list = slices.Clone(list)
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
