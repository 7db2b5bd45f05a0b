import errno
import io
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import soundfile

from turnscribe.core.edit import Edit
from turnscribe.core.model import Segment
from turnscribe.core.time import SECOND
from turnscribe.formats.tdf.columns import HEADER
from turnscribe.storage.opening import open_document


class Desk:
    """A folder to work in, and short ways to do what a transcriber does there."""

    def __init__(self, folder):
        self.folder = folder
        self.documents = []
        self.processes = []

    def __truediv__(self, name):
        return self.folder / name

    def audio(self, name, tracks=1):
        path = self / name
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, np.zeros((800, tracks)), 8000)
        return path

    def tdf(self, name, *rows):
        """Each row is file, channel, start, end, speaker, text."""
        lines = ["{}\t{}\t{}\t{}\t{}\tmale\tnative\t{}\t0\t0\t0\t\t".format(*row) for row in rows]
        path = self / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join([HEADER, *lines, ""]))
        return path

    def open(self, *names, **options):
        self.documents.append(open_document([self / name for name in names], **options))
        return self.documents[-1]

    def say(self, document, text, **fields):
        start = (100 + len(document.transcript.segments)) * SECOND
        document.history.do("Type", Edit(added=(Segment(start, start + SECOND, text=text, **fields),)))

    def saved(self, text, *names):
        document = self.open(*names)
        self.say(document, text)
        document.save()
        document.close()
        return document

    def texts(self, document):
        return [segment.text for segment in document.transcript.segments]

    def versions(self, document):
        return [[segment.text for segment in version.read().segments] for version in document.versions()]

    def links(self, document):
        return [(Path(c.path).name, c.track, c.name) for c in document.transcript.ordered_channels()]

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def editor(self, code, *names):
        """Another process, with the files open as `document`. It runs `code`, prints a line and waits."""
        script = f"""
import os, signal, sys
from pathlib import Path
from turnscribe.core.edit import Edit
from turnscribe.core.model import Segment
from turnscribe.storage.opening import open_document
document = open_document([Path(name) for name in sys.argv[1:]])
def say(text):
    start = (100 + len(document.transcript.segments)) * 10**6
    document.history.do("Type", Edit(added=(Segment(start, start + 10**6, text=text),)))
{code}
print(flush=True)
sys.stdin.read()
"""
        command = [sys.executable, "-c", script, *(self / name for name in names)]
        self.processes.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        return self.processes[-1]

    def crash(self, code, *names):
        process = self.editor(code, *names)
        assert process.stdout.readline()
        process.kill()
        process.wait()


@pytest.fixture
def desk(tmp_path):
    (tmp_path / "work").mkdir()
    desk = Desk(tmp_path / "work")
    yield desk
    for document in desk.documents:
        document.close()
    for process in desk.processes:
        process.kill()
        process.communicate()


@pytest.fixture
def read_only(monkeypatch):
    """Simulated, because permission bits do not stop root."""

    def protect(folder):
        real = io.open

        def guarded(file, mode="r", *args, **options):
            if set(mode) & set("wxa") and Path(str(file)).parent == folder:
                raise PermissionError(errno.EACCES, "Permission denied")
            return real(file, mode, *args, **options)

        monkeypatch.setattr(io, "open", guarded)

    return protect


@pytest.fixture
def size_limit():
    """The system itself refuses to write past so many bytes of any file."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def limit(size):
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limit
