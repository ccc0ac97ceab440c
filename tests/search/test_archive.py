from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent import InputError
from agent.search.index import Document, SearchIndex, SearchQuery
from agent.search.syntax import parse
from agent.views.mail import MailView
from tests.support.mail import ACCEPT, NOW, OWNER, QUESTION, raw_mail, respond
from tests.support.past_mail import with_past_mail


def subjects(assistant, query, limit=10):
    return [mail.subject for mail in assistant.search(query, limit)]


@pytest.mark.parametrize(
    "query, subject",
    [
        ("muller", "Kiln repair"),
        ("MÜLLER", "Kiln repair"),
        ("thermocouple", "Kiln repair"),
        ("thermoco", "Kiln repair"),
        ("floorplan", "New studio"),  # an attachment's name
        ("Oyelaran", "New studio"),  # only in Cc
        ("airline ticket to Norway", "Your trip to Tromsø"),
        ("tromso", "Your trip to Tromsø"),
        ("brochure", "Brochure"),  # the owner's own
        ("会議", "来週の予定"),
    ],
)
def test_finds_by_words_and_by_meaning(assistant, query, subject):
    assert subjects(with_past_mail(assistant), query)[0] == subject


def test_filters_and_phrases_are_strict(assistant):
    with_past_mail(assistant)
    assert subjects(assistant, "from:muller") == ["Re: Kiln repair", "Kiln repair"]
    assert subjects(assistant, 'from:"Jörg Müller" thermocouple', 1) == ["Kiln repair"]
    assert subjects(assistant, "from:me") == subjects(assistant, "to:ines@quarry.example") == ["Brochure"]
    assert subjects(assistant, '"twelve pages"') == subjects(assistant, "“Twelve  pages” price") == ["Brochure"]
    for nothing in ['"pages twelve"', "from:nobody kiln", "from:oyelaran", "zebra", "", '""', "\0\ud800", "?"]:
        assert subjects(assistant, nothing) == []
    assert subjects(assistant, "kiln", 0) == []


def test_me_stands_for_every_address_of_the_owner(make_assistant):
    assistant = with_past_mail(make_assistant(aliases="nh@choir.example"))
    assistant.import_history(raw_mail("Rehearsal", "We start at seven.", To="nh@choir.example"))
    assistant.import_history(raw_mail("Scores", "I have copied them.", "nh@choir.example", To="bo@choir.example"))
    assert subjects(assistant, "from:me") == ["Scores", "Brochure"]
    assert subjects(assistant, "from:me to:bo") == ["Scores"]
    to_me = subjects(assistant, "to:me")
    assert {"Rehearsal", "New studio"} <= set(to_me) and "Scores" not in to_me


def test_sent_mail_is_found_once_and_joins_its_thread(assistant):
    [mail] = assistant.receive(QUESTION)
    assistant.decide(assistant.pending()[0].id, respond("It runs in Frankfurt"))
    assert not assistant.search('"Frankfurt"')
    assistant.decide(assistant.pending()[0].id, ACCEPT)
    [reply] = assistant.sent()
    assistant.import_history(bytes(reply))
    assistant.import_history(QUESTION)
    early = NOW - timedelta(hours=3)  # a wrong clock
    assistant.import_history(raw_mail("Re: Thanks", "Thanks!", In_Reply_To=reply["Message-ID"], Date=early))
    [sent] = assistant.search('"Frankfurt"')
    thread = assistant.thread(mail.id)
    assert [it.origin for it in thread] == ["upload", "sent", "history"]
    assert (sent.author, assistant.thread(sent.id), assistant.thread(thread[-1].id)) == (OWNER, thread, thread)
    with pytest.raises(InputError, match="no such mail"):
        assistant.thread("unknown")


def test_the_index_is_built_by_the_first_search_and_follows_another_process(make_assistant, tmp_path):
    writer, reader = (make_assistant(workspace=str(tmp_path / "work")) for _ in range(2))
    [mail] = writer.receive(raw_mail("Gate", "The gate code is heron.", Auto_Submitted="auto-generated"))
    assert reader.thread(mail.id) == [mail] and not reader.context.archive.is_indexed
    assert subjects(reader, "heron") == ["Gate"]
    MailView(writer).delete([mail.id])
    assert subjects(reader, "heron") == []
    assert "heron" not in repr(vars(reader.context.archive._index._index))


@given(st.lists(st.tuples(st.sampled_from("abcde"), st.lists(st.sampled_from("xyz"), max_size=3))))
def test_an_index_that_was_changed_finds_what_its_texts_hold(changes):
    index, held = SearchIndex(), {}
    for id, words in changes:
        if words:
            index.put(id, Document(held.__setitem__(id, words) or words, None))
        elif held.pop(id, None):
            index.remove(id)
    for word in "xyz":
        found = index.search(SearchQuery([], None, [word]), 10, lambda _: True)
        assert sorted(found) == sorted(id for id, words in held.items() if word in words)


@given(st.text(st.sampled_from('from:to "“” a\n')))
def test_any_query_can_be_read(query):
    typed = parse(query)
    assert all(typed.phrases) and all(field in ("from", "to") and who for field, who in typed.people)
