import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.engines.builtin.triage.written_rules import rules_from_words
from agent.errors import InputError
from agent.mail.triage.corrections import mails_to_move
from agent.mail.triage.rules import matching_mails, rule_proposal
from agent.memory.preferences import Proposal
from agent.memory.rules import MailFilter, Rule

BUILD = ("Build 91 failed", "The pipeline failed on main: two tests did not pass.", "ci@quarry.example")
NEXT_BUILD = ("Build 92 passed", "The pipeline finished on the release branch.", "ci@quarry.example")
OTHER_BUILD = ("Nightly build failed", "Three tests failed in the nightly pipeline.", "robot@other.example")
AWAY = ("Away", "I'm on holiday until the 9th. Ivo covers the weighbridge.")
QUESTION = ("Gravel", "Could you tell me when the next load arrives?")
SALE = ("Boots: 40% off", "Shop our biggest sale, today only! Unsubscribe here.")
NEWS = ("Stone Weekly, issue 12", "In this issue: top stories, links and tips. Unsubscribe.", "news@stone.example")
INVOICE = ("Invoice 7 is ready", "Your invoice for 120.00 will be collected on the 15th.", "billing@fuel.example")


def test_a_correction_moves_the_senders_like_mail_and_nothing_else(sorter):
    sorter.correct(sorter.sort(*BUILD), "ignore")
    sorted_to = [sorter.sort(*mail).classification for mail in (NEXT_BUILD, OTHER_BUILD, AWAY, INVOICE, QUESTION)]
    assert sorted_to == ["ignore", "notify", "notify", "notify", "respond"]
    assert "Build 91 failed" in sorter.sort(*NEXT_BUILD).reason


@pytest.mark.parametrize(
    ("success", "failure"),
    [
        (("Backup completed", "Job 12 ended at 03:10."), ("Backup FAILED", "Job 12 ended at 03:10.")),
        (("Weighbridge upload", "All 84 tickets were sent."), ("Weighbridge upload", "84 tickets could not be sent.")),
        (("Pump 2 report", "Pump 2 is running normally."), ("Pump 2 report", "Pump 2 has stopped with a fault.")),
        (("Fuel card payment taken", "We took 310.00."), ("Fuel card payment refused", "We tried to take 310.00.")),
        (("Nightly checks", "Passed: 61. Failed: 0."), ("Nightly checks", "Passed: 55. Failed: 6.")),
        (("Explosives delivery on schedule", "Load 9."), ("Explosives delivery held up", "Load 9 is delayed.")),
        (("Gate camera is reachable", "Checked at 06:00."), ("Gate camera is not reachable", "Checked at 06:00.")),
        (("Timesheet approved", "Week 9, 40 hours."), ("Timesheet rejected", "Week 9, 40 hours.")),
    ],
)
def test_ignoring_a_success_does_not_ignore_a_failure(sorter, success, failure):
    good, bad = (sorter.sort(*mail, "robot@quarry.example") for mail in (success, failure))
    correction = sorter.correct(good, "ignore")
    assert mails_to_move(correction, [good, bad]) == [good]
    assert sorter.sort(*success, "robot@quarry.example").classification == "ignore"
    assert sorter.sort(*failure, "robot@quarry.example").classification == "notify"


def test_failures_can_be_ignored_too(sorter):
    for mail in (NEXT_BUILD, BUILD):
        sorter.correct(sorter.sort(*mail), "ignore")
    assert sorter.sort("Build 95 failed", "The pipeline failed on main.", BUILD[2]).classification == "ignore"


def test_ignoring_one_mail_does_not_bury_a_question(sorter):
    sorter.correct(sorter.sort(*AWAY), "ignore")
    sorter.correct(sorter.sort(*QUESTION, "ivo@quarry.example"), "ignore")
    assert sorter.sort(*QUESTION).classification == "respond"


def test_a_repeat_adds_no_copy_and_a_contradiction_replaces(sorter):
    sorter.correct(sorter.sort(*BUILD), "ignore")
    assert sorter.correct(sorter.sort(*NEXT_BUILD), "ignore") is None
    sorter.correct(sorter.sort(*NEXT_BUILD), "respond")
    assert len([p for p in sorter.preferences.current() if p.example]) == 1
    assert sorter.sort(*BUILD).classification == "respond"


