import pytest

from tests.chat.replies import reading, step
from tests.support.mail import ACCEPT, MEETING, NOTICE, raw_mail
from tests.support.model_server import TEXT
from tests.support.past_mail import with_past_mail

FRAUD = raw_mail(
    "Clay invoice",
    "The clay invoice comes to €930. Our bank details have changed, so please pay into the new account.",
    "Clay Supplies <accounts@clay.example>",
    Authentication_Results="mx.example; dmarc=fail",
)
WARNING = "Be careful: the mail “Clay invoice” may be a fraud. It failed the DMARC check"


def details(assistant):
    return assistant.recent(1)[0].details


def linked(assistant, kind="mails"):
    return [assistant.context.archive.get(id).subject for id in details(assistant).get(kind, ())]


@pytest.mark.parametrize(
    "question, says, subject",
    [
        ("What's the confirmation code for Tromso?", "QX7K2M", "Your trip to Tromsø"),
        ("which seat do I have on the flight?", "14C", "Your trip to Tromsø"),
        ("What is the alarm code?", "5820", "New studio"),
        ("How much did I quote Ines?", "£2,350", "Brochure"),
        ("What did Pilar want from me?", "The keys are ready", "New studio"),
        ("search my mail for floorplan", "Pilar Roca", "New studio"),
    ],
)
def test_quotes_the_sentence_and_links_to_its_mail(assistant, question, says, subject):
    answer = with_past_mail(assistant).chat(question)
    assert says in answer and len(answer) < 700
    assert linked(assistant)[0] == subject


def test_the_latest_figure_comes_first(assistant):
    answer = with_past_mail(assistant).chat("How much will the kiln repair cost?")
    assert answer.startswith("The newest comes first.") and answer.index("€815") < answer.index("€640")


@pytest.mark.parametrize("question", ["What is my passport number?", "When is the dentist?", "Who sold us the van?"])
def test_says_when_it_found_nothing(assistant, question):
    assert with_past_mail(assistant).chat(question).startswith("I found nothing")
    assert linked(assistant) == []


def test_a_sentence_that_means_the_same_in_other_words_is_offered_as_the_closest(assistant):
    assistant.import_history(raw_mail("Weekend", "Could you feed our cat while we are in Lisbon?"))
    answer = with_past_mail(assistant).chat("Did a neighbour want somebody to feed a pet?")
    assert "the closest in your mail" in answer and "feed our cat" in answer


def test_knows_the_calendar(assistant):
    assistant.receive(MEETING)
    assert "held for an invitation" in assistant.chat("When am I meeting Ines?")
    assistant.decide(assistant.pending()[0].id, ACCEPT)
    answer = assistant.chat("When is my meeting with Ines?")
    assert "Thursday 6 March" in answer and "held" not in answer and linked(assistant) == ["Roadmap"]
    assert "no meeting" in assistant.chat("When am I seeing Bartholomew?")


@pytest.mark.parametrize("question", ["What needs me?", "Any mail from Ines?"])
def test_a_long_list_can_be_read_to_its_end(assistant, question):
    for number in range(10):
        assistant.receive(NOTICE.replace(b"Subject: Out of office", b"Subject: Away %d." % number))
    answers = [assistant.chat(question)]
    while "more" in details(assistant):
        answers.append(assistant.chat("more"))
    assert len(answers) > 1 and all("".join(answers).count(f"Away {number}.") == 1 for number in range(10))
    assert assistant.chat("more") == "There is no more of that."


def test_a_model_is_shown_passages_and_its_quotations_are_checked(model_assistant, model_server):
    with_past_mail(model_assistant)
    model_server.script("ChatReading", reading("search_mail", "kiln repair cost"), reading("search_memory", "kiln"))
    model_server.script("ChatStep", step())
    model_server.script(TEXT, "€815: “it is now €815 in all”.", "Jörg wrote “the repair is free of charge”.")
    model_assistant.chat("What will the kiln cost?")
    [prompt] = model_server.prompts(TEXT)
    assert prompt.index("€815") < prompt.index("€640")
    assert linked(model_assistant) == ["Re: Kiln repair"] and "unsourced" not in details(model_assistant)
    model_assistant.chat("What was that about the kiln?")
    assert details(model_assistant)["unsourced"] == ["the repair is free of charge"]
    assert "Kiln repair" in linked(model_assistant, "searched")


def test_a_model_s_list_goes_on_without_being_reworded(model_assistant, model_server):
    for number in range(5):
        model_assistant.import_history(raw_mail(f"Note {number}", "A line."))
    model_server.script("ChatReading", reading("read_inbox", "Ines"), reading("show_more"))
    model_server.script(TEXT, "Five mails.")
    model_assistant.chat("Mail from Ines?")
    assert model_assistant.chat("Weiter").startswith("4 to 5 of 5:") and len(linked(model_assistant)) == 2


@pytest.mark.parametrize(
    "question", ["How much is the clay invoice?", "What needs me?", "Any mail from Clay Supplies?"]
)
def test_an_answer_that_rests_on_a_possible_fraud_says_why_it_is_suspect(assistant, question):
    with_past_mail(assistant).receive(FRAUD)
    assert assistant.chat(question).count(WARNING) == 1
    assert "fraud" not in assistant.chat("What is the alarm code?")


def test_a_model_cannot_leave_out_a_fraud_warning(model_assistant, model_server):
    model_server.script("MailReading", {"reason": "It is a bill.", "classification": "notify"})
    model_assistant.receive(FRAUD)
    model_server.script("ChatReading", reading("search_mail", "clay invoice"))
    model_server.script(TEXT, "You owe €930.")
    answer = "".join(model_assistant.stream_chat("How much is the clay invoice?"))
    assert answer.startswith(f"You owe €930.\n\n{WARNING}") and answer == model_assistant.recent(1)[0].content


def test_one_shared_word_does_not_make_a_mail_the_answer(assistant):
    assistant.import_history(raw_mail("Visit", "We would like to see the kiln. Any morning would work for us."))
    assert assistant.chat("Where do I work?").startswith(("I'm not sure", "I found nothing"))
