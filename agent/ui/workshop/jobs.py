"""A job whose result is shown only beside the input that it was run with."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from agent.ui.shell.session import job_result, start_job
from agent.wiring import AppContext


def result_for(context: AppContext, key: str, given: object, asked: bool, work: Callable[[], object]) -> Any:
    """Start the work if `asked`. Its result is given for as long as `given`, the settings and memory stay the same."""
    state = (given, context, context.preferences.table.revision)
    if asked:
        st.session_state[f"{key}-given"] = state
        start_job(key, work)
        st.rerun()
    return job_result(key, "Running in a sandbox…") if st.session_state.get(f"{key}-given") == state else None
