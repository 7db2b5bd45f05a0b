"""Fuzzes the parsers with atheris, each in a process of its own, and lists every kind of fault once."""

import argparse
import os
import random
import re
import resource
import signal
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests"))
os.environ["OPENBLAS_NUM_THREADS"] = "1"
with atheris.instrument_imports(include=["turnscribe"], enable_loader_override=False):
    from fuzz_targets import LONGEST, Target, targets, transcript

    from turnscribe.core.errors import TurnscribeError

SECONDS_PER_INPUT = 2
MEMORY = 2 * 2**30
_NUMBERS = ["0", "-1", "-0", "1e308", "1e999", "NaN", "Infinity", "9" * 10, "9" * 20, "9" * 400, "9" * 4400]
_NUMBERS += ["²", "٣", "0.0000001", "null", "true", "[]", "{}", '""', ""]
_TEXTS = [
    "",
    " ",
    "\0",
    "\t",
    "\n",
    '"',
    "\\ud800",
    "\\u0000",
    "\\n",
    "&#10;",
    "\x85",
    "\u2028",
    "\ufffe",
    "…",
    "İ",
]
_TEXTS += [";;", "..", "/", "\\", "<redact>", "((", "[" * 1500, " " * 3000, "a" * 3000, *_NUMBERS]
_chance = random.Random()


def mutate(data: bytes, longest: int, seed: int) -> bytes:
    """Changing single bytes seldom makes an extreme value or a repeated row, so half of the changes do."""
    _chance.seed(seed)
    dice = _chance.random()
    pattern, values = (rb"[\d.]+", _NUMBERS) if dice < 0.2 else (rb'\w+|"[^"\n]*"|(?<=")[^"\n]*', _TEXTS)
    if dice < 0.4 and (places := list(re.finditer(pattern, data))):
        start, end = _chance.choice(places).span()
        other = _chance.choice(values).encode() if _chance.random() < 0.8 else _chance.choice(places)[0]
        return (data[:start] + other + data[end:])[:longest]
    if dice < 0.5 and (lines := data.splitlines(keepends=True)):
        at = _chance.randrange(len(lines))
        lines[at : at + _chance.randrange(2)] = _chance.choices(lines, k=_chance.randrange(2))
        return b"".join(lines)[:longest]
    return atheris.Mutate(data, longest)


class TooSlow(BaseException):
    pass


def _stop(*_: object) -> None:
    raise TooSlow(f"over {SECONDS_PER_INPUT} s for one input")


def fuzz(name: str, target: Target, folder: Path, seconds: float, seed: int) -> None:
    """Ends the process, with 1 if there were faults."""
    (corpus := folder / name / "corpus").mkdir(parents=True, exist_ok=True)
    os.chdir(corpus.parent)
    for number, data in enumerate(target.seeds):
        (corpus / f"seed{number}").write_bytes(data)
    os.dup2(os.open("libfuzzer.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGVTALRM, _stop)
    faults: set[str] = set()
    tried = read = 0

    def attempt(data: bytes, **options: bool) -> bool:
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_PER_INPUT)
        try:
            with suppress(TurnscribeError):
                target.run(data, **options)
                return True
        except (Exception, TooSlow) as error:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            last = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.startswith(str(ROOT))]
            frame = next(frame for frame in reversed(last) if frame.name != "_stop")
            place = f"{Path(frame.filename).relative_to(ROOT)}:{frame.lineno} {type(error).__name__}"
            if (kind := place + str(error)[:36] * isinstance(error, AssertionError)) not in faults:
                faults.add(kind)
                Path(f"fault{len(faults)}").write_bytes(data)
                print(f"  {name}/fault{len(faults)} {place}: {ascii(str(error))[:170]}", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return False

    def one_input(data: bytes) -> None:
        nonlocal tried, read
        tried, read = tried + 1, read + attempt(data)
        if time.process_time() > seconds:
            for file in corpus.iterdir() if getattr(target.run, "func", None) is transcript else ():
                attempt(file.read_bytes(), everywhere=True)
            print(f"{name}: {tried} inputs, {read} read, {len(faults)} faults", flush=True)
            os._exit(bool(faults))

    options = [f"-seed={seed}", f"-max_len={LONGEST}", "-len_control=0", "-timeout=120"]
    atheris.Setup([name, str(corpus), *options], one_input, custom_mutator=mutate)
    atheris.Fuzz()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the inputs found, from which a later run goes on")
    parser.add_argument("names", nargs="*", help="parsers; by default, all")
    parser.add_argument("--seconds", type=float, default=10, help="of processor time for each parser")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--samples", type=Path, default=Path(os.devnull), help="other programs' files")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    os.environ["TURNSCRIBE_HOME"] = str(folder / "home")
    failed = []
    for name, target in targets(arguments.samples).items():
        if name in arguments.names or not arguments.names:
            if not (child := os.fork()):
                fuzz(name, target, folder, arguments.seconds, arguments.seed)
            if os.waitpid(child, 0)[1]:
                failed.append(name)
    print(f"Failed: {', '.join(failed) or 'none'}. {sum(os.times()[:4]) / 60:.1f} minutes of processor time.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