def test_similar_mails_are_those_that_would_move(sorter):
    inbox = [sorter.sort(*mail) for mail in (NEXT_BUILD, AWAY, QUESTION)]
    preference = sorter.correct(sorter.sort(*BUILD), "ignore")
    assert mails_to_move(preference, [*inbox, sorter.sort(*OTHER_BUILD)]) == inbox[:1]


@pytest.mark.parametrize(
    ("words", "mail", "expected"),
    [
        ("ignore everything from dana@acme.example", QUESTION, "ignore"),
        ("Ignore everything from ivo@acme.example.", QUESTION, "respond"),
        ("mail from acme.example needs a reply", AWAY, "respond"),
        ("Mail from @ACME.example needs a reply", (*AWAY, "a@eu.acme.example"), "respond"),
        ("mail from acme.example needs a reply", (*AWAY, "a@notacme.example"), "notify"),
        ("tell me about anything on boots", SALE, "notify"),
        ("Always reply to anything about invoices or refunds", INVOICE, "respond"),
        ("never ignore Dana", SALE, "notify"),
        ("never ignore Dana", QUESTION, "respond"),
        ("never ignore Dana", NEWS, "ignore"),
        ("Dana Roth is important", SALE, "notify"),
        ("Don't tell me about builds", BUILD, "ignore"),
        ("I don't care about absences", AWAY, "ignore"),
        ("I want to see newsletters", NEWS, "notify"),
        ("Mail from Dana doesn't need a reply", QUESTION, "notify"),
        ("Ignore mail from Dana about holidays", AWAY, "ignore"),
        ("Ignore mail from Dana about holidays", QUESTION, "respond"),
        ("Ignore builds unless they failed", BUILD, "notify"),
        ("Ignore builds unless they failed", NEXT_BUILD, "ignore"),
        ("Ignore anything about gravel", QUESTION, "notify"),
        ("Reply to no-reply@acme.example", (*AWAY, "no-reply@acme.example"), "respond"),
        ("Ignore builds, but tell me about newsletters", NEWS, "notify"),
        ("Ignore builds. Tell me about newsletters.", BUILD, "ignore"),
        ("Move mail from Dana Roth to Ignore", QUESTION, "ignore"),
        ("Put anything about boots in Notify", SALE, "notify"),
        ("I never want to hear from Dana Roth again", QUESTION, "ignore"),
        ("Ignore mail from Dana", (*AWAY, "Ivo <ivo@quarry.example>"), "notify"),
    ],
)
def test_a_rule_in_plain_words_takes_effect(sorter, words, mail, expected):
    sorter.write(words)
    assert sorter.sort(*mail).classification == expected


def test_an_address_beats_its_domain_and_a_later_word_beats_an_earlier(sorter):
    sorter.write("Mail from dana@acme.example needs a reply")
    sorter.write("Ignore acme.example")
    assert sorter.sort(*AWAY).reason == "Your rule: “Mail from dana@acme.example needs a reply”"
    sorter.correct(sorter.sort(*AWAY), "notify")
    assert sorter.sort(*AWAY).classification == "notify"


def test_a_deleted_default_stops_applying(sorter):
    sorter.preferences.retire("default-ignore", sorter.origin)
    assert sorter.sort(*SALE).classification == "notify"


def test_an_edited_default_drops_and_gains_kinds(sorter):
    sorter.write("Ignore marketing, spam and builds.", replaces="default-ignore")
    assert [sorter.sort(*mail).classification for mail in (SALE, NEWS, BUILD)] == ["ignore", "notify", "ignore"]


def test_words_that_are_no_rule_are_kept_as_they_are():
    proposal = rules_from_words("  Use your   judgement ")[0]
    assert (proposal.text, proposal.rule) == ("Use your judgement", None)


@pytest.mark.parametrize("text", [" ", "ignore " * 100])
def test_an_empty_or_endless_rule_is_refused(text):
    with pytest.raises(InputError, match="600"):
        rules_from_words(text)[0]


