"""Times every feature in the window, on the command line and from Python. It takes the names of sizes."""

import subprocess
import sys
from pathlib import Path

from sizes import SIZES

if __name__ == "__main__":
    here, chosen = Path(__file__).parent, sys.argv[1:] or list(SIZES)
    runs = [
        [here / "subcommands.py", *chosen],
        *([here / name, size] for name in ("commands.py", "errands.py") for size in chosen),
    ]
    sys.exit(max([subprocess.run([sys.executable, *run]).returncode for run in runs]))
