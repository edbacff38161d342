"""Signals, threads, forks and deaths, with real processes."""

import contextlib
import json
import multiprocessing
import operator
import os
import pickle
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import tune

pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")

PRELUDE = """
import os, sys, time, tune
study = tune.Study({"x": tune.Float(0, 1)}, minimize="loss", storage="tune.db")
def say(*words): os.write(1, (" ".join(map(str, words)) + "\\n").encode())
say(study._connection.pid)
"""


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored(**keys):
    return tune.Study({"x": tune.Float(0, 1)}, **{"minimize": "loss", "storage": "tune.db", **keys})


def states():
    with stored() as study:
        return [trial.state for trial in study.trials]


@contextlib.contextmanager
def client(program):
    """Yields a client in a process group of its own, as in a terminal, and its server's id."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PRELUDE + program], **pipes, text=True, start_new_session=True) as p:
        try:
            yield p, int(p.stdout.readline())
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(p.pid, signal.SIGKILL)


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False).stdout
    return state.strip()[:1] not in ("", "Z")


def await_end(pid):
    deadline = time.monotonic() + 20
    while is_alive(pid):
        assert time.monotonic() < deadline, "the server lives on"
        time.sleep(0.05)


@pytest.mark.parametrize(
    "program",
    [
        "say(); time.sleep(600)",
        "os.fork() and say(); time.sleep(600)",
        "import ctypes; ctypes.PyDLL(None).fork() and say(); time.sleep(600)",  # which runs none of Python's hooks
        "say(); study.ask_many(10_000)",
    ],
    ids=["idle", "forked", "forked in C", "busy"],
)
def test_no_server_outlives_a_killed_client(program):
    with client("study.optimize(lambda t: t['x'], trials=8); study.ask()\n" + program) as (process, server):
        process.stdout.readline()
        time.sleep(0.1)  # for the last call to begin
        process.kill()
        await_end(server)
    assert states()[:9] == ["complete"] * 8 + ["interrupted"]


def test_a_server_that_waits_for_its_storage_ends_too():
    with client("study.ask(); say(); input(); say(); study.ask()") as (process, server):
        process.stdout.readline()
        with contextlib.closing(sqlite3.connect("tune.db", isolation_level=None)) as other:
            other.execute("begin immediate")
            print(file=process.stdin, flush=True)
            process.stdout.readline()
            process.kill()
            await_end(server)
    assert states() == ["interrupted"]


def test_exit_and_collection_hand_back_trials_and_end_the_server():
    with client("trial = study.ask()") as (process, server):
        assert process.wait() == 0
        assert not is_alive(server)
    study = stored()
    server = study._connection.pid
    assert study.ask().number == 1
    del study
    assert not is_alive(server)
    assert states() == ["interrupted"]


@pytest.mark.parametrize("parallel", [1, 3])
def test_ctrl_c_leaves_the_study_usable_and_resumable(parallel):
    program = f"""
import signal; signal.signal(signal.SIGINT, signal.default_int_handler)
def objective(trial):
    if trial.number > 4:
        say()
        while True: time.sleep(0.01)
    return trial["x"]
try:
    study.optimize(objective, trials=10, parallel={parallel})
finally:
    say(*[trial.state for trial in study.trials])
"""
    with client(program) as (process, server):
        for _ in range(parallel):
            process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert process.stdout.readline().split() == ["complete"] * 4 + ["interrupted"] * parallel
        assert process.wait() == -signal.SIGINT
        assert not is_alive(server)
    stored().optimize(lambda trial: trial["x"], trials=10)
    assert states() == ["complete"] * 10


def test_an_interrupt_at_any_moment_crosses_no_replies():
    program = """
import random, signal
signal.signal(signal.SIGALRM, signal.default_int_handler)
study = tune.Study({"x": tune.Float(0, 1), "c": tune.Choice(["a" * 40_000, "b" * 40_000])}, minimize="loss")
study.ask_many(4)
random.seed(1)
for i in range(150):
    try:
        signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-6, 3e-3))
        while True:  # a reply and a request, each larger than a pipe
            study.trials if random.random() < 0.5 else study.tell(1, failed=True, reason="x" * 200_000)
    except KeyboardInterrupt:
        pass
    if i % 3 == 0:
        try:
            study.tell(1000 + i, 1)
        except tune.UsageError as error:
            assert str(1000 + i) in str(error), error
        else:
            sys.exit("it got another call's reply")
"""
    with client(program) as (process, _):
        assert process.wait(timeout=120) == 0


def test_a_request_that_is_too_long_is_refused_and_the_next_is_served():
    study = stored()
    with pytest.raises(tune.UsageError, match="longer"):
        study.tell(study.ask(), failed=True, reason="x" * 17_000_000)
    assert study.ask().number == 2


def test_threads_get_their_own_replies():
    study = stored(storage=None)

    def work(i):
        trial = study.ask({"x": i / 200})
        study.tell(trial, i)
        return trial["x"]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(200))) == [i / 200 for i in range(200)]
    assert all(trial.params["x"] == trial.value / 200 for trial in study.trials)


def test_a_fork_is_refused_and_leaves_the_parent_its_server():
    program = """
trial = study.ask()
if os.fork() == 0:
    for use in (study.ask, lambda: trial.report(1), lambda: study.optimize(print)):
        try:
            use()
        except tune.ProcessError as error:
            say(error)
    study.close()
    sys.exit()
os.wait()
study.tell(trial, 1)
"""
    with client(program) as (process, _):
        assert process.stdout.read().count("only the process that opened it") == 3
        assert process.wait() == 0
    assert states() == ["complete"]


def optimize_stored():
    stored().optimize(operator.itemgetter("x"), trials=12)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_share_a_storage_or_are_sent_trials(method):
    context = multiprocessing.get_context(method)
    study = stored()
    workers = [context.Process(target=optimize_stored) for _ in range(2)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert [trial.state for trial in study.trials] == ["complete"] * 12

    trials = study.ask_many(3)
    with context.Pool(1) as pool:
        assert pool.map(operator.itemgetter("x"), trials) == [trial["x"] for trial in trials]
        with pytest.raises(tune.UsageError, match="only in the process"):
            pool.apply(tune.Trial.report, (trials[0], 1))
    with pytest.raises(tune.ProcessError, match="same storage"):
        pickle.dumps(study)


@pytest.mark.parametrize("parallel", [1, 2])
def test_a_dead_server_raises_and_loses_nothing(parallel, binary):
    study = stored()
    study.optimize(lambda trial: trial["x"], trials=5)
    told = [trial.json for trial in study.trials]

    def kill(trial):
        if trial.number == 6:
            os.kill(study._connection.pid, signal.SIGKILL)
        return 1

    with pytest.raises(tune.ProcessError, match="status -9"):
        study.optimize(kill, trials=9, parallel=parallel)
    with pytest.raises(tune.ProcessError, match="has ended"):
        study.ask()
    listed = subprocess.check_output([binary, "trials", "--format", "json"], text=True)
    assert [json.loads(line) for line in listed.splitlines()[:5]] == told
    stored().optimize(lambda trial: trial["x"], trials=9)
    assert states() == ["complete"] * 9
