"""The public names, arguments and flags are pinned in interface.txt, since programs are written against them.

After adding to the interface, rewrite the list with `PYTHONPATH=tests python tests/system/test_interface.py`.
A line may change only so that every call that it allowed still works; format_1/program.py makes such calls.
"""

import dataclasses
import inspect
import re
from pathlib import Path

import pytest

import crosstopic as ct
import toy
from crosstopic.workflow import Settings
from crosstopic_app.cli import build_parser

PINNED = Path(__file__).with_name("interface.txt")
RESULTS = {
    "LDA": ["corpora_", "vocabulary_", "topic_terms_", "doc_topics_", "trace_", "converged_"],
    "MTM": ["corpora_", "vocabulary_", "topic_terms_", "doc_topics_", "trace_", "converged_", "precision_"],
    "APM": ["corpora_", "terms_", "doc_topics_"],
}


def signature(function):
    """Names, kinds and defaults, without the type hints."""
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([one.replace(annotation=one.empty) for one in parameters if one.name != "self"]))


def python_names(module, prefix):
    for name in module.__all__:
        value, path = getattr(module, name), f"{prefix}.{name}"
        if inspect.ismodule(value):
            yield from python_names(value, path)
        elif inspect.isclass(value) and issubclass(value, Exception):
            yield path
        else:
            yield path + signature(value)
            for member, part in inspect.getmembers(value) if inspect.isclass(value) else []:
                if not member.startswith("_") and not re.fullmatch(r"set_\w+_request|get_metadata_routing", member):
                    yield f"{path}.{member}{signature(part) if callable(part) else ''}"


def flags(parser):
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for command in action.choices.values():
                yield from flags(command)
        elif action.dest != "help":
            yield f"{parser.prog} {' '.join(action.option_strings) or action.metavar or action.dest}"


def settings():
    for group, value in dataclasses.asdict(Settings()).items():
        yield from (f"settings {group}.{name}" for name in value) if isinstance(value, dict) else [f"settings {group}"]


def interface():
    return [*python_names(ct, "ct"), *flags(build_parser()), *settings()]


def test_the_public_interface_is_the_pinned_one():
    assert interface() == PINNED.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("name", RESULTS)
def test_fit_returns_the_model_with_its_public_results(name):
    model = getattr(ct, name)(n_topics=2)
    assert model.fit(toy.study().run("counts")) is model
    assert [result for result in RESULTS[name] if not hasattr(model, result)] == []


if __name__ == "__main__":
    PINNED.write_text("\n".join(interface()) + "\n", encoding="utf-8")
