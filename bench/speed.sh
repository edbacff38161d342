#!/bin/sh
# Times tune beside its peers. usage: bench/speed.sh [cholesky] [gp] [kernels] [suggest]
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- cholesky gp kernels suggest
. bench/peers.sh
go run ./bench/speed "$PYTHON" "$@"
