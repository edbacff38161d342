# shellcheck shell=bash
# What an installed tune must do. The install scripts source this in the checkout, and call it in their scratch folder.
checkout=$(git rev-parse --show-toplevel)
version=$(cat "$checkout/cmd/tune/version.txt")
unset TUNE_BINARY TUNE_STORAGE PYTHONPATH
export PIP_NO_INDEX=1 PIP_QUIET=1 PIP_ROOT_USER_ACTION=ignore PIP_NO_CACHE_DIR=1

enter_new_folder() { cd "$(mktemp -d -p "$PWD")" || exit; }

# Prints the README's code in a language, and fails if there is none. usage: readme LANGUAGE
readme() {
  awk -v fence='```'"$1" '/^```/ { inside = $0 == fence; next } inside' "$checkout/README.md" | grep ''
}

# usage: campaign COMMAND
campaign() (
  enter_new_folder
  "$1" run -p x=1..9 --minimize value --trials 9 -- echo '{x}' 2>&1
)

# usage: check_command COMMAND
check_command() { campaign "$1" | grep -x 'echo 1'; }

# usage: python_example PYTHON...
python_example() (
  enter_new_folder
  readme python >example.py
  "$@" example.py
)

# usage: check_package PYTHON...
check_package() {
  python_example "$@"
  "$@" -m tune --version | grep -Fx "tune version $version"
  "$@" -c "from importlib.metadata import version; assert version('tune-bayesopt') == '$version'"
}

# The environment has no pip, setuptools or hatchling, and is never activated.
# usage: check_fresh PYTHON NAME PIP_ARGUMENT...
check_fresh() {
  "$1" -m venv --without-pip "$2"
  "$1" -m pip --python "$2" install "${@:3}"
  check_package "$PWD/$2/bin/python"
  check_command "$PWD/$2/bin/tune"
}
