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
from pathlib import Path
from typing import NoReturn

PYTHON = Path(__file__).resolve().parents[1]
CHECKOUT = PYTHON.parent
SOURCE = PYTHON / "src"
COMMAND = CHECKOUT / "cmd" / "tune"

Files = dict[str, bytes]  # by path in the wheel


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    paths = [*sorted(SOURCE.rglob("*.py")), SOURCE / "tune" / "py.typed"]
    package = {path.relative_to(SOURCE).as_posix(): path.read_bytes() for path in paths}
    return assemble(Path(wheel_directory), package)


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    """Edits of the Python code take effect at once. The command stays as it was built."""
    return assemble(Path(wheel_directory), {"tune_bayesopt.pth": os.fsencode(SOURCE) + b"\n"})


def build_sdist(sdist_directory: str, config_settings: object = None) -> NoReturn:
    raise SystemExit("tune has no source distribution: build a wheel from a checkout, with `pip wheel ./python`")


def assemble(folder: Path, package: Files) -> str:
    if not COMMAND.is_dir():
        raise SystemExit(f"there is no {COMMAND}: the package builds only inside a whole checkout of tune")
    version = (COMMAND / "version.txt").read_text().strip()
    stem = f"tune_bayesopt-{version}"
    tag = f"py3-none-{platform_tag()}"
    command, binary = compile_command()
    script = f"{stem}.data/scripts/{command}"
    wheel = f"Wheel-Version: 1.0\nGenerator: tune\nRoot-Is-Purelib: false\nTag: {tag}\n"
    files = {
        **package,
        script: binary,
        f"{stem}.dist-info/licenses/LICENSE": (CHECKOUT / "LICENSE").read_bytes(),
        f"{stem}.dist-info/METADATA": metadata(version).encode(),
        f"{stem}.dist-info/WHEEL": wheel.encode(),
    }
    record_path = f"{stem}.dist-info/RECORD"
    files[record_path] = record(files, record_path).encode()

    name = f"{stem}-{tag}.whl"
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


def compile_command() -> tuple[str, bytes]:
    """Return the name and the content of the binary."""
    if not shutil.which("go"):
        raise SystemExit("building tune needs Go, and there is no `go` on the PATH: see https://go.dev/doc/install")
    compiler = shlex.split(go("env", "CC"))[0]
    if not shutil.which(compiler):
        raise SystemExit(f"building tune needs a C compiler, for SQLite, and there is no `{compiler}`: set CC to one")
    with tempfile.TemporaryDirectory() as folder:
        # Without -buildvcs=false, Go fails in a checkout that belongs to another user, as in many containers.
        go("build", "-buildvcs=false", "-ldflags=-s", "-o", folder, ".")
        (binary,) = Path(folder).iterdir()
        return binary.name, binary.read_bytes()


def go(*arguments: str) -> str:
    # The tag promises a binary for this machine, whatever the shell is set to compile for.
    environment = {**os.environ, "CGO_ENABLED": "1", "GOOS": "", "GOARCH": ""}
    result = subprocess.run(
        ["go", *arguments], cwd=COMMAND, env=environment, stdout=subprocess.PIPE, text=True, check=False
    )
    if result.returncode != 0:
        raise SystemExit(f"`go {shlex.join(arguments)}` failed: its own message is above")
    return result.stdout


def metadata(version: str) -> str:
    project = tomllib.loads((PYTHON / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = [
        "Metadata-Version: 2.4",
        f"Name: {project['name']}",
        f"Version: {version}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        f"License-Expression: {project['license']}",
        "License-File: LICENSE",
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
