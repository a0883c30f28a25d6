"""The Effects page saves its choice with the project, and the exports follow it."""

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


@pytest.mark.slow
def test_chosen_columns_are_drawn_kept_and_exported():
    table = toy.table()
    table = table.assign(
        coast=[["no", "yes"][toy.theme_of(text) == "sea"] for text in table["abstract"]], age=table.index % 50
    )
    settings = Settings(read=ReadOptions(corpus="venue"), model=ModelOptions(3))
    draft = Draft.create(Store.default(), "Toy", [Source("toy.csv", table.to_csv(index=False).encode())], settings)
    fit = Task("fit", draft).run()
    tab = Tab("effects", fit).fill("Columns", ["coast", "age"]).fill("Interactions", ["coast × age"])
    assert len(tab.charts()[0]["data"]) == 3
    results = tab.results()
    (panels,) = (exhibit for exhibit in exhibits(results) if exhibit.view.place == "effects")
    assert exhibit_files(panels, ["svg"], numbered=True)["svg"].decode().count(f">{results.labels[0]}<") == 1
    assert "coast: yes" in tab.fill("Compare coast with", "yes").text()
    assert len(tab.fill("Columns", ["coast"]).charts()[0]["data"]) == 1

    results = Tab("export", fit).results()
    assert (
        all_tables(results)["covariate_effects"][["change", "significant"]].values.tolist()
        == [["no against yes", True]] * 3
    )
    assert "share of a document on coast by least squares" in methods_text(results)
    drawn = [
        exhibit_files(exhibit, ["svg"]) for exhibit in exhibits(results) if exhibit.view.place.startswith("effects")
    ]
    assert [b"coast" in files["svg"] for files in drawn] == [True] * 4
