"""What only a browser shows of the Projects page: popovers, and Back."""

import pytest
from playwright.sync_api import expect

import toy
from crosstopic.project.fit import listed_fits
from crosstopic.project.tasks import Task


@pytest.mark.slow
def test_the_confirmation_closes_with_its_fit_and_back_returns_to_the_topic(app):
    draft = toy.draft(app.server.store)
    first, *_ = [Task("fit", draft.with_settings(seed=seed)).run() for seed in range(3)]
    draft.project.rename("![Thesis](x.png)")
    app.open(f"topic?project={draft.project.id}&fit={first.id}&topic=1")
    tables = app.top_terms()
    app.go("Projects")
    assert "![Thesis](x.png)" in app.text()
    app.page.get_by_test_id("stExpander").get_by_role("button", name="Delete").first.click()
    app.click("Delete the fit")
    expect(app.page.get_by_test_id("stPopoverBody")).to_have_count(0)
    assert [fit.title for fit in listed_fits(draft.project)] == ["3 topics, seed: 1", "3 topics"]
    app.page.go_back()
    app.settle()
    assert app.top_terms() == tables
