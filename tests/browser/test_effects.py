"""A survey experiment, from the upload to a click on an effect."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_click_on_the_treatments_effect_shows_its_predictions_and_documents(app, real_data):
    app.open()
    expect(app.link("Effects")).to_have_count(0)
    app.upload(real_data / "gadarian.csv")
    app.fit(3)
    expect(app.link("Time")).to_have_count(0)
    app.go("Effects")
    for column in ("treatment", "pid_rep"):
        app.choose("Columns", column)
        app.page.keyboard.press("Escape")
    app.page.get_by_text("Advanced").click()
    app.page.wait_for_timeout(800)  # a list that opens while its box unfolds closes again
    app.choose("Interactions", "treatment × pid_rep")
    app.page.keyboard.press("Escape")
    app.settle()
    dots = app.page.locator(".st-key-covariate_effects .scatterlayer .point")
    expect(dots).to_have_count(9)
    box = dots.nth(7).bounding_box()
    app.click_point(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(app.page.locator(".st-key-predicted_shares .legendtext")).to_have_text(["treatment: 0", "treatment: 1"])
    app.settle()  # the documents arrive after the chart
    assert app.query["topic"] == "1"
    assert "pid_rep: 0 or less" in app.text()
    assert "pid_rep: 1 or more" in app.text()
