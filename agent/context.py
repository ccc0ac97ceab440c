"""The runtime context: every service that a node may use, and the one place where the engine is picked."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache

from agent.chat.tools.table import TOOLS as CHAT_TOOLS
from agent.dining.sources import open_sources
from agent.engines import Engine
from agent.errors import InputError
from agent.mail.archive import Archive
from agent.mail.decisions import Decision
from agent.mail.learning.lessons import learn
from agent.mail.message import Mail
from agent.mail.outbox import Outbox
from agent.mail.tools.registry import plugin_tools
from agent.memory.answers import Answers
from agent.memory.conversation import ConversationLog
from agent.memory.preferences import Preferences
from agent.models.embedder import Vector, load_embedder
from agent.models.language import LanguageModel
from agent.models.prompts import default_prompt
from agent.plugins import Plugins, load_plugins
from agent.reflection.judge import Judge
from agent.scheduling.agenda import Agenda
from agent.settings import Settings
from agent.storage import Storage
from agent.storage.profile import with_profile
from agent.storage.workspace import open_storage


def real_time() -> datetime:
    return datetime.now(UTC)


@dataclass(eq=False)
class Context:
    """The services that nodes use.

    It is cheap to build, because no model is loaded and no server is contacted until a node needs it.
    """

    settings: Settings
    storage: Storage
    now: Callable[[], datetime] = real_time
    defer_lesson: Callable[[str], None] | None = None  # takes a decision's id; with None, lessons are learned at once
    spend: Callable[[], None] = lambda: None  # called before each model request, and may refuse it
    plugins: Plugins = field(default_factory=Plugins)  # those of the settings' plugin file are added
    is_sandbox: bool = False  # no tool that needs approval is really run

    def __post_init__(self) -> None:
        settings, storage, now, spend = self.settings, self.storage, self.now, self.spend
        self.learn_later = self.defer_lesson or (lambda decision_id: learn(self, decision_id))
        # Several steps of one turn embed the same words. The vectors are kept for this owner alone.
        self.embed: Callable[[str], Vector] = lru_cache(maxsize=8)(self._embed)
        self.mails = storage.table("mails", Mail)
        self.decisions = storage.table("decisions", Decision)
        self.preferences = Preferences(storage, self.embed, now)
        self.conversation = ConversationLog(storage, self.embed, now)
        self.answers = Answers(storage, self.embed, now)
        self.agenda = Agenda(storage, settings, now)
        self.outbox = Outbox(storage, settings, now)
        self.archive = Archive(storage, settings, self.embed)
        self.plugins = plugins = load_plugins(settings.plugins) | self.plugins
        self.sources = [*open_sources(settings), *plugins.sources]

        has_model = self.names_language_model and not settings.builtin_engine
        self.model = model = LanguageModel(settings, "", spend, plugins.chat_model) if has_model else None
        self.engine = plugins.engine or pick_engine(has_model, settings.builtin_triage)
        self.judge = Judge(model.other(settings.judge_model), self.prompt("judge")) if model else None
        self.tools = plugin_tools(plugins.tools, takes_feedback=has_model, taken=CHAT_TOOLS)

    @property
    def names_language_model(self) -> bool:
        return self.settings.names_language_model or self.plugins.chat_model is not None

    @property
    def language_model(self) -> LanguageModel:
        """The model, for an engine that cannot do without one."""
        if not self.model:
            raise InputError("This engine needs a language model. Choose one in Settings.")
        return self.model

    def prompt(self, name: str) -> str:
        return self.plugins.prompts.get(name) or default_prompt(name)

    def _embed(self, text: str) -> Vector:
        return load_embedder(self.settings.embedder_folder).embed(text)


def pick_engine(has_model: bool, builtin_triage: bool) -> Engine:
    """Only the engine in use is imported, so a language model runs with no English rule loaded."""
    if has_model and builtin_triage:
        from agent.engines.mixed import MixedEngine

        return MixedEngine()
    if has_model:
        from agent.engines.model import ModelEngine

        return ModelEngine()
    from agent.engines.builtin import BuiltinEngine

    return BuiltinEngine()


@contextmanager
def opened(settings: Settings | None = None) -> Iterator[Context]:
    """The context that the environment describes, for commands that read memory and run no graph."""
    settings = settings or Settings.load()
    with closing(open_storage(settings.workspace)) as storage:
        yield Context(with_profile(settings, storage), storage)
