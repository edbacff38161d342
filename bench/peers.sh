# Sets PYTHON to an interpreter that has the peers, and installs one with micromamba if none is given.
if [ -z "${PYTHON:-}" ]; then
  peers=${XDG_CACHE_HOME:-$HOME/.cache}/tune-peers
  PYTHON=$peers/bin/python
  [ -x "$PYTHON" ] || micromamba create -y -q -p "$peers" -c conda-forge \
    python=3.12 scikit-learn "libblas=*=*openblas" optuna botorch pytorch-cpu greenlet >&2
fi
# Where set, these hold OpenBLAS to slower kernels.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
