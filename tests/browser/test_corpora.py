"""The Corpora page, in a real browser."""

import re

import pytest

from crosstopic.samples import bundled

pytestmark = pytest.mark.slow
SAMPLE = sorted(bundled("sample_data").glob("*.csv"))


def open_tab(app, name):
    app.page.get_by_role("tab", name=name).click()
    app.settle()


def test_corpora_are_renamed_and_left_out_in_the_table(app):
    app.open()
    app.upload(*SAMPLE)
    open_tab(app, "Grouping")
    editor = app.page.get_by_role("tabpanel").locator("[data-testid=stDataFrame]:visible")
    editor.dblclick(position={"x": 200, "y": 50})
    app.page.locator("#portal textarea, .gdg-input").first.fill("Lemma")
    app.page.keyboard.press("Enter")
    app.page.get_by_text("720 documents in 5 corpora").wait_for()
    app.settle()
    editor.click(position={"x": 10, "y": 50})
    editor.locator("canvas").first.press("Space")
    app.page.get_by_text(re.compile("600 documents in 4 corpora.*120 documents left out")).wait_for()
    app.click("Restore all corpora and names")
    assert "720 documents in 6 corpora" in app.text()


def test_conferences_are_downloaded_into_a_project(app, source):
    source.files["/v202/assets/bib/bibliography.bib"] = SAMPLE[0].read_bytes()
    source.faults.append(404)
    app.open()
    app.click("Add conferences")
    app.add("Conferences", "ICML", "Tide Letters")
    app.page.get_by_role("dialog").get_by_text("Abstracts from PMLR").click()
    app.button("Download").click()
    app.page.get_by_text("error 404").wait_for()
    app.reload()
    app.button("Resume").click()
    app.page.get_by_text("Found 125 papers, 123 with an abstract").wait_for()
    app.page.get_by_text("Coverage is uneven").wait_for()
    app.settle()
    app.click("Add these papers")
    assert [file.name.split("-")[0] for file in app.draft().files] == ["icml", "tide"]
    assert "123 documents" in app.text()
