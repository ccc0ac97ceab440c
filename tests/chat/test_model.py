import pytest
from langchain_core.messages import AIMessage, ToolMessage

from agent.chat.graph import MAX_STEPS, chat_graph
from agent.dining.sample_guide import TOWN
from agent.errors import ServiceError
from agent.memory.rules import Tastes
from agent.reflection.judge import CRITERIA
from agent.views.chat import ChatView
from tests.chat.replies import fact, reading, step
from tests.support.diner import answers, wished
from tests.support.model_server import TEXT, Raw


def judgement(**problems):
    verdicts = {f"{name}_passes": name not in problems for name in CRITERIA}
    return verdicts | {f"{name}_problem": problems.get(name, "") for name in CRITERIA}


def log(assistant):
    return [(entry.role, entry.content) for entry in assistant.recent(20)]


@pytest.fixture
def assistant(steward, model_server):
    model_server.script("ChatReading", reading())
    model_server.script(TEXT, "It is under the flowerpot.")
    return steward(base_url=model_server.url)


def test_the_answer_streams_and_only_the_two_messages_are_logged(assistant, model_server):
    told = assistant.remember("user", "The spare key is under the blue flowerpot.")
    assistant.new_conversation()
    model_server.script("ChatReading", reading("search_memory", "spare key"))
    ChatView(assistant).start_turn("chat", "Where is the spare key?").result()

    tokens = [note["text"] for note in assistant.turn.notes if note["kind"] == "token"]
    assert len(tokens) > 2 and "".join(tokens) == "It is under the flowerpot."
    assert told.content in model_server.prompts(TEXT)[0]
    assert log(assistant)[1:] == [("user", "Where is the spare key?"), ("assistant", "It is under the flowerpot.")]
    assert assistant.recent(1)[0].details["memories"] == [told.id]


def test_steps_are_ordinary_tool_calls(assistant, model_server):
    for text in ("one", "two", "three"):
        assistant.remember("user", text)
    model_server.script("ChatReading", reading("get_recent_messages", limit=2))
    _, call, result, answer = chat_graph.invoke({"messages": ["Recap?"]}, context=assistant.context)["messages"]
    assert isinstance(result, ToolMessage) and result.tool_call_id == call.tool_calls[0]["id"]
    assert "three" in result.text and "two" in result.text and "one" not in result.text
    assert isinstance(answer, AIMessage) and not answer.tool_calls


@pytest.mark.parametrize(("queries", "steps"), [("abcdefgh", MAX_STEPS), ("aa", 1)])
def test_a_model_that_never_stops_searching_is_stopped(assistant, model_server, queries, steps):
    model_server.script("ChatReading", reading(needs_more=True))
    model_server.script("ChatStep", *(step("search_memory", query, limit=-3) for query in queries))
    assert assistant.chat("Well?") == "It is under the flowerpot."
    assert len(assistant.recent(1)[0].details["tools"]) == steps


def test_the_model_reads_facts_and_they_replace_and_end_older_ones(assistant, model_server):
    def say(text, *facts):
        model_server.script("ChatReading", reading(facts=facts))
        assistant.chat(text)
        return assistant.context.preferences.typed(Tastes)

    assert say("One prawn puts me in hospital", fact("One prawn", "avoid_food", "Prawns")).avoid_food == ["prawns"]
    assert len(model_server.requests) == 2
    assert say("Sorry, I meant crab", fact("I meant crab", "avoid_food", "crab", replaces=1)).avoid_food == ["crab"]
    assert 'Known fact 1: "One prawn."' in model_server.prompts("ChatReading")[-1]
    assert say("Das ist vorbei", fact("ist vorbei", "ended", replaces=1)) == Tastes()


def test_no_pattern_overrules_the_model(assistant):
    assistant.chat("I'm vegetarian")
    assert not assistant.context.preferences.current("dining")


def test_facts_come_only_from_the_owners_own_words(assistant, model_server):
    model_server.script(TEXT, "I live in Oslo.")
    assistant.chat("Hello")
    model_server.script("ChatReading", reading(facts=[fact("I live in Oslo", "city", "Oslo")]))
    assistant.chat("Anything else?")
    assert "Oslo" not in model_server.prompts("ChatReading")[-1]
    assistant.chat("I live in Oslo. " + "And then some pasted text. " * 60)
    assert not assistant.context.preferences.current("dining")


