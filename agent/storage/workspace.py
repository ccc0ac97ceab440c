"""Opens the place that `Settings.workspace` names, and copies state into one."""

from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple
from langgraph.store.base import PutOp

from agent.errors import InputError, needs_extra
from agent.settings import check_home
from agent.storage import Storage
from agent.storage.records import BATCH, EVERYTHING

UNFINISHED_SAVE = (("steward", "workspace"), "unfinished save")


def open_storage(workspace: str) -> Storage:
    """Memory for "", PostgreSQL for its URL, and otherwise SQLite in that folder, which is made if need be."""
    storage = _open(workspace.strip())
    if storage.store.get(*UNFINISHED_SAVE):
        storage.close()
        raise InputError("A save into this workspace has not finished. If it was cut off, delete it and save again.")
    return storage


def save_as_workspace(source: Storage, workspace: str) -> None:
    """Copy everything into a new workspace. No run may be under way in the source."""
    if not workspace.strip():
        raise InputError("Name a folder or a postgresql:// URL to save into.")
    with closing(open_storage(workspace)) as target, target.lock("save"):
        if target.store.search((), limit=1) or list(target.saver.list(None, limit=1)):
            raise InputError("That workspace is already in use, and was left untouched. Choose a new one.")
        target.store.put(*UNFINISHED_SAVE, {"started": True})
        copy_storage(source, target)
        target.store.delete(*UNFINISHED_SAVE)


def copy_storage(source: Storage, target: Storage) -> None:
    """Copy every record, and every checkpoint of every graph and subgraph with the interrupts that wait on it."""
    puts = [PutOp(item.namespace, item.key, item.value) for item in source.store.search((), limit=EVERYTHING)]
    for start in range(0, len(puts), BATCH):
        target.store.batch(puts[start : start + BATCH])
    for saved in sorted(source.saver.list(None), key=lambda saved: saved.checkpoint["id"]):
        _copy_checkpoint(saved, target.saver)


def _copy_checkpoint(saved: CheckpointTuple, saver: BaseCheckpointSaver) -> None:
    place = saved.config.get("configurable", {})
    thread: RunnableConfig = {"configurable": {key: place[key] for key in ("thread_id", "checkpoint_ns")}}
    config = saver.put(
        saved.parent_config or thread, saved.checkpoint, saved.metadata, saved.checkpoint["channel_versions"]
    )
    writes: defaultdict[str, list[tuple[str, Any]]] = defaultdict(list)
    for task, channel, value in saved.pending_writes or ():
        writes[task].append((channel, value))
    for task, values in writes.items():
        saver.put_writes(config, values, task)


def _open(workspace: str) -> Storage:
    if not workspace:
        return Storage()
    if workspace.startswith(("postgresql://", "postgres://")):
        try:
            from agent.storage.postgres import open_database
        except ImportError:
            raise InputError(needs_extra("PostgreSQL", "postgres")) from None
        return open_database(workspace)
    # A mistyped database address must not become a folder with a password in its name.
    if "://" in workspace or workspace.lower().startswith(("postgres:", "postgresql:")) or "password=" in workspace:
        raise InputError("A workspace is a folder, or a URL that starts with postgresql://.")
    from agent.storage.sqlite import open_folder

    check_home(workspace)
    return open_folder(Path(workspace).expanduser().absolute())
