"""Makes a release's wheel around a binary that goreleaser has built."""

import argparse
from pathlib import Path

import backend

# A static binary needs no C library, so it keeps the promise of any manylinux or musllinux. These are the oldest
# whose systems have a kernel that Go supports.
PLATFORMS = {
    "linux/amd64": ["manylinux2014_x86_64", "manylinux_2_17_x86_64", "musllinux_1_1_x86_64"],
    "linux/arm64": ["manylinux2014_aarch64", "manylinux_2_17_aarch64", "musllinux_1_1_aarch64"],
    "windows/amd64": ["win_amd64"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=PLATFORMS)
    parser.add_argument("binary", type=Path, help="for Linux, it must be linked statically")
    parser.add_argument("notices", type=Path, help="the licences of the libraries in the binary")
    parser.add_argument("folder", type=Path, help="where the wheel goes")
    given = parser.parse_args()
    binary = backend.Binary(
        name=given.binary.name,
        content=given.binary.read_bytes(),
        platforms=PLATFORMS[given.target],
        notices=given.notices.read_bytes(),
    )
    print(backend.assemble(given.folder, backend.package_files(), binary))


if __name__ == "__main__":
    main()
