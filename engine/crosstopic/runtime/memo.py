"""The one place that remembers what has been computed from a fit, from counts or from results.

What is remembered lives on the object that it came from, so it is freed with that object, and every tab, export and
notebook cell that holds the object shares it. This module writes nothing to disk.
"""

import functools
import sys
import threading
import time
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from numbers import Integral
from types import ModuleType
from typing import Any, TypeVar

from crosstopic.runtime.memory import release_memory

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])

_USUALLY_KEPT = 64  # answers to one question
_KEPT_BY_TOPIC = 1024  # of those that take only numbers, as a question on each topic does
_SLOW_SECONDS = 1.0  # work that took longer has probably left much freed memory behind
_creating = threading.Lock()


class _Memo:
    """For each question, a lock and the latest answers by their arguments."""

    def __init__(self, owner: Any = None) -> None:
        self.owner = None if owner is None else weakref.ref(owner)
        self.questions: dict[Hashable, tuple[threading.RLock, OrderedDict[Hashable, Any]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _Memo, ()  # an owner that is copied, or sent to another process, starts with none


def remember(
    owner: Any, question: Hashable, arguments: Hashable, compute: Callable[[], T], most: int = _USUALLY_KEPT
) -> T:
    """`compute()`, unless this question was lately answered for this owner and these arguments."""
    with _creating:
        memo = vars(owner).get("_memo")
        if memo is None or memo.owner is None or memo.owner() is not owner:
            memo = vars(owner)["_memo"] = _Memo(owner)
        lock, answers = memo.questions.setdefault(question, (threading.RLock(), OrderedDict()))
    with lock:  # a second tab waits for the first, and does not repeat its work
        if arguments not in answers:
            begun = time.monotonic()
            answers[arguments] = compute()
            if len(answers) > most:
                answers.popitem(last=False)
            if time.monotonic() - begun > _SLOW_SECONDS:
                release_memory()
        answers.move_to_end(arguments)
        return answers[arguments]


def remembered(function: Function, most: int = _USUALLY_KEPT) -> Function:
    """Decorates `function(owner, *arguments)`. Callers must not change what it returns."""

    @functools.wraps(function)
    def answer(owner: Any, *arguments: Any) -> Any:
        by_topic = most == _USUALLY_KEPT and all(isinstance(one, Integral | None) for one in arguments)
        return remember(
            owner, function, arguments, lambda: function(owner, *arguments), _KEPT_BY_TOPIC if by_topic else most
        )

    return answer  # type: ignore[return-value]


def latest_remembered(function: Function) -> Function:
    """`remembered`, for answers as large as the documents' topics. Only the latest is kept."""
    return remembered(function, 1)


def remembered_in(module: ModuleType) -> dict[str, Callable[..., Any]]:
    """The remembered functions that a module defines."""
    wrapped = {name: one for name, one in vars(module).items() if hasattr(one, "__wrapped__")}
    return {name: one for name, one in wrapped.items() if one.__module__ == module.__name__}


def remember_answer(function: Any, owner: Any, arguments: tuple[Any, ...], answer: Any) -> None:
    """Give a remembered function an answer that was computed elsewhere."""
    remember(owner, function.__wrapped__, arguments, lambda: answer, sys.maxsize)


def forget(owner: Any) -> None:
    """For a model that is fitted again, or to free the memory."""
    vars(owner).pop("_memo", None)
