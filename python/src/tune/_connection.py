"""A child process that runs `tune rpc`, and the calls to it."""

from __future__ import annotations

import io
import json
import os
import re
import subprocess
import threading
import weakref
from collections.abc import Mapping
from typing import Any, NoReturn, SupportsFloat, cast

from . import _binary
from ._errors import ConflictError, Error, ProcessError, UsageError

_ERROR_OF_CODE: dict[int, type[Error]] = {-32600: UsageError, -32602: UsageError, -32001: ConflictError}

_OTHER_PROCESS = (
    "a study serves only the process that opened it: "
    "open a Study with the same storage in each process, or ask and tell in one and send the trials to the others"
)


def _in_keywords(message: str) -> str:
    """Spell the keys with which a new study learns from an old one as Study takes them."""
    return re.sub(r'give name (".*") and from (\[".*"\])$', r"give name=\1 and from_=\2", message)


def _plain(value: object) -> object:
    """Return what JSON can hold in place of a value that it cannot."""
    if hasattr(value, "tolist"):  # the scalars and arrays of NumPy and PyTorch
        plain = value.tolist()
        if type(plain) is not type(value):  # a long double stays as it is
            return plain
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, SupportsFloat):
        return float(value)
    raise UsageError(f"{value!r} cannot be stored: use numbers, strings, None, and lists and dicts of these")


encode = json.JSONEncoder(default=_plain, separators=(",", ":")).encode
_decode = json.JSONDecoder().decode


class Connection:
    """One `tune rpc` process. It ends at `close`, when the connection is collected, or with this process."""

    def __init__(self) -> None:
        command = [_binary.path(), "rpc", "--exit-with-parent"]
        try:
            # In a session of its own, it does not get the terminal's Ctrl-C.
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, start_new_session=True
            )
        except OSError as error:
            raise ProcessError(f"tune could not start: {error}") from error
        self._requests = cast(io.FileIO, self._process.stdin)
        self._replies = io.BufferedReader(cast(io.FileIO, self._process.stdout))
        self._lock = threading.RLock()
        self._last_id = 0
        self._in_call = False
        self._in_step = True  # every request so far was sent whole, and its reply was read
        self._inherited = False
        self._closed_here = False
        self._stop = weakref.finalize(self, _stop, self._process)
        _connections.add(self)

    @property
    def pid(self) -> int:
        """The id of the server's process."""
        return self._process.pid

    @property
    def closed(self) -> bool:
        """Whether the connection was closed, was found dead, or came through a fork."""
        return not self._stop.alive

    def call(self, method: str, /, **params: object) -> Any:
        """Return a method's result, or raise its error. Threads take turns."""
        self.check_process()
        encoded = encode(params)
        with self._lock:
            if self._in_call:
                raise UsageError("a signal handler or a finalizer cannot use a study in the middle of another call")
            try:
                self._in_call = True
                reply = _decode(self._exchange(method, encoded).decode())
            finally:
                self._in_call = False
        if "error" in reply:
            raise _ERROR_OF_CODE.get(reply["error"]["code"], Error)(_in_keywords(reply["error"]["message"]))
        return reply["result"]

    def check_process(self) -> None:
        """Raise ProcessError in the child of a fork."""
        if self._inherited:
            raise ProcessError(_OTHER_PROCESS)

    def close(self) -> None:
        """End the server, which first hands back the trials that have no result."""
        with self._lock:
            self._closed_here = self._closed_here or self._stop.alive
            self._stop()

    def __reduce__(self) -> NoReturn:
        raise ProcessError(_OTHER_PROCESS)

    def _exchange(self, method: str, params: str) -> bytes:
        if self._requests.closed:
            raise self._ended()
        if not self._in_step:
            self._catch_up()
        self._in_step = False
        self._last_id += 1
        self._send(f'{{"jsonrpc":"2.0","id":{self._last_id},"method":"{method}","params":{params}}}\n')
        line = self._receive()
        self._in_step = True
        return line

    def _catch_up(self) -> None:
        """End what an interrupted call has left of its line, and read past the replies that nobody waits for."""
        self._last_id += 1
        start = f'{{"jsonrpc":"2.0","id":{self._last_id},'
        self._send(f'\n{start}"method":""}}\n')  # its refusal starts as it does
        while not self._receive().startswith(start.encode()):
            pass

    def _send(self, line: str) -> None:
        rest = line.encode()
        try:
            while rest:
                rest = rest[self._requests.write(rest) :]
        except BrokenPipeError:
            raise self._ended() from None

    def _receive(self) -> bytes:
        line = self._replies.readline()
        if not line.endswith(b"\n"):
            raise self._ended()
        return line

    def _ended(self) -> ProcessError:
        if self._closed_here:
            return ProcessError("the study is closed")
        self._stop()
        return ProcessError(
            f"tune's process has ended, with status {self._process.returncode}: "
            "a study that has a storage keeps what it was told, and can be opened again"
        )

    def _disown(self) -> None:
        """Leave the server to the parent, in the child of a fork."""
        self._inherited = True
        self._lock = threading.RLock()  # the thread that held it does not exist here
        self._stop.detach()
        self._process.returncode = 0  # it is not this process's to wait for
        _close_pipes(self._process)


def _close_pipes(process: subprocess.Popen[bytes]) -> None:
    for pipe in (process.stdin, process.stdout):
        if pipe is not None:
            pipe.close()


def _stop(process: subprocess.Popen[bytes]) -> None:
    _close_pipes(process)
    process.terminate()  # it may be busy with a call that was interrupted
    process.wait()


_connections: weakref.WeakSet[Connection] = weakref.WeakSet()


def _disown_all() -> None:
    for connection in _connections:
        connection._disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
