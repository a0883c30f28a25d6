"""A study of two conferences over time: a phrase, and the documents behind a point."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_point_of_a_phrase_leads_to_its_documents_and_back(app, large_file, tmp_path):
    some = large_file.query("corpus in ['NIPS', 'CVPR'] and year in [2013, 2014, 2018]").groupby(["corpus", "year"])
    some.sample(100, random_state=0).to_csv(tmp_path / "some.csv", index=False)
    app.open_fitted(tmp_path / "some.csv", "time", n_topics=3, view="phrase")
    app.fill("Word or phrase", "Generative adversarial")
    box = app.page.locator(".st-key-term_timeline .scatterlayer .point").nth(2).bounding_box()
    app.click_point(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, "2018")
    expect(app.page.locator("mark.sought").first).to_have_text("generative adversarial", ignore_case=True)
    assert all("2018" in facts for facts in app.page.locator("article .facts").all_inner_texts())
    app.page.go_back()
    expect(app.page.get_by_label("Word or phrase")).to_have_value("Generative adversarial")