def test_the_model_names_the_day_and_a_bad_one_is_sent_back(assistant, model_server):
    bad, good = (reading("get_free_time", first_day=day, start="9:30") for day in ("2030-02-30", "2030-05-14"))
    model_server.script("ChatReading", bad, good)
    assistant.chat("Habe ich nächsten Dienstag um halb zehn Zeit?")
    assert "Tuesday: 2030-05-14" in model_server.prompts("ChatReading")[0]
    assert "You are free on Tuesday 14 May, 09:30–10:00" in model_server.prompts(TEXT)[0]


def test_a_restaurant_answer_is_not_reworded(assistant, model_server):
    model_server.script("ChatReading", reading("find_restaurants"))
    model_server.script("DiningWish", wished(place=TOWN, foods=["pizza"]))
    model_server.script("DiningStep", answers("Try Slice of Luck.", "Slice of Luck"))
    assert assistant.chat(f"Pizza in {TOWN}?").startswith("Try Slice of Luck.")
    assert not model_server.prompts(TEXT)


def test_a_long_conversation_keeps_the_prompt_small(assistant, model_server):
    for number in range(14):
        assistant.remember("user", f"Report {number}. " + "The quarterly budget grew. " * 250)
    model_server.script("ChatReading", reading("search_memory", "budget", 99, needs_more=True))
    model_server.script("ChatStep", step("get_recent_messages", "", 99), step())
    assistant.chat("And the budget? " * 490)
    assert max(map(len, model_server.prompts())) < 12_500


@pytest.mark.parametrize(
    ("schema", "reply"),
    [("ChatReading", "nonsense"), (TEXT, Raw("down", 401)), (TEXT, Raw("It is", finish_reason=None))],
)
def test_a_failing_model_is_an_error_and_no_answer_is_logged(assistant, model_server, schema, reply):
    model_server.script(schema, reply)
    with pytest.raises(ServiceError):
        assistant.chat("Where is the key?")
    assert log(assistant) == [("user", "Where is the key?")]


@pytest.mark.parametrize(
    ("verdicts", "answer", "open_objection"),
    [
        ([judgement()], "First.", None),
        ([judgement(clarity="Too vague."), judgement()], "Second.", None),
        ([judgement(accuracy="Wrong.")], "Second.", "Accuracy: Wrong."),
        ([Raw("down", 401)], "First.", "Not judged."),
    ],
)
def test_the_judge_has_an_answer_revised(steward, model_server, verdicts, answer, open_objection):
    assistant = steward(base_url=model_server.url, judge_chat=True)
    model_server.script("ChatReading", reading())
    model_server.script(TEXT, "First.", "Second.")
    model_server.script("Judgement", *verdicts)
    ChatView(assistant).start_turn("chat", "Why is the sky blue?").result()

    assert log(assistant) == [("user", "Why is the sky blue?"), ("assistant", answer)]
    assert [note["text"] for note in assistant.turn.notes if note["kind"] == "token"] == [answer]
    objections = assistant.recent(1)[0].details["objections"]
    assert objections[0].startswith(open_objection) if open_objection else objections == []


def test_the_model_is_told_that_an_old_statement_has_since_changed(assistant, model_server):
    kept, ended = fact("I drive a van"), fact("Sold it", "ended", replaces=1)
    model_server.script("ChatReading", reading(facts=[kept]), reading(facts=[ended]), reading("search_memory", "van"))
    for text in ("I drive a van", "Sold it", "What do I drive?"):
        assistant.chat(text)
    assert "“I drive a van” (since changed)" in model_server.prompts(TEXT)[-1]


def test_what_the_model_itself_calls_a_question_teaches_nothing(assistant, model_server):
    model_server.script(
        "ChatReading", reading(facts=[fact("Am I vegan", "diet", "vegan")]) | {"message_is": "question"}
    )
    assistant.chat("Am I vegan?")
    assert not assistant.context.preferences.current("dining")


def test_a_standing_order_becomes_a_typed_rule(assistant, model_server):
    model_server.script("ChatReading", reading(facts=[fact("Keine Termine vor elf", "meeting_rule")]))
    model_server.script("StatedRules", {"rules": [{"name": "earliest", "value": "11:00"}]})
    assistant.chat("Keine Termine vor elf")
    assert assistant.preferences()[-1].rule.value == "11:00"
