"""Writes docs/commands.md from the subcommands' own parsers."""

import argparse
from argparse import Action, ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from unittest.mock import patch

from turnscribe.app.cli.main import COMMANDS, Parser, main

HEAD = """\
# Commands

<!-- Written by tools/make_command_reference.py from the commands' own parsers. -->

`turnscribe FILE...` opens audio and transcripts in the editor. Each subcommand takes `--help`.

| Exit status | Meaning |
|---|---|
| 0 | Done |
| 1 | Done, with findings, differences or a channel that failed |
| 2 | Bad input, which one line on stderr explains |
| 130 | Stopped with Ctrl+C |
"""


def parser_of(command: str) -> ArgumentParser:
    with patch.object(Parser, "print_help", autospec=True) as print_help:
        main([command, "--help"])
    return print_help.call_args.args[0]


def spelling(action: Action) -> str:
    """argparse's own differs from one Python to the next."""
    value = action.metavar or (
        "{" + ",".join(action.choices) + "}" if action.choices else action.dest.upper()
    )
    value = f"{value}..." if action.nargs in ("+", "*", argparse.REMAINDER) and value != "..." else value
    if not action.option_strings:
        return f"[{value}]" if action.nargs in ("?", "*") else str(value)
    return ", ".join(action.option_strings) + ("" if action.nargs == 0 else f" {value}")


def rows(parser: ArgumentParser) -> list[str]:
    return [
        f"| `{spelling(action)}` | {escaped((action.help or '') % vars(action))} |"
        for action in parser._actions
        if action.dest != "help" and action.help != argparse.SUPPRESS
    ]


def escaped(text: str) -> str:
    return text.replace("<", "&lt;").replace("|", r"\|").replace("*", r"\*")


def table(lines: Iterable[str]) -> list[str]:
    return ["", "| Argument | Meaning |", "|---|---|", *lines] if (lines := list(lines)) else []


def usage(parser: ArgumentParser) -> list[str]:
    needed = [action for action in parser._actions if action.required or not action.option_strings]
    needed.sort(key=lambda action: bool(action.option_strings))
    words = (spelling(action).replace("-o, --output", "-o") for action in needed)
    return ["", "    " + " ".join([parser.prog, *words])]


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def section(command: str) -> list[str]:
    parser = parser_of(command)
    lines = ["", f"## {command}", "", sentence(COMMANDS[command])]
    tasks = next((a for a in parser._actions if isinstance(a, argparse._SubParsersAction)), None)
    if tasks is None:
        return lines + usage(parser) + table(rows(parser))
    everyone = list(map(rows, tasks.choices.values()))
    shared = [row for row in everyone[0] if all(row in own for own in everyone)]
    lines += ["", "These apply to each of the following.", *table(shared)] if shared else []
    for task in tasks._choices_actions:
        own = tasks.choices[task.dest]
        lines += ["", f"### {command} {task.dest}", "", sentence(task.help or task.dest), *usage(own)]
        lines += table(row for row in rows(own) if row not in shared)
    return lines


def command_reference() -> str:
    lines = [HEAD, "| Command | Use it to |", "|---|---|"]
    lines += [f"| [`{command}`](#{command}) | {summary} |" for command, summary in COMMANDS.items()]
    return "\n".join(lines + [line for command in COMMANDS for line in section(command)]) + "\n"


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs" / "commands.md").write_text(command_reference(), encoding="utf-8")
