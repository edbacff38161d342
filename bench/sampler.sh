#!/bin/sh
# Times tune's sampler for Optuna beside GPSampler. usage: bench/sampler.sh
set -eu
cd "$(dirname "$0")/.."
. bench/peers.sh
built=$(mktemp -d)
trap 'rm -r "$built"' EXIT
go build -o "$built/tune" ./cmd/tune
TUNE_BINARY=$built/tune PYTHONPATH=python/src "$PYTHON" -B bench/speed/sampler.py
