"""The way to the documents behind a number."""

from collections.abc import Sequence

from crosstopic_app.components import session


def open_documents(topic: int | None = None, corpora: Sequence[str] = (), terms: Sequence[str] = ()) -> None:
    """Go to the documents of these corpora that use the topic and hold all these terms."""
    session.go("documents", topic=topic, corpus="\n".join(corpora) or None, term="\n".join(terms) or None)
