import re
import subprocess
import sys
from pathlib import Path

import pytest

from turnscribe.app import api


def test_the_manuals_example_runs_without_qt(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
    script = (
        re.search("```python\n(.*?)```", page, re.DOTALL)[1] + "import sys; assert 'PyQt6' not in sys.modules"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert "cannot carry the text of 1 segment" in done.stdout
    assert "0.0 Ann Lee so we move" in done.stdout


def test_writing_replaces_nothing_unasked(tmp_path):
    (path := tmp_path / "a.stm").write_text("precious")
    with pytest.raises(api.TurnscribeError, match="already exists"):
        api.write(api.Transcript(), path)
    assert path.read_text() == "precious"
