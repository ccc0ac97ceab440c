"""Whom a lesson about style is for: the recipient first, then their organisation, and last everyone."""

from collections.abc import Iterator

from agent.memory.preferences import Origin, Preference, Preferences, Proposal
from agent.memory.rules import Rule

COLLEAGUES_WHO_AGREE = 2
PEOPLE_WHO_AGREE, ORGANISATIONS_AMONG_THEM = 3, 2  # so that a family's "Love" never reaches a client
AGREED = "You write this way to several people"

# Anyone can get an address from these providers. The first are known by name, under any country's ending.
_BRANDS = "gmail googlemail outlook hotmail live msn yahoo ymail aol gmx yandex protonmail proton fastmail icloud zoho"
_DOMAINS = """me.com mac.com pm.me mail.com email.com hey.com duck.com tuta.com tuta.io tutanota.com mailbox.org
posteo.de web.de t-online.de freenet.de orange.fr free.fr wanadoo.fr laposte.net sfr.fr libero.it virgilio.it mail.ru
bk.ru inbox.ru seznam.cz wp.pl o2.pl onet.pl qq.com 163.com 126.com sina.com naver.com daum.net rediffmail.com
comcast.net att.net verizon.net sbcglobal.net cox.net btinternet.com sky.com virginmedia.com bigpond.com bluewin.ch
ziggo.nl telenet.be shaw.ca rogers.com uol.com.br"""
FREE_MAIL = frozenset(f"{_BRANDS} {_DOMAINS}".split())


def organisation(address: str) -> str:
    """The scope "@domain", or nothing for an address at a free-mail provider."""
    domain = address.partition("@")[2]
    return "" if not domain or domain in FREE_MAIL or domain.partition(".")[0] in FREE_MAIL else f"@{domain}"


def scopes_for(address: str) -> list[str]:
    """From the narrowest to the widest."""
    return [*filter(None, (address, organisation(address))), ""]


def width(scope: str) -> int:
    return 2 if not scope else 1 if scope.startswith("@") else 0


def with_scope(proposal: Proposal, scope: str) -> Proposal:
    """A copy of the proposal with this scope.

    A rule's text names the scope too, because prompts and `preferences()` show only the text.
    """
    text = proposal.text.removeprefix(f"With {proposal.scope}: ")
    text = f"With {scope}: {text}" if scope and proposal.rule else text
    return proposal.model_copy(update={"scope": scope, "text": text})


def learn_style(
    preferences: Preferences, proposal: Proposal, person: str, origin: Origin, may_widen: bool = True
) -> None:
    """Learn a style preference for `person`.

    It is widened to their organisation or to everyone if the owner has taught the same for enough other people.
    """
    preferences.learn(proposal, origin)
    if not (rule := proposal.rule):
        return
    for other in _on_subject(preferences, rule):
        if other.covers(person) and width(other.scope) < width(proposal.scope) and other.rule != rule:
            preferences.retire(other.id, origin)  # it would hide the new one
    if may_widen and person and proposal.scope == person:
        for scope in _agreed(_on_subject(preferences, rule), rule, person):
            preferences.learn(with_scope(proposal, scope), origin.model_copy(update={"summary": AGREED}))


def _agreed(held: list[Preference], rule: Rule, person: str) -> Iterator[str]:
    """The wider scopes in which most people have this rule, and the owner has not set another."""
    for scope in scopes_for(person)[1:]:
        people = [it for it in held if width(it.scope) == 0 and it.scope.endswith(scope)]
        agree = [it.scope for it in people if it.rule == rule]
        organisations = len(set(map(organisation, agree)) - {""})
        are_several = len(agree) >= PEOPLE_WHO_AGREE and organisations >= ORGANISATIONS_AMONG_THEM
        is_set = any(it.scope == scope and it.history[-1].origin.summary != AGREED for it in held)
        if (len(agree) >= COLLEAGUES_WHO_AGREE if scope else are_several) and 2 * len(agree) > len(people):
            yield from () if is_set else (scope,)


def _on_subject(preferences: Preferences, rule: Rule) -> list[Preference]:
    return [it for it in preferences.current("response") if it.rule and it.rule.subject == rule.subject]
