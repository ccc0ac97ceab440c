"""Loading the local model on first use, with progress and a way out if that fails."""

from concurrent.futures import Future, ThreadPoolExecutor, wait

import streamlit as st

from agent.errors import describe
from agent.models import embedder
from agent.ui.widgets.text import plain
from agent.visitors import Visitor


@st.cache_resource(show_spinner=False)
def _loading(folder: str) -> Future[embedder.Embedder]:
    return ThreadPoolExecutor(1, "steward-model").submit(embedder.load_embedder, folder)


def require_embedder(visitor: Visitor) -> bool:
    """True once the model is ready. Until then the page shows progress, or why it failed."""
    folder = visitor.assistant.settings.embedder_folder
    if embedder.is_loaded(folder):
        return True
    loading, bar = _loading(folder), st.progress(0.0, "Loading the local model…")
    while wait([loading], 0.2).not_done:
        done, total = embedder.download.done, embedder.download.total
        text = f"Downloading the local model, this once: {done / 1e6:.1f} of {total / 1e6:.1f} MB"
        bar.progress(min(done / total, 1.0) if total else 0.0, text if total else "Loading the local model…")
    bar.empty()
    if not isinstance(error := loading.exception(), Exception):
        return True

    st.error(plain(describe(error)), icon=":material/cloud_off:")
    st.button("Retry", type="primary", icon=":material/refresh:", on_click=_loading.clear)
    if not visitor.is_guest:
        with st.form("model-folder", width=620):
            needs = (
                f"It needs `{'` and `'.join(embedder.FILES)}` from `{embedder.REPOSITORY}`. Leave empty to download."
            )
            chosen = st.text_input("Or use a local model folder", folder)
            st.caption(needs)
            if st.form_submit_button("Use this folder"):
                visitor.change(embedder_folder=chosen.strip())
                _loading.clear()
                st.rerun()
    return False
