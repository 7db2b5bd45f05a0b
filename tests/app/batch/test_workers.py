import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from support.batches import batch, install_engine, sounds, stm, visible

from turnscribe.audio.cores import own_cores

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals and named pipes")


@pytest.fixture(autouse=True)
def trial(tmp_path, monkeypatch):
    install_engine(tmp_path / "site", monkeypatch)


def test_an_engine_starts_once_and_crashes_stop_nothing_else(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("turnscribe.app.batch.pools.own_cores", lambda: own_cores()[:1])
    folder = sounds(tmp_path / "in", "a.wav", "b.wav", "c/crash.wav", "d/crash-worker.wav", "e/z.wav")
    status, _, jobs = batch(capsys, "trial", folder, "-o", tmp_path / "out")
    assert status == 2 and visible(tmp_path / "out") == ["a.scribe", "b.scribe", "e/z.scribe"]
    assert jobs["a"]["result"]["pid"] == jobs["b"]["result"]["pid"] != jobs["e/z"]["result"]["pid"]
    assert jobs["a"]["result"]["threads"] == "1"
    assert sys.platform != "linux" or jobs["e/z"]["result"]["cores"] == own_cores()[:1]
    assert "crashed (exit status 7)" in jobs["c/crash"]["message"]
    assert "crashed its worker" in jobs["d/crash-worker"]["message"]
    assert not psutil.pid_exists(jobs["e/z"]["result"]["pid"]) or _is_dead(jobs["e/z"]["result"]["pid"])


def _is_dead(pid):
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


def test_a_file_that_hangs_its_worker_is_given_up(tmp_path, capsys):
    os.mkfifo(tmp_path / "never.stm")
    stm(tmp_path / "z.stm")
    (tmp_path / "jobs.txt").write_text("never.stm\nz.stm\n")
    words = "-o", tmp_path / "out", "--to", "tdf", "--timeout", "1", "-j", "1"
    status, _, jobs = batch(capsys, "convert", tmp_path / "jobs.txt", *words)
    assert (status, jobs["z"]["status"]) == (2, "done")
    assert "no progress for 1 s" in jobs["never"]["message"]


def test_ctrl_c_leaves_no_process_and_no_draft(tmp_path):
    folder = sounds(tmp_path / "in", "a.wav", "b.wav")
    (folder / "b.hold").touch()
    start = "import signal; signal.signal(2, signal.default_int_handler); import turnscribe.app.cli.main as m"
    words = ["batch", "trial", folder, "-o", tmp_path / "out", "-j", "1"]
    process = psutil.Popen([sys.executable, "-c", f"{start}; exit(m.main())", *words], stderr=subprocess.PIPE)
    try:
        while not ((folder / "b.held").exists() and (tmp_path / "out" / "a.scribe").exists()):
            assert process.poll() is None
            time.sleep(0.02)
        family = process.children(recursive=True)
    finally:
        process.send_signal(signal.SIGINT)
    said = process.communicate()[1].decode()
    assert process.returncode == 130 and "1 done, 0 failed, 1 not run. Stopped" in said
    assert visible(tmp_path / "out") == ["a.scribe"]
    assert len(family) == 2 and all(_is_dead(each.pid) for each in family)
