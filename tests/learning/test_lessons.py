from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agent.errors import InputError
from agent.mail.learning.lessons import learn, undo
from agent.memory.preferences import Origin, Proposal
from agent.memory.rules import Style

BY_HAND = Origin(summary="On the Memory page")
ACTIONS = ["write_email", "schedule_meeting", "Question", "notify"]


@pytest.mark.parametrize(
    ("action", "answer", "fields", "classification"),
    [
        *((action, "ignore", {}, "notify") for action in ACTIONS[:3]),
        ("notify", "ignore", {}, "ignore"),
        ("notify", "response", {"feedback": "say thanks"}, "respond"),
        ("move", "move", {"moved_to": "ignore"}, "ignore"),
    ],
)
def test_what_teaches_triage(room, action, answer, fields, classification):
    decision = room.teach(action, answer, **fields)
    assert room.rules() == [f"classification={classification}"]
    assert decision.learned == [room.preferences.current()[-1].text]


def test_accepting_and_just_once_teach_nothing(room):
    before = room.snapshot()
    for action in ACTIONS:
        room.teach(action, "accept")
        room.teach(action, "ignore", just_once=True)
        room.teach(action, "response", feedback="shorter", just_once=True)
    assert room.snapshot() == before


def test_skipping_the_reply_after_sending_the_invitation_teaches_nothing(room):
    room.teach("schedule_meeting", "accept")
    assert room.teach("write_email", "ignore").lesson == "none"
    assert room.rules() == []


def test_a_contradiction_replaces_and_a_repeat_adds_no_copy(room):
    room.tell("more formal")
    assert room.tell("Too casual").learned == []
    room.tell("less formal")
    room.teach("notify", "ignore")
    room.teach("notify", "ignore")
    room.teach("move", "move", moved_to="respond")
    assert room.rules() == ["tone=casual", "classification=respond"]
    assert [len(p.history) for p in room.preferences.current() if p.rule] == [2, 2]


def test_a_meeting_length_takes_the_place_of_the_default(room):
    room.tell("Make it 20 minutes", "schedule_meeting")
    assert [p.text for p in room.preferences.current("calendar")] == ["Keep meetings to 20 minutes."]


def test_hours_that_would_leave_no_time_replace_the_older_bound(room):
    room.tell("I like my meetings after 2pm", "schedule_meeting")
    room.tell("I prefer meetings before noon", "schedule_meeting")
    assert room.rules() == ["latest=12:00"]


def test_a_wish_about_one_sender_holds_for_that_sender(room):
    room.tell("more formal")
    assert room.preferences.typed(Style, "ines@quarry.example").tone == "formal"
    assert room.preferences.typed(Style, "ken@quarry.example").tone == "neutral"


def test_feedback_that_cannot_be_applied_is_flagged_and_not_learned(room):
    decision = room.tell("Shorter. Write in Spanish.")
    assert decision.not_applied == "Write in Spanish."
    assert decision.learned == ["With ines@quarry.example: Keep replies short."]


def test_an_answer_is_offered_for_a_similar_question_until_undone(room):
    question = "Ines asks: “Which region does the staging cluster run in?” What should I answer?"
    decision = room.teach("Question", "response", proposed={"content": question}, feedback="Frankfurt")
    assert room.answers.similar("Ken asks: “What region is staging hosted in?” What should I answer?") == ["Frankfurt"]
    assert room.answers.similar("Ines asks: “Which hotel did you book?” What should I answer?") == []
    undo(room, decision.id)
    assert room.answers.similar(question) == []


def test_lessons_at_once_lose_nothing(room):
    ids = [room.record("write_email", "response", feedback=f'never say "word{n}"') for n in range(12)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda id: learn(room, id), ids * 2))
    assert sorted(room.rules()) == sorted(f"avoid_phrase=word{n}" for n in range(12))


def test_a_lesson_run_again_after_a_crash_adds_nothing_and_overrules_nothing(room):
    first = room.tell("shorter and more formal")
    room.tell("less formal")
    before = room.snapshot()
    room.decisions.update(first.id, lesson="pending", learned=[])
    learn(room, first.id)
    assert room.snapshot() == before
    assert room.decisions.get(first.id) == first


def test_undo_leaves_later_lessons_and_is_not_learned_again(room):
    first = room.tell("shorter and more formal")
    room.tell("less formal, and sign off with Cheers")
    undo(room, first.id)
    learn(room, first.id)
    assert room.rules() == ["tone=casual", "sign_off=Cheers,"]


FEEDBACK = ["shorter", "longer", "write in Spanish", "meetings of 20 minutes", "I prefer meetings before noon"]
FEEDBACK += ["no meetings before 2pm", "no meetings on Fridays", "Fridays are fine again"]


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(FEEDBACK), min_size=1, max_size=4), st.randoms())
def test_undoing_lessons_in_any_order_restores_memory_exactly(room, feedback, random):
    before = room.snapshot()
    ids = [room.tell(words).id for words in feedback]
    for id in random.sample(ids, len(ids)):
        undo(room, id)
    assert room.snapshot() == before


def test_restoring_a_preference_retires_its_rival(room):
    room.tell("I prefer meetings before noon", "schedule_meeting")
    mornings = room.preferences.current()[-1]
    room.tell("no meetings before 2pm", "schedule_meeting")
    room.preferences.restore(mornings.id, BY_HAND)
    assert room.rules() == ["latest=12:00"]


def test_a_preference_can_be_reworded(room):
    room.tell("always shorter")
    old = room.preferences.current()[-1]
    new = room.preferences.learn(Proposal(topic="response", text="Be brief.", rule=old.rule, replaces=old.id), BY_HAND)
    assert [revision.text for revision in new.history] == ["Keep replies short.", "Be brief."]


def test_forgetting_removes_a_preference_with_its_history(room):
    room.tell("sign off with Cheers")
    room.tell("sign off with Warmly")
    id = room.preferences.current()[-1].id
    room.preferences.forget(id)
    assert "Cheers" not in str(room.storage.store.search(("steward", "preferences"), limit=100))
    with pytest.raises(InputError, match="no longer exists"):
        room.preferences.restore(id, BY_HAND)
