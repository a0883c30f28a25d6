"""A small synthetic table with three plain themes, for tests of everything around the models."""

import io
import zipfile

import numpy as np
import pandas as pd

import crosstopic as ct
from crosstopic.models.mtm.options import ModelOptions
from crosstopic.project.draft import Draft
from crosstopic.project.store import Store
from crosstopic.project.tasks import Task
from crosstopic.readers import Source
from crosstopic.subjects.settings import Settings
from crosstopic.subjects.terms.tables import ranked_terms

THEMES = {
    "sea": "ocean harbour sailor anchor whale coral tide island lagoon vessel reef compass",
    "farm": "wheat tractor barley harvest orchard cattle meadow plough barn pasture clover goat",
    "music": "violin melody chorus trumpet rhythm piano opera sonata guitar concert drum flute",
    "space": "comet galaxy orbit rocket planet nebula asteroid telescope lunar meteor quasar eclipse",
}


def table(seed=0, themes=("sea", "farm", "music"), n_documents=180):
    random = np.random.default_rng(seed)
    rows = []
    for row in range(n_documents):
        corpus, words = row % 3, THEMES[themes[random.integers(len(themes))]].split()
        weights = np.roll(np.linspace(3, 1, len(words)), 2 * corpus)
        text = " ".join(random.choice(words, 30, p=weights / weights.sum()))
        rows.append({"venue": ["North", "South", "West"][corpus], "title": f"Piece {row}", "abstract": text})
    return pd.DataFrame(rows)


def source(name="toy.csv", **options):
    return Source(name, table(**options).to_csv(index=False).encode())


def write(folder, **options):
    path = folder / "toy.csv"
    path.write_bytes(source(**options).data)
    return path


def draft(store=None, owner=None, n_topics=3, **options):
    """That of a new project."""
    settings = Settings(model=ModelOptions(n_topics))
    return Draft.create(store or Store.default(), "Toy", [source(**options)], settings, owner)


def fit(**options):
    """The first fit of a new project."""
    return Task("fit", draft(**options)).run()


def texts_in(*folders):
    """All that the files hold, with ZIPs and Parquet tables unpacked."""
    return "\n".join(text for folder in folders for data in contents(folder).values() for text in unpacked(data))


def unpacked(data):
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in archive.namelist():
                yield from unpacked(archive.read(name))
    else:
        yield pd.read_parquet(io.BytesIO(data)).to_csv() if data.startswith(b"PAR1") else data.decode("latin1")


def passage(**options):
    return table(**options)["abstract"][0][:80]


def shown_terms(model, topic):
    """What the Topic page's table should hold."""
    rows = ranked_terms(model, topic)
    shown = rows["term"].where(~rows["borrowed"], "(" + rows["term"] + ")")
    return {corpus: list(shown[rows["corpus"] == corpus]) for corpus in model.corpora_}


def topic_of(model, theme):
    """The topic that holds most of a theme's words."""
    words = [model.vocabulary_.index(word) for word in THEMES[theme].split() if word in model.vocabulary_]
    return int(model.shared_terms_[:, words].sum(axis=1).argmax())


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def counts(**options):
    return ct.prepare(table(**options).rename(columns={"venue": "corpus", "abstract": "text"}))


def theme_of(text):
    return next(theme for theme, words in THEMES.items() if text.split()[0] in words.split())
