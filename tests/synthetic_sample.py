"""Write the synthetic conferences: `python tests/synthetic_sample.py sample_data`.

Every conference discusses the same five themes. On each theme the conferences form two camps, which share the theme's
core words and add words of their own. The sentences around those words hold only stop words and filler.
"""

import csv
import io
import random
import sys
from dataclasses import dataclass
from pathlib import Path

from crosstopic.readers import Source

THEORY = ("Axiom", "Lemma", "Quanta")
PRACTICE = ("Fieldwork", "Harbor", "Workbench")
_SPOKEN = ("Axiom", "Fieldwork", "Harbor")
_WRITTEN = ("Lemma", "Quanta", "Workbench")


@dataclass(frozen=True)
class Theme:
    """Words, commonest first: those that all use, and those of each camp."""

    core: str
    camps: dict[tuple[str, ...], str]


THEMES = {
    "search": Theme(
        "queries documents rankings relevance retrieval indexes keywords snippets passages recall crawlers synonyms "
        "collections judgments titles links",
        {
            THEORY: "permutations surrogates margins estimators consistency axioms likelihoods priors orderings losses",
            PRACTICE: "clicks sessions latency caches shoppers advertisements logs typos dashboards servers",
        },
    ),
    "networks": Theme(
        "graphs nodes edges communities paths neighbours clusters hubs cascades centrality bridges degrees motifs "
        "triangles cliques subgraphs",
        {
            THEORY: "eigenvalues spectra expanders cuts matchings colourings lattices percolation isomorphisms walks",
            PRACTICE: "friendships followers rumours bots influencers hashtags moderators spam forums retweets",
        },
    ),
    "privacy": Theme(
        "privacy attacks secrets leakage adversaries noise anonymity encryption defences identities threats keys "
        "disclosure protocols trust signatures",
        {
            THEORY: "proofs composition divergences entropy hardness reductions oracles sensitivity simulators primes",
            PRACTICE: "passwords phishing consent regulators cookies audits breaches browsers hospitals firewalls",
        },
    ),
    "robots": Theme(
        "robots control motion sensors planning obstacles trajectories navigation actuators maps feedback grasping "
        "rewards policies manoeuvres balance",
        {
            THEORY: "regret stability convergence horizons equilibria manifolds contraction invariants norms gradients",
            PRACTICE: "warehouses batteries drones forklifts wheels cameras orchards repairs operators pavements",
        },
    ),
    # On this theme alone the camps cut across theory and practice, so its heatmap differs from the others.
    "language": Theme(
        "language sentences words translation grammar meaning vocabulary phrases dialects syntax verbs nouns "
        "ambiguity idioms parsers morphology",
        {
            _SPOKEN: "speech accents microphones intonation vowels listeners pauses syllables pitch echoes",
            _WRITTEN: "spelling manuscripts punctuation essays alphabets readers paragraphs fonts novels editors",
        },
    ),
}  # fmt: skip

_OPENINGS = (
    "We study {} and {}, particularly where there are few {} and many {}.",
    "This paper examines what {} can show us about {}, {} and {}.",
    "We propose a new approach to {} that is based on {}, {} and {}.",
)
_MIDDLES = (
    "Previous methods for {} consider {} but not {} or {}.",
    "We introduce {} into {}, and use {} to obtain better {}.",
    "Our approach takes {} from {}, together with {} and {}.",
    "We also investigate {} with and without {}, {} and {}.",
    "Unlike existing studies of {}, ours includes both {} and {}, as well as {}.",
    "We then describe how {} can be used for {}, even with different {} and {}.",
)
_ENDINGS = (
    "Experiments on {} and {} show better results for {} than for {}.",
    "Our findings suggest that {} and {} should be considered alongside {} and {}.",
    "Finally, we discuss {}, {} and the use of {} for {}.",
)
_CAMP_SHARE = 0.3


def synthetic_conferences(n_documents: int = 120, seed: int = 0) -> list[Source]:
    """A CSV file of abstracts for each conference. The theme column holds each abstract's main theme."""
    generator = random.Random(seed)
    files = []
    for conference in sorted(THEORY + PRACTICE):
        interest = [generator.uniform(1, 3) for _ in THEMES]
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["conference", "year", "title", "abstract", "theme"])
        for number in range(n_documents):
            main, other = generator.choices(list(THEMES), interest, k=2)
            frames = [generator.choice(_OPENINGS), *generator.sample(_MIDDLES, 4), generator.choice(_ENDINGS)]
            themes = [main, main, main, other, other, main]
            pairs = zip(frames, themes, strict=True)
            abstract = " ".join(frame.format(*_words(generator, theme, conference)) for frame, theme in pairs)
            title = "On {}, {} and {} (synthetic)".format(*_words(generator, main, conference))
            writer.writerow([conference, 2021 + number % 4, title, abstract, main])
        files.append(Source(f"{conference.lower()}.csv", text.getvalue().encode()))
    return files


def _words(generator: random.Random, theme: str, conference: str) -> list[str]:
    """Four different words, as this conference would choose them for this theme."""
    own = next(words for camp, words in THEMES[theme].camps.items() if conference in camp)
    chosen: list[str] = []
    while len(chosen) < 4:
        words = (own if generator.random() < _CAMP_SHARE else THEMES[theme].core).split()
        word = generator.choices(words, [1 / (rank + 3) for rank in range(len(words))])[0]
        if word not in chosen:
            chosen.append(word)
    return chosen


if __name__ == "__main__":
    for file in synthetic_conferences():
        Path(sys.argv[1], file.name).write_bytes(file.data)
