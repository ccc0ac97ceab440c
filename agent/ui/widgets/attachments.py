"""A mail's attachments, to download."""

from functools import partial

import streamlit as st

from agent.mail.attachments import read_file, received_files
from agent.mail.message import Mail
from agent.mail.reading.limits import MAX_FILE_BYTES, MB
from agent.ui.widgets.text import plain
from agent.wiring import AppContext

NOT_KEPT = f"Steward keeps only the files of up to {MAX_FILE_BYTES // MB} MB that come with mail in the inbox."
MOST_SHOWN = 50


def file_label(name: str, size: int) -> str:
    return f"{plain(name)} · {max(size // 1024, 1):,} KB"


def show_attachments(context: AppContext, mail: Mail) -> None:
    for attachment, file in zip(mail.attachments[:MOST_SHOWN], received_files(context, mail), strict=False):
        if not file:
            st.caption(f":material/attach_file: {file_label(attachment.name, attachment.size)}", help=NOT_KEPT)
            continue
        st.download_button(
            file_label(file.name, file.size),
            partial(read_file, context, file.ref),
            file.name,
            "application/octet-stream",  # never the sender's type, which a browser might run as a page
            f"download-{file.id}",
            on_click="ignore",
            icon=":material/download:",
        )
