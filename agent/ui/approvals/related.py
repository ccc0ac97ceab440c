"""What was found in other mail for this answer, and who has not seen it."""

import streamlit as st

from agent.assistant import Assistant
from agent.mail.message import Approval, Mail
from agent.mail.writing.related import Related, related_mail
from agent.ui.widgets.mail_links import link_to_mails
from agent.ui.widgets.text import plain


def show_related(assistant: Assistant, mail: Mail, approval: Approval) -> None:
    context = assistant.context
    found = [Related.model_validate(it) for it in approval.details.get("related", ())]
    was_skipped = approval.action == "Question" and "related" not in approval.details and mail.origin == "mailbox"
    if was_skipped and (context.archive.is_indexed or st.button("Look in earlier mail", icon=":material/search:")):
        found = related_mail(assistant.runner.case(mail))
        if not found:
            st.caption("Earlier mail has nothing on this.")
    for it in (it for it in found if context.archive.get(it.mail_id)):
        with st.container(border=True, gap="xsmall"):
            st.caption(f"Found in earlier mail for “{plain(it.asked[:120])}”")
            st.text(f"“{it.text}”")
            link_to_mails(context, [it.mail_id])
            if it.outsiders:
                st.warning(f"Not on that thread: {plain(', '.join(it.outsiders))}", icon=":material/visibility_off:")
