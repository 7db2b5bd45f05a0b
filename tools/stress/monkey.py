"""Runs the monkey of tests/app/test_monkey.py with many seeds, and adds up what it reached."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="*", default=range(1, 21))
    parser.add_argument("--commands", type=int, default=1000, help="for each seed")
    arguments = parser.parse_args()
    ran, reached, known, failed = Counter(), Counter(), set(), []
    with tempfile.TemporaryDirectory() as folder:
        (tally := Path(folder, "tally")).touch()
        for seed in arguments.seeds:
            chosen = {
                "TURNSCRIBE_MONKEY": f"{seed} {arguments.commands}",
                "TURNSCRIBE_MONKEY_TALLY": str(tally),
            }
            test = ["pytest", "-q", "--tb=short", f"--basetemp={folder}/run", "tests/app/test_monkey.py"]
            print(f"Seed {seed}", flush=True)
            if subprocess.run([sys.executable, "-m", *test], cwd=ROOT, env=os.environ | chosen).returncode:
                failed.append(seed)
        for commands, states, names in map(json.loads, tally.read_text().splitlines()):
            ran.update(commands)
            reached.update(states)
            known.update(names)
    print(
        f"{ran.total():,} commands, {len(ran)} different. Never run: {', '.join(sorted(known - set(ran)))}."
    )
    print("Steps with", ", ".join(f"{state}: {count:,}" for state, count in reached.items()))
    print(f"Seeds that failed: {failed or 'none'}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
