"""Text that the owner typed for a proposal which has been replaced."""

import streamlit as st

from agent.mail.message import Mail
from agent.views.mail import MailView


def offer_back(view: MailView, mail: Mail, field: str = "") -> None:
    """`field` is the key of the box that the text can be put into. What stands there is set aside in its turn."""

    def put_back(mail_id: str, text: str) -> None:
        if mail.approval and (shown := st.session_state.get(field, "")) != mail.approval.args.get("content"):
            view.set_aside(mail.id, shown)
        frame = mail.approval.details if mail.approval else {}  # a question's box has its greeting and sign-off already
        st.session_state[field] = (
            text.removeprefix(frame.get("before", "")).removesuffix(frame.get("after", "")).strip()
        )
        view.discard(mail_id, text)

    for number, (mail_id, text) in enumerate(view.texts_set_aside(mail)):
        with st.container(border=True, gap="xsmall"):
            st.caption(":material/history_edu: You wrote this earlier, and it was not sent.")
            st.text(text)
            with st.container(horizontal=True):
                if field:
                    st.button("Put it back", f"back-{number}-{mail.id}", on_click=put_back, args=(mail_id, text))
                st.button("Discard", f"discard-{number}-{mail.id}", on_click=view.discard, args=(mail_id, text))
