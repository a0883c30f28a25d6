"""What a test does when the machine lacks something: skip with the reason, but never in CI."""

import os

import pytest


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
