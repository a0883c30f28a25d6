"""Compare six synthetic conferences from Python. Run it from the top of a checkout; it writes example-output/."""

from pathlib import Path

import crosstopic as ct
from crosstopic import figures, report

out = Path("example-output")

counts = ct.prepare(ct.read(sorted(Path("sample_data").glob("*.csv"))))
ct.MTM(n_topics=5, random_state=0).fit(counts).save(out / "model.zip")
mtm = ct.MTM.load(out / "model.zip")

print(mtm.top_terms(0, n=6))  # a column per conference
print(mtm.distinctive_terms(0).query("significant and log_ratio > 0").head())
print(mtm.correlation(0).round(2))

# Each figure is one call. In a notebook, end a cell with it to see it.
figures.save_figure(figures.correlation_heatmap(mtm, topic=0), out / "heatmap.svg")
figures.save_figure(figures.topic_shares(mtm), out / "shares.png")

apm = ct.APM(n_topics=5).fit(counts, start=mtm)
curve = ct.perplexity_curve(counts, n_topics=[3, 5, 8], folds=3, models=["mtm", "lda"], coherence=True)
report.write_outputs(report.Results(mtm, graphs=apm, sweep=curve), out, figures=False)
print(f"Open {out / 'report.html'}")
