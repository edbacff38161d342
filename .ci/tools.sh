# shellcheck shell=bash
# Installs programs, and runs those of other platforms. Scripts source this. It needs Debian on amd64, root and micromamba.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/tune-ci

# usage: debian PACKAGE...
debian() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "$@" >/dev/null
}

# Prints the folder that holds the package. usage: conda PLATFORM NAME=VERSION
conda() {
  local folder=$cache/$1-${2/=/-}
  if [ ! -e "$folder/complete" ]; then
    rm -rf "$folder"
    micromamba create -q -y -p "$folder" --platform "$1" --override-channels -c conda-forge --no-pyc "$2" >&2 || return
    touch "$folder/complete"
  fi
  echo "$folder"
}

install_compilers() {
  dpkg --add-architecture arm64 # for musl-dev:arm64
  debian gcc musl-dev:amd64 gcc-aarch64-linux-gnu musl-dev:arm64 gcc-mingw-w64-x86-64-win32
}

# Runs a command in which arm64 programs start like any other, through qemu-user. The kernel's rule for that holds only
# in the command's own user namespace, which takes Linux 6.7. usage: with_arm64 COMMAND...
with_arm64() {
  local qemu
  # Debian 12's qemu 7.2 refuses PR_SET_CHILD_SUBREAPER, on which the supervision of trials rests.
  qemu=$(conda linux-64 qemu-execve-aarch64=10.2.2) || return
  # The start of a 64-bit ELF file for AArch64. The mask lets any ABI pass, and both kinds of executable.
  local magic='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
  local mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
  local rule=":arm64:M::$magic:$mask:$qemu/bin/qemu-execve-aarch64:P" # P keeps argv[0]
  QEMU_LD_PREFIX=$qemu/aarch64-conda-linux-gnu/sysroot unshare --map-root-user --mount bash -ec '
    mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
    echo "$0" >/proc/sys/fs/binfmt_misc/register
    exec "$@"' "$rule" "$@"
}

# Makes a Windows for the wine command, in a new folder. usage: start_wine FOLDER
start_wine() {
  debian wine wine64 gcc-mingw-w64-x86-64-win32
  export WINEPREFIX=$1 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  mkdir "$WINEPREFIX"
  wineserver --persistent
  wine wineboot --init >"$WINEPREFIX/boot.log" 2>&1
  wine winecfg -v win10
  # Go takes its random numbers from ProcessPrng, which Debian 12's Wine 8.0 lacks.
  local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [ -e "$library" ] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, size); }
C
}

# Ends the processes of that Windows, if it was made. usage: stop_wine FOLDER
stop_wine() {
  [ -d "$1" ] || return 0
  WINEPREFIX=$1 wineserver --kill || true
  WINEPREFIX=$1 wineserver --wait
}
