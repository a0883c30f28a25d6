"""The Effects page saves its choice with the project, and the exports follow it."""

import toy
from crosstopic.report import all_tables, methods_text
from crosstopic.report.catalogue import exhibits
from crosstopic.workflow import ModelOptions, ReadOptions, Settings, Source, Store, Study
from pages import Tab


def test_chosen_columns_are_drawn_kept_and_exported():
    table = toy.table()
    table = table.assign(
        coast=[["no", "yes"][toy.theme_of(text) == "sea"] for text in table["abstract"]], age=table.index % 50
    )
    settings = Settings(read=ReadOptions(corpus="venue"), model=ModelOptions(3))
    study = Study.create(Store.default(), "Toy", [Source("toy.csv", table.to_csv(index=False).encode())], settings)
    study.run("fit")
    tab = Tab("effects", study).fill("Columns", ["coast", "age"]).fill("Interactions", ["coast × age"])
    assert len(tab.charts()[0]["data"]) == 3
    results = tab.study().results()
    (panels,) = (exhibit for exhibit in exhibits(results) if exhibit.view.place == "effects")
    assert panels.files(["svg"])["svg"].decode().count(f">{results.labels[0]}<") == 1
    assert "coast: yes" in tab.fill("Compare coast with", "yes").text()
    assert len(tab.fill("Columns", ["coast"]).charts()[0]["data"]) == 1

    results = Tab("export", study).study().results()
    assert (
        all_tables(results)["covariate_effects"][["change", "significant"]].values.tolist()
        == [["no against yes", True]] * 3
    )
    assert "share of a document on coast by least squares" in methods_text(results)
    drawn = [exhibit.files(["svg"]) for exhibit in exhibits(results) if exhibit.view.place.startswith("effects")]
    assert [b"coast" in files["svg"] for files in drawn] == [True] * 4
