"""How the files beside this one were made, from the first rows of the synthetic sample.

They stand for what users have saved in format version 1. If a change stops them from opening, mend the change:
do not make them again. A new format gets a new folder.
"""

import io
import json
import shutil
import tempfile
from pathlib import Path

import pandas as pd

from crosstopic.apm.options import GraphOptions
from crosstopic.evaluation.options import SweepOptions
from crosstopic.readers import Source
from crosstopic.samples import SAMPLES
from crosstopic.store import Store
from crosstopic.workflow import ModelOptions, Settings, Study, export_project
from crosstopic.workflow.steps import STEPS

HERE = Path(__file__).parent


def first_rows(source):
    return Source(source.name, pd.read_csv(io.BytesIO(source.data), nrows=30).to_csv(index=False).encode())


def main():
    settings = Settings(model=ModelOptions(3), graph=GraphOptions(n_terms=40), sweep=SweepOptions((2, 3), folds=2))
    sources = map(first_rows, SAMPLES["conferences"].sources())
    with tempfile.TemporaryDirectory() as folder:
        study = Study.create(Store(Path(folder)), "Synthetic conferences", sources, settings)
        results = {step: study.run(step) for step in STEPS}
        study.annotate(0, name="First theme", note="A note")
        study.annotate(2, hidden=True)
        (HERE / "project.crosstopic").write_bytes(export_project(study))
        study.store.set_limits(cache_mb=1234)
        kept = {study.path(step) for step in STEPS}
        for path in {*study.store.cache.folder.iterdir(), *Path(folder).rglob(".lock")} - kept:
            path.unlink()
        shutil.make_archive(str(HERE / "store"), "zip", folder)
    expected = {
        "keys": {step: study.key(step) for step in STEPS},
        "top_terms": results["fit"].top_terms(0, 5).to_dict("list"),
    }
    (HERE / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    main()
