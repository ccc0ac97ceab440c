"""The files that go with a reply."""

import streamlit as st

from agent.errors import InputError
from agent.mail.attachments import FileRef, keep_upload
from agent.mail.message import Approval
from agent.mail.reading.limits import MAX_FILE_BYTES, MB
from agent.ui.widgets.attachments import file_label
from agent.ui.widgets.text import plain
from agent.wiring import AppContext


def attached_files(context: AppContext, approval: Approval) -> list[FileRef]:
    """Draw the file picker and a button that removes each file, and give the files as they stand."""
    state = st.session_state
    files: list[FileRef] = state.setdefault(f"files-{approval.id}", list(approval.args.get("attachments", [])))
    picker = f"picker-{approval.id}-{state.get('files_picked', 0)}"  # a new key empties it

    def attach() -> None:
        state["files_picked"] = state.get("files_picked", 0) + 1
        for upload in state[picker]:
            try:
                file = keep_upload(context, approval.mail_id, upload.name, upload.getvalue()).ref
            except InputError as error:
                state["file_refused"] = str(error)
            else:
                files.extend([] if file in files else [file])

    def remove(id: str) -> None:
        files[:] = [file for file in files if file["id"] != id]

    with st.popover("Attach", icon=":material/attach_file:"):
        limit = MAX_FILE_BYTES // MB
        st.file_uploader("Files", accept_multiple_files=True, key=picker, on_change=attach, max_upload_size=limit)
    for number, file in enumerate(files):
        label, key = file_label(file["name"], file["size"]), f"remove-{number}-{file['id']}-{approval.id}"
        st.button(label, key, "Remove this file.", remove, (file["id"],), icon=":material/close:")
    if refusal := state.pop("file_refused", ""):
        st.error(plain(refusal), icon=":material/error:")
    return list(files)
