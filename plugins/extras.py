"""How to install what an optional extra brings."""

import sys


def install_advice(extra: str) -> str:
    """Names this very Python and the extra's packages, so it holds however Turnscribe was installed."""
    from importlib.metadata import requires

    needs = (line.partition(";") for line in requires("turnscribe") or ())
    packages = [f'"{package.strip()}"' for package, _, when in needs if f'extra == "{extra}"' in when]
    # An editable install that is older than the extra does not list it.
    packages = packages or [f'".[{extra}]"']
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"Install the {extra} extra with: {python} -m pip install {' '.join(packages)}"
