//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func vectorPaths() (paths []Path) {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		paths = append(paths, Path{"avx2", useAVX2})
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL {
		paths = append(paths, Path{"avx512", useAVX512})
	}
	return paths
}
