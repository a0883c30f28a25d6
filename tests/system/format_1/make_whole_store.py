"""How whole_store.zip was made. It runs only with the code of commit 9e30ef6, which wrote format 1.

The store holds what a few days of work leave: several fits, an imported project without text, unfitted edits and a
cache with results that nothing lists any more. whole_store.npz holds each fit's topics. All text is synthetic.
"""

import io
import json
import shutil
import tempfile
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd

from crosstopic.readers import Source
from crosstopic.samples import SAMPLES
from crosstopic.store import Store
from crosstopic.workflow import ModelOptions, Settings, Study, export_project, import_project

HERE = Path(__file__).parent


def first_rows(source):
    return Source(source.name, pd.read_csv(io.BytesIO(source.data), nrows=25).to_csv(index=False).encode())


def changed(study, group, **changes):
    return study.with_settings(**{group: replace(getattr(study.settings, group), **changes)})


def fitted(study, after=None, steps=("fit",)):
    study.save(after=after)
    for step in steps:
        study.run(step)
    study.record_fit()
    return study


def work(store):
    sources = [first_rows(source) for source in SAMPLES["conferences"].sources()]
    first = Study.create(store, "Thesis", sources[:3], Settings(model=ModelOptions(4)))
    first = changed(changed(first, "graph", n_terms=40), "sweep", n_topics=(2, 3), folds=2, models=("mtm", "lda"))
    fitted(first, steps=("fit", "graphs", "chance", "sweep"))
    first.annotate(0, name="First theme", note="A note")
    first.annotate(3, hidden=True)

    second = changed(changed(first.with_files(sources[3:4]), "read", passage_words=20), "text", phrases=True)
    second = fitted(second.with_settings(model=ModelOptions(3, "variational", n_background=1), seed=5), first)
    second.annotate(1, name="Second theme")
    changed(second, "text", stop_words=("robots",)).run("counts")  # changed back, so nothing lists it
    changed(second.with_files(sources[4:5]), "text", stop_words=("graph",)).save(after=second)

    sent = import_project(store, export_project(first, with_text=False), "sent.crosstopic")
    sent.project.rename("From a co-author")
    refit = fitted(sent.with_settings(model=ModelOptions(2)), sent)
    refit.annotate(1, note="Broad")
    (HERE / "settings.json").write_text(first.settings.to_json())
    return [first, second, sent, refit]


def main():
    with tempfile.TemporaryDirectory() as folder:
        studies = work(Store(Path(folder)))
        fits = [
            {
                "project": study.project.id,
                "fit": study.fit_id,
                "notes": {topic: asdict(note) for topic, note in study.topic_notes().items()},
            }
            for study in studies
        ]
        (HERE / "whole_store.json").write_text(json.dumps(fits, indent=1) + "\n")
        topics = {study.fit_id: study.load("fit").topic_terms_.astype(np.float32) for study in studies}
        np.savez_compressed(HERE / "whole_store.npz", **topics)
        shutil.make_archive(str(HERE / "whole_store"), "zip", folder)


if __name__ == "__main__":
    main()
