import io
import zipfile

import openpyxl
import pytest
from playwright.sync_api import expect

import toy
from crosstopic.report.html import html_report
from hostile import CORPORA, NAME, NOTE, hostile_results


@pytest.mark.slow
def test_the_report_draws_offline_and_shows_names_as_typed(browser, tmp_path):
    results, path = hostile_results(), tmp_path / "report.html"
    path.write_text(html_report(results), "utf-8")
    with browser.new_context(offline=True) as context:
        page, requests, complaints = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        # The page's own policy would block a request before it is made, and say so here.
        page.on("console", lambda entry: entry.type == "error" and complaints.append(entry.text))
        page.on("pageerror", complaints.append)
        page.goto(path.as_uri())
        opened = ("summary", "corpora", "map", "time", "sweep", "topic-0")
        for name in opened:
            page.click(f"nav a[href='#{name}']")
            page.locator(f"#{name}[data-drawn=all]").wait_for(timeout=120_000)
        shown = page.locator(", ".join(f"#{name} .chart" for name in opened)).all()

        assert (requests, complaints) == ([path.as_uri()], [])
        assert page.locator(".chart .svg-container").count() == len(shown)
        assert page.locator("img, [data-title*=Cloud], [data-title*=Share]").count() == 0
        assert page.locator("h1").inner_text() == NAME
        assert NOTE in page.locator(".note").all_inner_texts()
        assert set(page.locator(".terms h4").all_inner_texts()) == set(CORPORA)
        assert set(page.locator("#correlations .ytick").all_text_contents()) == set(CORPORA)
        search_and_go_back(page)
        assert complaints == []


def search_and_go_back(page):
    word = page.locator("#topic-0 .document b").first.inner_text().split()[0]
    page.click("nav a[href='#search']")
    page.fill("#query", f"{word.upper()} <img")
    expect(page.locator("#found")).to_contain_text("Found in 0 of")
    page.fill("#query", word.upper())
    expect(page.locator("#matches mark").first).to_contain_text(word, ignore_case=True)
    page.locator("#matches a").first.click()
    expect(page.locator(".page:visible")).to_have_id("topic-0")
    page.go_back()
    expect(page.locator(".page:visible")).to_have_id("search")
    expect(page.locator("#query")).to_have_value(word.upper())


@pytest.mark.slow
def test_the_page_downloads_what_it_offers_under_the_users_names(app):
    fit = toy.fit(store=app.server.store, n_topics=2)
    fit.annotate(1, name="Müller's topic")
    fit.annotate(0, hidden=True)
    app.open(f"export?project={fit.project.id}")
    passage = fit.results().counts.documents["text"][0]

    def workbook_cells():
        book = openpyxl.load_workbook(io.BytesIO(app.download("All tables (xlsx)")))
        return {cell for sheet in book for row in sheet.values for cell in row}

    assert {"1 · Müller's topic", passage} <= workbook_cells()
    assert "Topic 1 · Müller&#39;s topic" in app.download("Report (HTML)").decode()
    assert "Müller's topic" in app.download("Top terms (LaTeX)").decode()
    app.choose("Figures of", "Müller")
    app.click("Download")
    assert app.download("PDF").startswith(b"%PDF")
    drawing = app.download("SVG").decode()
    assert "Müller's topic" in drawing
    assert "1 · Müller's topic" not in drawing
    assert app.download("PNG (300 dpi)").startswith(b"\x89PNG")
    assert app.download("Its numbers (CSV)").decode("utf-8-sig").startswith("topic,label,corpus,share")
    app.page.evaluate("document.activeElement.blur()")  # as the button does when its file takes a while
    app.page.keyboard.press("Escape")
    expect(app.page.get_by_role("dialog")).to_have_count(0)

    app.page.get_by_text("Include the full text").click()
    app.settle()
    assert passage not in workbook_cells()
    app.click("Prepare everything as a ZIP")
    archive = zipfile.ZipFile(io.BytesIO(app.download("Everything (ZIP)")))
    assert {"report.html", "figures/correlations.png"} <= set(archive.namelist())
    assert passage not in archive.read("tables/document_topics.csv").decode()
