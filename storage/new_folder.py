"""A new folder of results, whose failure is explained as that of any save."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..audio.whole_folder import check_new as check_new
from ..audio.whole_folder import unused as unused
from ..audio.whole_folder import whole_folder
from .atomic import SaveError, cause


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Gives a draft to fill."""
    try:
        with whole_folder(folder) as draft:
            yield draft
    except OSError as error:
        raise SaveError(f"Cannot write {folder}: {cause(error)}.") from error
