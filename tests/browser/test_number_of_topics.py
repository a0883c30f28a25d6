import re

from crosstopic.evaluation.options import SweepOptions
from crosstopic.samples import bundled
from crosstopic.workflow import Settings, Study


def test_a_sweep_is_estimated_extended_and_fitted_with_one_click(app):
    settings = Settings(sweep=SweepOptions(n_topics=(2, 5), folds=2, models=("mtm", "lda")))
    files = sorted(bundled("sample_data").glob("*.csv"))[:3]
    study = app.open_fitted(files, "number_of_topics", settings=settings, steps=("sweep",))
    assert "once three numbers" in app.text()

    app.fill("Numbers of topics to try", "2, 5, nine")
    assert "'nine' is not a number of topics" in app.text()
    app.fill("Numbers of topics to try", "2, 5, 9")
    app.page.get_by_role("button", name=re.compile(r"Compute the rest \(about \d+ s\)")).click()
    app.page.get_by_text(re.compile(r"^Try \d+ to \d+ topics")).wait_for()
    app.settle()
    curves = app.page.evaluate("document.querySelector('.js-plotly-plot').data.map(line => [line.name, line.x])")
    assert curves == [["MTM", [2, 5, 9]], ["Pooled LDA", [2, 5, 9]]]

    app.button("Fit 5 topics").click()
    app.wait_for_fit()
    assert Study.open(study.store, study.project).load("fit").n_topics == 5
