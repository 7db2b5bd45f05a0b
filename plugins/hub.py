"""Downloads from Hugging Face, for every engine that needs a model. Only the names of files are sent."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..core.errors import TurnscribeError
from ..core.progress import Cancelled, Progress
from ..core.threads import Outcome, on_a_thread


class ModelUnavailable(TurnscribeError):
    """The model is not on this computer and cannot be downloaded."""


def patiently(work: Callable[[], Outcome], tick: Callable[[], object]) -> Outcome:
    """Ticks while `work` runs, for work that cannot report progress and must not be taken to hang."""
    outcome = on_a_thread(work)
    while wait([outcome], 0.2).not_done:
        tick()
    return outcome.result()


@contextmanager
def scratch(models: Path) -> Iterator[Path]:
    """Files are finished here and then moved, so that an interrupted run leaves no half of one."""
    import psutil

    models.mkdir(parents=True, exist_ok=True)
    # Cancelling kills the process, which then cannot tidy up.
    for left in models.glob("unfinished-*-*"):
        owner = left.name.split("-")[1]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(left, ignore_errors=True)
    prefix = f"unfinished-{os.getpid()}-"
    with tempfile.TemporaryDirectory(dir=models, prefix=prefix, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def download(
    repository: str,
    layouts: Sequence[Sequence[str]],
    folder: Path,
    progress: Progress,
    say: Callable[[str], object] = lambda text: None,
) -> None:
    """Fetches the files of the first of `layouts` that the repository has in full."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    arrived = 0.0

    class Counter(tqdm):
        def __init__(self, *_: Any, **__: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal arrived
            arrived += n or 0

    def fetch() -> None:
        for file in sizes:
            hf_hub_download(repository, file, local_dir=folder, token=False, tqdm_class=Counter)

    try:
        sizes = patiently(lambda: _sizes(repository, layouts), lambda: progress(0.0))
        total = max(1, sum(sizes.values()))
        if total > (free := shutil.disk_usage(folder).free):
            raise OSError(f"it needs {total / 1e6:,.0f} MB, and {free / 1e6:,.0f} MB are free")
        say(f"Downloading {repository.rpartition('/')[2]}, {total / 1e6:,.0f} MB")
        patiently(fetch, lambda: progress(min(1.0, arrived / total)))
    except Cancelled:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelUnavailable(f"The speech model could not be downloaded: {repository}: {cause}.") from error


def _sizes(repository: str, layouts: Sequence[Sequence[str]]) -> dict[str, int]:
    """One try for each file, because the download itself retries a dead network for a long time."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    def size(file: str) -> int:
        address = hf_hub_url(repository, file)
        return get_hf_file_metadata(address, token=False, timeout=constants.HF_HUB_ETAG_TIMEOUT).size or 0

    for files in layouts:
        try:
            return {file: size(file) for file in files}
        except HfHubHTTPError as error:
            if error.response.status_code not in (401, 403, 404):
                raise
    wanted = " or ".join(dict.fromkeys(files[0] for files in layouts))
    raise FileNotFoundError(f"no public model of that name has {wanted} and the files that go with it")
