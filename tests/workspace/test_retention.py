from datetime import timedelta

from agent.runtime.retention import drop_old_traces
from agent.runtime.traces import Run
from tests.support.letters import ADVERT, MEETING, NOW, OWNER, letter
from tests.support.mail import ACCEPT


def traced(assistant):
    """The subjects of the mail with a trace, which must be the mail with checkpoints."""
    storage = assistant.context.storage
    runs = storage.table("runs", Run).where(kind="mail")
    assert {saved.config["configurable"]["thread_id"] for saved in storage.saver.list(None)} == {it.id for it in runs}
    return sorted(run.title for run in runs)


def test_only_mail_that_ended_long_ago_loses_its_trace_and_checkpoints(workspace, make_assistant):
    def after(days, **settings):
        assistant = make_assistant(NOW + timedelta(days), owner=OWNER, workspace=workspace, **settings)
        assistant.wait()
        return assistant

    first = after(0)
    [advert], [meeting] = first.receive(ADVERT), first.receive(MEETING)
    first.chat("Hello")
    assert traced(after(29)) == traced(after(400, keep_traces_days=500)) == ["harvest", "sale"]

    later = after(31)
    assert traced(later) == ["harvest"]
    assert later.context.storage.table("runs", Run).count(kind="chat") == 1
    later.decide(later.pending()[0].id, ACCEPT)  # its time has passed by now, so the owner is asked
    later.decide(later.pending()[0].id, {"type": "response", "args": "Sorry, I missed this."})
    later.decide(later.pending()[0].id, ACCEPT)
    assert traced(after(60)) == ["harvest"]  # the time runs from the last decision

    sent, last = len(later.sent()), after(62)
    assert traced(last) == [] and sent
    assert (last.context.mails.ids(status="done"), len(last.sent())) == ([advert.id, meeting.id], sent)
    last.correct(advert.id, "notify", just_once=True)
    assert [approval.action for approval in last.pending()] == ["notify"]


def test_a_run_dated_by_a_wrong_clock_does_not_stop_the_tidying(make_assistant):
    assistant = make_assistant(NOW, owner=OWNER)
    runs = assistant.context.storage.table("runs", Run)
    for id, days in (("future", 900), ("old", -90), ("new", -1)):
        runs.put(Run(id=id, kind="learning", title="", at=NOW + timedelta(days)))
    assistant.receive(letter("crates"))
    assert (drop_old_traces(assistant.context), runs.ids(kind="learning")) == (1, ["future", "new"])
