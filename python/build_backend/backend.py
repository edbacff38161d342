"""Builds the wheel (PEP 517 and PEP 660) with the standard library alone, so that there is nothing to fetch first.

The command goes into the wheel as a script: pip puts the binary itself on the PATH, and no Python starts before it.
"""

import base64
import csv
import hashlib
import io
import os
import platform
import shlex
import shutil
import stat
import subprocess
import sysconfig
import tempfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

PYTHON = Path(__file__).resolve().parents[1]
CHECKOUT = PYTHON.parent
SOURCE = PYTHON / "src"
COMMAND = CHECKOUT / "cmd" / "tune"

Files = dict[str, bytes]  # by path in the wheel


@dataclass(frozen=True)
class Binary:
    """A build of the command."""

    name: str
    content: bytes
    platforms: list[str]  # the platform tags of the systems that run it
    notices: bytes | None = None  # the licences of the libraries in it


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    return assemble(Path(wheel_directory), package_files(), compile_command())


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    """Edits of the Python code take effect at once. The command stays as it was built."""
    link = {"tune_bayesopt.pth": os.fsencode(SOURCE) + b"\n"}
    return assemble(Path(wheel_directory), link, compile_command())


def build_sdist(sdist_directory: str, config_settings: object = None) -> NoReturn:
    raise SystemExit("tune has no source distribution: build a wheel from a checkout, with `pip wheel ./python`")


def package_files() -> Files:
    paths = [*sorted(SOURCE.rglob("*.py")), *SOURCE.rglob("py.typed")]
    return {path.relative_to(SOURCE).as_posix(): path.read_bytes() for path in paths}


def assemble(folder: Path, package: Files, binary: Binary) -> str:
    """Write a wheel into the folder, and return its name."""
    version = (COMMAND / "version.txt").read_text().strip()
    stem = f"tune_bayesopt-{version}"
    script = f"{stem}.data/scripts/{binary.name}"
    licenses = {"LICENSE": (CHECKOUT / "LICENSE").read_bytes()}
    if binary.notices:
        licenses["NOTICES.txt"] = binary.notices
    tags = "".join(f"Tag: py3-none-{tag}\n" for tag in binary.platforms)
    files = {
        **package,
        script: binary.content,
        **{f"{stem}.dist-info/licenses/{name}": text for name, text in licenses.items()},
        f"{stem}.dist-info/METADATA": metadata(version, licenses).encode(),
        f"{stem}.dist-info/WHEEL": f"Wheel-Version: 1.0\nGenerator: tune\nRoot-Is-Purelib: false\n{tags}".encode(),
    }
    record_path = f"{stem}.dist-info/RECORD"
    files[record_path] = record(files, record_path).encode()

    name = f"{stem}-py3-none-{'.'.join(binary.platforms)}.whl"
    with zipfile.ZipFile(folder / name, "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            mode = 0o755 if path == script else 0o644
            entry.external_attr = (stat.S_IFREG | mode) << 16  # a zip file keeps the mode in the upper half
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return name


def platform_tag() -> str:
    """This machine's own. The binary links to its C library, so it cannot claim manylinux."""
    macos, _, machine = platform.mac_ver()
    if macos:
        # sysconfig gives what Python was built for, which may be older systems and both architectures.
        return f"macosx_{macos.split('.')[0]}_0_{machine}"
    return sysconfig.get_platform().replace("-", "_").replace(".", "_")


def compile_command() -> Binary:
    if not COMMAND.is_dir():
        raise SystemExit(f"there is no {COMMAND}: the package builds only inside a whole checkout of tune")
    if not shutil.which("go"):
        raise SystemExit("building tune needs Go, and there is no `go` on the PATH: see https://go.dev/doc/install")
    compiler = shlex.split(go("env", "CC"))[0]
    if not shutil.which(compiler):
        raise SystemExit(f"building tune needs a C compiler, for SQLite, and there is no `{compiler}`: set CC to one")
    with tempfile.TemporaryDirectory() as folder:
        # Without -buildvcs=false, Go fails in a checkout that belongs to another user, as in many containers.
        go("build", "-buildvcs=false", "-ldflags=-s", "-o", folder, ".")
        (binary,) = Path(folder).iterdir()
        return Binary(binary.name, binary.read_bytes(), [platform_tag()])


def go(*arguments: str) -> str:
    # The tag promises a binary for this machine, whatever the shell is set to compile for.
    environment = {**os.environ, "CGO_ENABLED": "1", "GOOS": "", "GOARCH": ""}
    result = subprocess.run(
        ["go", *arguments], cwd=COMMAND, env=environment, stdout=subprocess.PIPE, text=True, check=False
    )
    if result.returncode != 0:
        raise SystemExit(f"`go {shlex.join(arguments)}` failed: its own message is above")
    return result.stdout


def metadata(version: str, licenses: Files) -> str:
    project = tomllib.loads((PYTHON / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = [
        "Metadata-Version: 2.4",
        f"Name: {project['name']}",
        f"Version: {version}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        f"License-Expression: {project['license']}",
        *(f"License-File: {name}" for name in licenses),
    ]
    for extra, requirements in project["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines.extend(f'Requires-Dist: {requirement}; extra == "{extra}"' for requirement in requirements)
    return "\n".join(lines) + "\n"


def record(files: Files, own_path: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        writer.writerow([path, f"sha256={digest}", len(content)])
    writer.writerow([own_path, "", ""])
    return text.getvalue()
