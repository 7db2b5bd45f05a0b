"""Small corpora, and running `turnscribe batch` on them."""

import json

import numpy as np
import soundfile

from turnscribe.app.cli.main import main

ENGINE = """
import os, pathlib, time
from turnscribe.audio.cores import own_cores
from turnscribe.plugins import api

def run(job, settings):
    audio = pathlib.Path(job.transcript.ordered_channels()[0].path)
    if audio.stem == "crash":
        os._exit(7)
    if audio.stem == "crash-worker":
        os.kill(os.getppid(), 9)
    if audio.with_suffix(".hold").exists():
        audio.with_suffix(".held").write_text(f"{os.getppid()}")
        while audio.with_suffix(".hold").exists():
            time.sleep(0.02)
    data = {"pid": os.getpid(), "threads": os.environ["OMP_NUM_THREADS"], "cores": own_cores()}
    return api.Result(report="Tried.", data=data)

ENGINE = api.Engine("Trial", "A trial.", api.Parameters, run)
"""


def install_engine(folder, monkeypatch):
    """A third party's engine, `trial`. It waits for as long as there is a `.hold` file beside its audio."""
    (info := folder / "trial-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: trial\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[turnscribe.engines]\ntrial = trial:ENGINE\n")
    (folder / "trial.py").write_text(ENGINE)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder))


def sounds(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(folder / name, np.full(1600, 0.1), 16000)
    return folder


def stm(path, text="go left", start=1, end=3, speaker="A"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{path.stem} 1 {speaker} {start} {end} {text}\n")
    return path


def batch(capsys, *words):
    """The exit status, the JSON, and the jobs by name."""
    status = main(["batch", *map(str, words), "--json"])
    printed = capsys.readouterr()
    assert printed.out, printed.err
    report = json.loads(printed.out)
    return status, report, {job["name"]: job for job in report["jobs"]}


def visible(folder):
    """With any drafts that were left behind."""
    paths = (path for path in folder.rglob("*") if path.is_file() and "turnscribe-batch" not in path.name)
    return sorted(path.relative_to(folder).as_posix() for path in paths)
