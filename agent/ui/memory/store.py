"""The Memory page's raw view of the store, and export and import."""

import streamlit as st

from agent.assistant import Assistant
from agent.runtime.transfer import MAX_BYTES
from agent.text import counted
from agent.ui.shell.session import errors_shown
from agent.ui.widgets.text import plain
from agent.views.memory import MemoryView

PAGE_SIZE = 10
MAX_SHOWN = 20_000  # characters of one item


def show_store(assistant: Assistant) -> None:
    view = MemoryView(assistant)
    st.caption("LangGraph's store, as it is. Each item is a JSON value under a namespace and a key.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        namespace = st.selectbox("Namespace", view.namespaces(), format_func=" / ".join, width=320)
        page = st.number_input("Page", min_value=1, key=f"store-page-{namespace}", width=140)
    offset = (page - 1) * PAGE_SIZE
    st.code(f"store.search({namespace!r}, limit={PAGE_SIZE}, offset={offset})")
    items = list(view.items(namespace, PAGE_SIZE + 1, offset).items()) if namespace else []
    with st.container(gap="xsmall"):
        for number, (key, text) in enumerate(items[:PAGE_SIZE]):
            with st.expander(plain(key), expanded=number == 0):
                st.code(text[:MAX_SHOWN], language="json", wrap_lines=True)
    st.caption("More on the next page." if len(items) > PAGE_SIZE else "No more items.")


def show_transfer(assistant: Assistant) -> None:
    view = MemoryView(assistant)
    export, import_ = st.columns(2, border=True)
    with export:
        st.subheader("Export", anchor=False)
        st.write("One JSON file: preferences with their history, conversations and kept answers.")
        st.download_button(
            "Download memory",
            view.export,
            "steward-memory.json",
            "application/json",
            icon=":material/download:",
            on_click="ignore",
        )
    with import_:
        st.subheader("Import", anchor=False)
        st.write("An export, or a JSON list of `role`, `content` and `timestamp`. It adds to what is here.")
        file = st.file_uploader("Memory file", "json", max_upload_size=MAX_BYTES // 2**20, label_visibility="collapsed")
        if st.button("Import", icon=":material/upload:", type="primary", disabled=not file) and file:
            with errors_shown(), st.spinner("Importing. A thousand messages take about ten seconds."):
                new = view.import_file(file.getvalue())
                counts = {"preference": new.preferences, "message": new.messages, "answer": new.answers}
                added = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
                skipped = f" Left out: {counted(new.skipped, 'empty, system or tool message')}." * bool(new.skipped)
                st.success((f"Imported {added}." if added else "Memory already holds all of this file.") + skipped)
