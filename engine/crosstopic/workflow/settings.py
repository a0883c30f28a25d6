"""Every choice that shapes a result, and the settings file that holds them."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Literal, Self

import networkx as nx

from crosstopic.analysis.chance import ChanceOptions
from crosstopic.apm.options import GraphOptions
from crosstopic.corpus import Counts
from crosstopic.errors import SettingError, check_integer, check_positive
from crosstopic.estimator import MAX_TOPICS
from crosstopic.evaluation.options import SweepOptions
from crosstopic.readers import ReadOptions
from crosstopic.store.records import build, dump_record, parse_record
from crosstopic.text import TextOptions

if TYPE_CHECKING:
    from crosstopic.mtm import MTM
    from crosstopic.mtm.cost import Cost

MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class ModelOptions:
    """`MTM`'s settings as JSON values. The structure "custom" joins the pairs of corpora in `edges`."""

    n_topics: int = 10
    estimator: Literal["collapsed", "variational"] = "collapsed"
    structure: Literal["dense", "chain", "none", "learned", "custom"] = "dense"
    edges: tuple[tuple[str, str], ...] = ()
    n_background: int = 0
    doc_topic_prior: float | None = None
    learn_alpha: bool = False
    scale_precision: bool = True

    def __post_init__(self) -> None:
        check_integer("The number of topics", self.n_topics, 1, MAX_TOPICS)
        check_integer("The number of background topics", self.n_background, 0, MAX_TOPICS)
        if self.doc_topic_prior is not None:
            check_positive("doc_topic_prior", self.doc_topic_prior)

    def unfitted(self, seed: int) -> "MTM":
        from crosstopic.mtm import MTM

        settings = asdict(self)
        edges = settings.pop("edges")
        if self.structure == "custom":
            settings["structure"] = nx.Graph(list(edges))
        return MTM(**settings, random_state=seed)

    def cost(self, counts: Counts) -> "Cost":
        """The time and memory that the fit would take. Raises the error that the fit would, if it is impossible."""
        from crosstopic.mtm.cost import estimate_cost
        from crosstopic.mtm.structure import adjacency

        model = self.unfitted(seed=0)
        model._check(counts)
        adjacency(model.structure, counts.corpora)
        return estimate_cost(counts, self.n_topics + self.n_background, self.estimator)


@dataclass(frozen=True)
class Settings:
    read: ReadOptions = field(default_factory=ReadOptions)
    text: TextOptions = field(default_factory=TextOptions)
    model: ModelOptions = field(default_factory=ModelOptions)
    graph: GraphOptions = field(default_factory=GraphOptions)
    sweep: SweepOptions = field(default_factory=SweepOptions)
    chance: ChanceOptions = field(default_factory=ChanceOptions)
    seed: int = 0

    def __post_init__(self) -> None:
        check_integer("The seed", self.seed, 0, MAX_SEED)

    def to_json(self) -> str:
        """The text of a settings file."""
        return dump_record("settings", asdict(self))

    @classmethod
    def from_json(cls, text: str | bytes, name: str = "The settings file") -> Self:
        """Read a settings file. Whatever it leaves out takes its default."""
        try:
            return build(cls, parse_record("settings", text, name), "settings")
        except SettingError as error:
            raise SettingError(f"{name}: {error}") from error
