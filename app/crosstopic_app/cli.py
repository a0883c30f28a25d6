"""See how several collections of text treat the same themes. Without a command, this opens the app."""

import argparse
import sys
from importlib import import_module

import crosstopic
from crosstopic.errors import explain
from crosstopic_app.commands import serve

COMMANDS = ("inspect", "fit", "sweep", "download")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="crosstopic", description=__doc__, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"crosstopic {crosstopic.__version__}")
    serve.add_arguments(parser)
    parser.set_defaults(run=serve.run, scheduler=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"crosstopic_app.commands.{name}")
        summary = str(module.__doc__).splitlines()[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__, allow_abbrev=False)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: list[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # a corpus name may not exist in the terminal's encoding
    try:
        arguments.run(arguments)
    except KeyboardInterrupt:
        print("Stopped. Any earlier output is as it was.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return 141
    except Exception as error:
        print(f"crosstopic: {explain(error)}", file=sys.stderr)
        return 1
    return 0
