#!/bin/sh
# Times tune beside its peers, with AVX-512 if the processor has it, and with AVX2.
# usage: bench/speed.sh [goals] [sparse] [cholesky] [gp] [kernels] [suggest]
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- goals sparse cholesky gp kernels suggest
. bench/peers.sh
# The peers keep the memory that they free, as Go does. Otherwise page faults can take most of their time.
export MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=17000000000
go run ./bench/speed "$PYTHON" "$@"
if grep -qsw avx512f /proc/cpuinfo; then
  echo
  # The size of the L2 cache is Zen 3's. With 1,024 KB, the Haswell kernels of OpenBLAS 0.3.34 crash.
  GODEBUG=cpu.avx512f=off OPENBLAS_CORETYPE=Haswell OPENBLAS_L2_SIZE=512 go run ./bench/speed "$PYTHON" "$@"
fi
