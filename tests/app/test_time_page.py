"""The Time page and regrouping keep their choices with the project, and the exports follow them."""

import pytest

import toy
from crosstopic.models.mtm.options import ModelOptions
from crosstopic.project.draft import Draft
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from crosstopic.readers import ReadOptions, Source
from crosstopic.report.catalogue import all_tables, exhibits, methods_text
from crosstopic.report.pictures import exhibit_files
from crosstopic.subjects.settings import Settings
from pages import Tab


def dated_fit():
    """The sea gives way to the farm, a month at a time. One date is missing."""
    table = toy.table().assign(theme=lambda rows: rows["abstract"].map(toy.theme_of), crew=["day", "night"] * 90)
    months = table["theme"].map({"sea": 1, "music": 2, "farm": 4}) + table.index // 3 % 3
    table = table.drop(columns="theme").assign(date=[f"2024-{month:02}-20" for month in months])
    table.loc[0, "date"] = ""
    settings = Settings(read=ReadOptions(corpus="venue"), model=ModelOptions(3))
    draft = Draft.create(Store.default(), "Toy", [Source("toy.csv", table.to_csv(index=False).encode())], settings)
    return Task("fit", draft).run()


@pytest.mark.slow
def test_the_period_corpora_and_phrase_are_drawn_kept_and_exported():
    fit = dated_fit()
    tab = Tab("time", fit)
    assert "by month" in tab.text()
    assert "such a date: 1 of 180" in tab.text()
    assert "▲ rose in 3 corpora" in str(tab.charts()[0]["layout"]["annotations"])
    assert "too little evidence to tell which corpus was first" in Tab("time", fit, view="first").text()
    tab.choose("Period", "Quarter").fill("Corpora", ["North", "West"])
    assert (
        "too little evidence that North and West became more or less alike"
        in Tab("time", fit, view="convergence").text()
    )
    Tab("concepts", fit).submit("Measure it", {"Words and phrases": "Wheat tractor"})
    assert len(Tab("concepts", fit, view="time").charts()) >= 3

    results = Tab("export", fit).results()
    assert set(all_tables(results)["term_timeline"]["period"]) == {"2024-Q1", "2024-Q2"}
    assert len(all_tables(results, full_text=False)["undated_documents"]) == 1
    assert "was “Wheat tractor”" in methods_text(results)
    drawn = [exhibit_files(exhibit, ["svg"]) for exhibit in exhibits(results) if exhibit.view.place.startswith("time")]
    assert [b"2024-Q2" in files["svg"] for files in drawn] == [True] * 2


def test_without_dates_the_page_says_what_to_add():
    assert "Add a column named date" in Tab("time", toy.fit()).text()


def test_regrouping_keeps_the_names_and_can_be_undone():
    fit = dated_fit()
    fit.annotate(1, name="Mine")
    tab = Tab("overview", fit)
    assert "one column, or two" in tab.click("Apply").text()
    results = tab.fill("Compare by", ["crew"]).click("Apply").wait_for_jobs().results()
    assert (results.model.corpora_, results.names) == (["day", "night"], {1: "Mine"})
    assert "regrouped the documents by crew" in methods_text(results)
    assert tab.click("Undo").shown_fit() == fit