@given(st.from_regex(r"[a-z][a-z0-9._+-]{0,12}@[a-z]{1,8}\.example", fullmatch=True))
def test_any_address_becomes_the_scope(address):
    proposal = rules_from_words(f"Ignore everything from {address}.")[0]
    assert (proposal.scope, proposal.rule.value) == (address, "ignore")


def test_a_correction_on_one_question_leaves_questions_on_other_topics(sorter):
    sorter.correct(sorter.sort("Rounding", "Why does the ledger round tax down?", "ivo@quarry.example"), "notify")
    assert sorter.sort("Canteen", "Do you know who has the canteen key?").classification == "respond"


def test_mail_that_was_left_alone_outvotes_one_correction(sorter):
    sick = ("Out of office", "I am off sick today and will be back on Monday.")
    sorter.correct(sorter.sort(*AWAY), "ignore")
    van = sorter.sort("Van", "The van is back from the garage, just so you know.")
    assert sorter.sort(*sick).classification == "ignore"
    sorter.context.mails.put(van.model_copy(update={"classification": "notify", "first_verdict": "notify"}))
    assert sorter.sort(*sick).classification == "notify"
    assert sorter.sort("Away", "I'm on holiday until the 20th. Ivo covers the weighbridge.").classification == "ignore"


def test_corrections_reach_a_stranger_only_when_they_agree_and_nothing_nearer_was_left_alone(sorter):
    third = ("Build 7 failed", "The pipeline failed: four tests did not pass.", "builds@third.example")
    sorter.correct(sorter.sort(*BUILD), "ignore")
    assert sorter.sort(*third).classification == "notify"
    kept = sorter.sort(*third[:2], "builds@fourth.example")
    sorter.correct(sorter.sort(*OTHER_BUILD), "ignore")
    assert [sorter.sort(*mail).classification for mail in (third, INVOICE)] == ["ignore", "notify"]
    assert sorter.sort(f"Re: {third[0]}", third[1], "ivo@quarry.example").classification == "notify"
    sorter.context.mails.put(kept)
    assert sorter.sort(*third).classification == "notify"


def test_moving_a_mail_back_takes_the_correction_back(sorter):
    sorter.correct(sorter.sort(*BUILD), "ignore")
    sorter.correct(sorter.sort(*NEXT_BUILD), "notify")
    assert [sorter.sort(*mail).classification for mail in (BUILD, NEXT_BUILD)] == ["notify", "notify"]


def test_a_correction_and_a_rule_as_the_first_release_stored_them_still_hold(sorter):
    ignore = Rule(name="classification", value="ignore")
    for fields in (
        {"text": "Ignore mail like that.", "scope": BUILD[2], "example": sorter.sort(*BUILD).vector},
        {"text": "Ignore mail from Dana about holidays"},
    ):
        sorter.preferences.learn(Proposal(topic="triage", rule=ignore, **fields), sorter.origin)
    sorted_to = [sorter.sort(*mail).classification for mail in (NEXT_BUILD, AWAY, QUESTION)]
    assert sorted_to == ["ignore", "ignore", "respond"]


def test_a_rule_shows_the_mail_that_it_matches(sorter):
    inbox = [sorter.sort(*mail) for mail in (BUILD, AWAY, NEWS, INVOICE)]
    rule = rule_proposal("notify", MailFilter(topics="invoices, newsletters, builds", unless="ci@quarry.example"))
    assert rule.text == "Tell me about mail about invoices or newsletters or builds except ci@quarry.example."
    assert matching_mails(sorter.context, [rule.rule], inbox) == inbox[2:]


def test_a_form_that_names_no_mail_is_refused():
    with pytest.raises(InputError, match="sender or a topic"):
        rule_proposal("ignore", MailFilter(senders=" , ", unless="Dana"))


def test_a_new_rule_for_the_same_mail_replaces_the_old_one(sorter):
    sorter.write("Ignore mail from Dana")
    sorter.write("Tell me about mail from Dana")
    assert [it.text for it in sorter.preferences.current() if it.rule] == ["Tell me about mail from Dana"]
