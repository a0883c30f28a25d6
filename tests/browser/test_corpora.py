"""The Corpora page, in a real browser."""

import re

from crosstopic.samples import bundled
from driver import App, Server
from files import delimited, pdf
from publisher import publisher

SAMPLE = sorted(bundled("sample_data").glob("*.csv"))


def write(folder, name, data):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder / name


def open_tab(app, name):
    app.page.get_by_role("tab", name=name).click()
    app.settle()


def test_one_click_on_a_sample_leads_to_topics(app):
    app.open()
    app.button("Open Synthetic conferences").click()
    app.wait_for_fit()
    app.page.get_by_text("robots").first.wait_for()


def test_bad_files_and_settings_get_a_message_and_cost_nothing(app, tmp_path):
    app.open()
    app.upload(*SAMPLE, write(tmp_path, "scan.pdf", pdf()))
    assert "720 documents in 6 corpora · 180 terms" in app.text()
    assert "probably a scan" in app.text()
    app.choose("File to remove", "scan.pdf")
    app.click("Remove")
    assert "scan" not in app.text()

    app.upload(write(tmp_path, "axiom.csv", delimited([["conference", "abstract"], ["<b>x</b>", "graphs and robots"]])))
    assert "721 documents in 7 corpora" in app.text()
    assert "Few documents in <b>x</b>" in app.text()

    open_tab(app, "Vocabulary")
    app.fill("Your stop words", "graph robots")
    assert "720 documents in 6 corpora · 178 terms · 1 left out" in app.text()
    app.fill("Minimum count", 100000)
    assert "Minimum count (min_count) is 100000" in app.text()
    app.fill("Minimum count", 5)
    app.reload()
    assert "178 terms" in app.text()
    open_tab(app, "Left out")
    app.page.get_by_text("only stop words and numbers").wait_for(state="attached")


def test_titles_are_offered_then_the_largest_corpora_then_merges(app, tmp_path):
    venues = [f"{2000 + n % 60} Meeting on {['Tides', 'Bees'][n // 60 % 2]}" for n in range(720)]
    rows = [[f"Storms and bridges, part {n}", venue, 2000 + n % 20, "Roe A."] for n, venue in enumerate(venues)]
    app.open()
    app.upload(write(tmp_path, "scopus.csv", delimited([["Title", "Source title", "Year", "Authors"], *rows])))
    assert "no abstracts" in app.text()
    app.click("Use the titles")
    assert "720 documents in 1 corpus" in app.text()

    open_tab(app, "Grouping")
    app.choose("Corpora come from", "Source title")
    assert "There are 120 corpora" in app.text()
    app.click("Keep the 8 largest corpora")
    assert "48 documents in 8 corpora" in app.text()
    app.choose("Keep", "All corpora")
    app.click("Merge editions")
    assert "720 documents in 2 corpora" in app.text()
    app.choose("Corpora come from", "Years or periods")
    app.fill("Years in a period", 5)
    assert "720 documents in 4 corpora" in app.text()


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
    app.page.get_by_text(re.compile("600 documents in 4 corpora.*120 left out")).wait_for()
    app.click("Restore all corpora and names")
    assert "720 documents in 6 corpora" in app.text()


def test_conferences_are_downloaded_into_a_project(browser, tmp_path):
    with publisher() as source, Server(tmp_path, **source.environment) as server, App(browser, server) as app:
        source.files["/v202/assets/bib/bibliography.bib"] = SAMPLE[0].read_bytes()
        source.faults.append(404)
        app.open()
        app.click("Add conferences")
        app.choose("Conferences", "ICML")
        app.page.get_by_role("dialog").get_by_text("Abstracts from PMLR").click()
        app.click("Download")
        assert "error 404" in app.page.get_by_role("dialog").inner_text()
        app.click("Download")
        assert "120 documents in 1 corpus" in app.text()
