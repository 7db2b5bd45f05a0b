"""Names for jobs that stay inside the output folder, and differ on any file system."""

import hashlib
import os
import re
from collections import Counter
from pathlib import PurePath

from ...storage.finding import fold
from .values import Job

_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f<>:"|?*\\]|(^|/)(\.|/|$)|[. ](/|$)')


def stem(relative: str) -> str:
    """Keeps the folders."""
    return os.path.splitext(relative.removesuffix(".gz"))[0]  # noqa: PTH122


def is_safe(name: str) -> bool:
    """No part is empty or hidden, so it is neither absolute nor leads upwards."""
    return not _FORBIDDEN.search(name)


def distinct(jobs: list[Job]) -> list[Job]:
    """Namesakes keep their input's suffix. Any that still clash get a mark that depends on no other job."""
    counts = Counter(fold(job.name) for job in jobs)
    jobs = [
        job._replace(name=job.name + PurePath(job.inputs[0]).suffix)
        if counts[fold(job.name)] > 1 and job.inputs
        else job
        for job in jobs
    ]
    counts = Counter(fold(job.name) for job in jobs)
    return [_marked(job) if counts[fold(job.name)] > 1 else job for job in jobs]


def unnested(jobs: list[Job]) -> list[Job]:
    """For outputs that are folders, of which none may lie inside another."""
    folders = {fold(job.name[: gap.start()]) for job in jobs for gap in re.finditer("/", job.name)}
    return [_marked(job) if fold(job.name) in folders else job for job in jobs]


def _marked(job: Job) -> Job:
    mark = hashlib.sha256(ascii((job.name, job.inputs, job.values, job.problem)).encode()).hexdigest()[:8]
    return job._replace(name=f"{job.name}-{mark}")
