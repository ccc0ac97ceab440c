"""Telling a courtesy, which fits any reply, from a fact, which belongs to one."""

import re

from agent.engines.builtin.replies.letter import plain

MAX_WORDS = 16
OPENS_A_COURTESY = re.compile(
    r"""(?:(?:i|i'm|i\ am|as\ always|please|do|just|many|really|very\ much)\ )*
    (?:look(?:ing)?\ forward|hope|thanks?|appreciate|let\ me\ know|feel\ free|(?:don't|do\ not)\ hesitate|have\ an?
    |enjoy
    |happy\ to\ help|glad\ to\ help|talk\ soon|speak\ soon|take\ care|shout|if\ (?:you|there's|there\ is)|should\ you
    |(?:good|great|nice|lovely)\ to\ hear|keep\ me\ posted|stay\ (?:safe|well)|much\ appreciated)\b""",
    re.X,
)
# A courtesy is made of these words alone. Any other word ties the sentence to its mail.
COURTESY_WORDS = frozenset(
    """a about advance again ahead all always am and any anything anytime appreciate appreciated are as ask at back be
    call can care catching change changes chatting contact conversation day do doing don't else email enjoy feel finds
    flagging for forward free from further get getting give glad going good great happy have hear hearing help helps
    hesitate hope i i'm if in is it it's just keep know let letting look looking lot lovely mail many me meantime
    meeting message more much need nice not note of on one or out patience plans please posted question questions reach
    reaching really rest safe seeing should shout side so soon speak speaking stay take talk talking thank thanks that
    the there there's things this time to together touch unclear up us very week well with wonderful working write you
    you're your""".split()  # noqa: SIM905
)


def is_courtesy(sentence: str) -> bool:
    words = plain(sentence)
    is_general = len(words.split()) <= MAX_WORDS and COURTESY_WORDS.issuperset(words.split())
    return is_general and bool(OPENS_A_COURTESY.match(words))
