"""Every repair by hand, and the same again from the settings file."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from crosstopic.models.apm.options import GraphOptions
from crosstopic.project.store import Store
from crosstopic.project.transfer import import_project
from crosstopic.subjects.settings import Settings
from crosstopic_app.cli import main

pytestmark = pytest.mark.slow


def repair(app, kind, fill=lambda: None, says=""):
    app.page.get_by_role("button", name="Repair").click()
    app.page.get_by_role("radio", name=kind).click()
    app.settle()
    fill()
    app.page.get_by_role("button", name="Apply").click()
    expect(app.page.get_by_text(says).first).to_be_visible(timeout=60_000)
    app.settle()


def test_merge_split_drop_seed_and_undo_replay_on_the_command_line(app, real_data, tmp_path):
    def seed():
        app.fill("Name of the new topic", "Fairness")
        app.fill("Seed words", "fair, fairness")

    pd.read_csv(real_data / "conferences.csv")[::3].to_csv(data := tmp_path / "third.csv", index=False)
    app.open_fitted(data, "topic", settings=Settings(graph=GraphOptions(n_terms=50)), topic=2)
    repair(app, "Merge", lambda: app.choose("Merge with", "7 · "), "Topic 9 is now topic 7.")
    repair(app, "Split", says="The new topic is number 9.")
    repair(app, "Seed", seed, "The new topic is number 10.")
    assert "fairness" in app.top_terms()["ICML"]
    app.choose("Topic", "4 · ")
    repair(app, "Drop", says="Topic 10 is now topic 4.")
    kept = app.query["fit"]
    repair(app, "Split", says="You split topic 0")
    app.page.get_by_role("button", name="Undo").first.click()
    expect(app.page.get_by_text("Undone: you split topic 0")).to_be_visible()
    app.settle()
    assert app.query["fit"] == kept

    app.go("Export")
    (tmp_path / "settings.json").write_bytes(app.download("Settings file"))
    flags = ["--settings", tmp_path / "settings.json", "--out", tmp_path / "out", "--no-figures"]
    assert main(list(map(str, ["fit", data, *flags]))) == 0  # on this test's own, empty store
    (packed,) = (tmp_path / "out").glob("*.crosstopic")
    replayed = import_project(Store.default(), packed.read_bytes(), packed.name).results().model
    assert len(replayed.repairs_) == 4
    np.testing.assert_array_equal(replayed.topic_terms_, app.results().model.topic_terms_)
