"""A concept over time with the documents behind a point, and coding by keyboard, here and offline."""

import pytest
from playwright.sync_api import expect

import toy
from crosstopic.subjects.settings import Settings

pytestmark = pytest.mark.slow


def test_a_point_of_a_phrase_leads_to_its_documents_and_back(app, large_file, tmp_path):
    some = large_file.query("corpus in ['NIPS', 'CVPR'] and year in [2013, 2014, 2018]").groupby(["corpus", "year"])
    some.sample(100, random_state=0).to_csv(tmp_path / "some.csv", index=False)
    app.open_fitted(tmp_path / "some.csv", "concepts", n_topics=3)
    app.fill("Words and phrases", "Generative adversarial")
    app.click("Measure it")
    app.tab("Over time")
    app.page.locator(".st-key-timeline").scroll_into_view_if_needed()
    box = app.page.locator(".st-key-timeline .scatterlayer .point").nth(2).bounding_box()
    app.click_point(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, "2018")
    expect(app.page.locator("mark.sought").first).to_have_text("generative adversarial", ignore_case=True)
    app.settle()
    assert {"2018" in facts for facts in app.page.locator("article .facts").all_inner_texts()} == {True}
    app.page.go_back()
    expect(app.page.get_by_role("textbox", name="Words and phrases")).to_have_value("Generative adversarial")


def test_she_and_a_coauthor_code_by_keyboard(app, tmp_path):
    table = toy.table()
    table["abstract"] += " <img src=x onerror=document.title='run'></script>"
    table.to_csv(tmp_path / "toy.csv", index=False)
    settings = Settings().changed(model={"n_topics": 3}, concepts=[{"name": "<b>Sea", "words": ["ocean"]}])
    fit = app.open_fitted(tmp_path / "toy.csv", "concepts", settings=settings, view="coding")
    app.click("Draw a sample")
    app.fill("Your name or initials", "A")
    app.click("Begin, or go on")
    for done, key in enumerate("yn", 1):
        app.page.keyboard.press(key)
        expect(app.page.get_by_text(f"A has answered {done} of 180")).to_be_visible()
        app.settle()
    app.page.keyboard.press("Escape")
    app.settle()
    (tmp_path / "tasks.html").write_bytes(app.download("Offline page"))
    away = app.context.new_page()
    away.goto((tmp_path / "tasks.html").as_uri())
    expect(away.get_by_label("Your name or initials")).to_be_focused()
    away.keyboard.type("B\n")
    for key in ("y", "y", "ArrowLeft", "n", "y"):
        away.keyboard.press(key)
    assert ("<img src=x" in away.inner_text("#text"), away.title()) == (True, "Coding for <b>Sea")
    with away.expect_download() as saved:
        away.click("#save")
    saved.value.save_as(tmp_path / "answers.csv")
    away.close()
    app.upload(tmp_path / "answers.csv")
    expect(app.page.get_by_text("answers by B: 3 new")).to_be_visible()
    assert [list(own.values()) for own in fit.results().tasks[0].answers.values()] == [[1, 0], [1, 0, 1]]
