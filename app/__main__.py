import sys

from .cli.main import main

# Worker processes import this module again, and must not start a second editor.
if __name__ == "__main__":
    sys.exit(main())
