"""A draft is written only from what all its readers may see."""

from datetime import timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent.mail.audience import addresses
from agent.memory.preferences import Origin, Proposal
from tests.support.mail import IGNORE, NOW, OWNER, raw_mail, reading, step

INES, TOMAS, VERA = "ines@quarry.example", "tomas@quarry.example", "vera@dock.example"
some_people = st.lists(st.sampled_from([TOMAS, VERA]), unique=True)


def answer_with(server, content="Hi,\n\nNoted.\n\nNoor"):
    server.script("MailReading", reading())
    server.script("NextStep", step("write_email", content=content))


def copied(people):
    return {"Cc": ", ".join(people)} if people else {}


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(
    thread=st.lists(st.tuples(st.booleans(), some_people, st.booleans()), min_size=1, max_size=4),
    cc=some_people,
    reply_to=st.sampled_from([None, TOMAS, VERA]),
)
def test_the_writer_sees_an_earlier_mail_only_if_every_reader_had_it(
    make_assistant, model_server, thread, cc, reply_to
):
    assistant, had, ids = make_assistant(base_url=model_server.url, model="scripted"), {}, []
    answer_with(model_server)
    for number, (is_owners, others, is_closed) in enumerate(thread):
        ids.append(f"<crane{number}@quarry.example>")
        text, when = f"What about the crane, codeword{number}?", NOW - timedelta(hours=9 - number)
        headers = {"Message_ID": ids[-1], "References": " ".join(ids[:-1]), "Date": when, **copied(others)}
        had[f"codeword{number}"] = {INES, *others}
        if is_owners:
            assistant.import_history(raw_mail("Crane", text, OWNER, To=INES, **headers))
        elif (approval := assistant.receive(raw_mail("Crane", text, **headers))[0].approval) and is_closed:
            assistant.decide(approval.id, IGNORE, just_once=True)
    model_server.requests.clear()
    headers = {"References": " ".join(ids), **copied(cc), **({"Reply_To": reply_to} if reply_to else {})}
    [mail] = assistant.receive(raw_mail("Re: Crane", "What did we say about the crane?", Message_ID="<z@z>", **headers))
    readers = addresses(mail.approval.args["to"], mail.approval.args.get("cc", ""))
    shown = " ".join(model_server.prompts())
    assert [word for word, people in had.items() if word in shown and not readers <= people] == []


@pytest.mark.parametrize(("cc", "cards"), [([], 1), ([VERA], 2)])
def test_a_private_question_keeps_its_own_reply_when_someone_joins(assistant, cc, cards):
    [first] = assistant.receive(raw_mail("Crew", "Hi Noor,\n\nIs Vera paid more than me?\n\nInes"))
    later = {"Message_ID": "<crew2@quarry.example>", "References": first.message_id, **copied(cc)}
    assistant.receive(raw_mail("Re: Crew", "Hi Noor,\n\nWhich day is the inspection?\n\nInes", **later))
    assert len(assistant.pending()) == cards
    assert ("paid more" in repr(assistant.pending()[-1].model_dump())) == (not cc)


@pytest.mark.parametrize(
    ("fact", "reply", "is_named"),
    [
        ("The alarm at my flat is set to 7731.", "It is 7731.", True),
        ("I am having knee surgery in April.", "I have knee surgery coming up.", True),
        ("I am having knee surgery in April.", "I will look into it.", False),
    ],
)
def test_a_fact_about_the_owner_is_named_on_the_card(model_assistant, model_server, fact, reply, is_named):
    model_assistant.context.preferences.learn(Proposal(topic="background", text=fact), Origin(summary="You said so"))
    answer_with(model_server, f"Hi Ines,\n\n{reply}\n\nNoor")
    [mail] = model_assistant.receive(raw_mail("News", "Hi Noor,\n\nAnything I should know?\n\nInes"))
    assert any(fact in it and INES in it for it in mail.approval.objections) == is_named


@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
@pytest.mark.parametrize("model", ["scripted", "openai:scripted"])
def test_mail_for_a_local_model_goes_past_the_proxy(make_assistant, model_server, monkeypatch, variable, model):
    with type(model_server)() as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv(variable, proxy.url.removesuffix("/v1"))
        answer_with(model_server)
        assistant = make_assistant(base_url=model_server.url, model=model, api_key="k")
        [mail] = assistant.receive(raw_mail("News", "Anything I should know?"))
        assert (mail.status, proxy.requests) == ("waiting", [])
