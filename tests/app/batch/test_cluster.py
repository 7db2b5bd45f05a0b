"""A real scheduler and real workers, which listen on loopback only."""

import json
import socket
import subprocess
import sys
import threading
import time

import psutil
import pytest
from support.batches import batch, install_engine, sounds, stm, visible

from turnscribe.app.batch import cluster
from turnscribe.app.cli.main import main
from turnscribe.core.errors import TurnscribeError

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
QUIET = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def dask(tmp_path):
    started = []

    def start(*words):
        command = [sys.executable, "-m", "dask", *map(str, words), *QUIET]
        started.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_a_batch_outlives_a_killed_worker(dask, tmp_path, monkeypatch, capsys):
    install_engine(tmp_path / "site", monkeypatch)
    folder, out = sounds(tmp_path / "in", *(f"{n}.wav" for n in range(8))), tmp_path / "out"
    (folder / "bad.wav").write_bytes(b"RIFF")
    (folder / "3.hold").touch()
    card = tmp_path / "scheduler.json"
    scheduler = dask("scheduler", "--port", "0", "--scheduler-file", card)
    until(lambda: card.exists() and card.read_text().endswith("}"))
    address = json.loads(card.read_text())["address"]
    with monkeypatch.context() as patch, pytest.raises(TurnscribeError, match="no workers"):
        patch.setattr(cluster, "STAFFING_SECONDS", 0)
        cluster.ClusterPool(address, [], lambda: None)
    options = "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path / "dask"
    workers = {worker.pid: worker for worker in [dask("worker", address, *options) for _ in range(2)]}
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
    with pytest.raises(TurnscribeError, match="cannot see .*unmounted"):
        cluster.ClusterPool(address, [str(tmp_path / "unmounted")], lambda: None)

    def kill_the_worker_that_has_file_3():
        until(lambda: (folder / "3.held").exists() and (folder / "3.held").read_text())
        workers.pop(psutil.Process(int((folder / "3.held").read_text())).ppid()).kill()
        time.sleep(0.2)
        (folder / "3.hold").unlink()

    (killer := threading.Thread(target=kill_the_worker_that_has_file_3)).start()
    status, report, jobs = batch(capsys, "trial", folder, "-o", out, "--scheduler", address)
    killer.join()
    assert len(workers) == 1
    assert (status, report["done"], jobs["bad"]["status"]) == (2, 8, "failed")
    assert visible(out) == [f"{n}.scribe" for n in range(8)]
    until(lambda: not psutil.Process(*workers).children())
    # What a cluster has finished is finished for this machine too.
    (folder / "bad.wav").unlink()
    assert batch(capsys, "trial", folder, "-o", out)[1]["skipped"] == 8

    pool = cluster.ClusterPool(address, [], lambda: None)
    scheduler.kill()
    with pytest.raises(TurnscribeError, match="was lost"):
        until(pool.watch)
    pool.close()


def test_a_scheduler_that_does_not_answer(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    stm(tmp_path / "in" / "a.stm")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert main(["batch", "check", str(tmp_path / "in"), "--scheduler", address]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert f"no Dask scheduler answers at {address}" in line
