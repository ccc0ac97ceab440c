"""What a message wants, for the built-in engine: first by its wording, then by the example that it is most like."""

from functools import partial

from agent.dining.vectors import Embed
from agent.engines.builtin.chat.clauses import FILLER, is_question, spell_out
from agent.engines.builtin.chat.likeness import most_like
from agent.engines.builtin.dining.senses import sense_of
from agent.engines.builtin.dining.wishes import is_about_dining
from agent.engines.builtin.english import verbose

ALIKE = 0.62  # the similarity to an example from which a message is taken to mean the same
PLEASE = r"^(?:(?:can|could|would|will)\syou\s(?:please\s)?|help\sme\s|I\s(?:want|need)\syou\sto\s)?"
MAIL = r"(?:e-?mails?|mails?|inbox)"
ME = verbose(r"\b(?:I|my|me|mine|we|our)\b")
TELLS = verbose(r"(?:I(?!\s(?:want|need|wonder|would|forg[eo]t)\b)|my|the|our|we|\w+\s(?:is|was|has))\s")

# The first that fits wins. A group called `query` goes to the tool.
WORDINGS = [
    ("more", verbose(r"^(?:show\s(?:me\s)?)?(?:more|the\srest|go\son|continue|next(?:\spage)?)(?:,?\splease)?\W*$")),
    ("forget", verbose(rf"{PLEASE}(?:forget|erase|delete)\b")),
    ("recent", verbose(r"""
        \bwhat\s(?:did|was|were|have)\s(?:I|we|you)\s(?:just\s|been\s|last\s)?
          (?:say|said|saying|ask|asked|discuss\w*|(?:talk|chat)\w*\sabout)
          (?:\s(?:you|me|earlier|before|last|time|so|far))*\W*$
        | ^what\sdid\s(?:I|we)\s(?:say|tell\syou|discuss|talk\sabout)\s(?:yesterday|today)\W*$
        | \b(?:last|recent|previous|latest)\s(?:\w+\s)?(?:messages?|question|conversation|chat)\W*$ | ^recap\b
    """)),
    ("about me", verbose(r"\b(?:know|remember|learne?[dt]|tell\sme)\sabout\s(?:me|myself)\b|^who\sam\sI\W*$")),
    ("about me", verbose(r"\b(?:what\sare|show|list|tell)\b.{0,12}\bmy\s(?P<query>(?:\w+\s)?)(?:preferences|rules)\b")),
    ("mail", verbose(rf"{PLEASE}(?:search|find|look)\s(?:\w+\s){{0,2}}{MAIL}\s(?:for|about|with)\s(?P<query>.*\S)")),
    ("recall", verbose(r"""
        \b(?: (?:did|have)\s(?:I|we|you)\s(?:ever\s)?(?:say|said|tell|told|mention\w*|ask\w*|talk\w*|discuss\w*)
            | you\s(?:remember|recall|know(?=\sabout|\smy)) | ^remember | remind\sme(?!\sto\b)
            | search\s(?:your\s|my\s)?memory )
        (?:\s(?:you|me|anything|about|of|for))*\s(?P<query>.*\w)
    """)),
    ("picks", verbose(r"\b(?:did\syou|you\shad|that\syou)\s(?:recommend|suggest)|\byou\s(?:recommended|suggested)")),
    ("inbox", verbose(rf"{PLEASE}(?:summari[sz]e|sum\sup|check|read)\s(?:my\s|the\s|today's\s)?{MAIL}\W*$")),
    ("set up", verbose(r"""
        \b(?:connect|link|add|import|upload|set\sup|sync|hook\sup)\s(?:to\s)?(?:my\s|an?\s|the\s)?(?:own\s|google\s|language\s)?
        (?:gmail|outlook|e?-?mails?|mailbox|inbox|calendar|model|api\skey|openai|ollama)(?:\saccount)?\W*$
    """)),
    ("privacy", verbose(r"\bmy\s(?:data|e?mails?)\s(?:\w+\s)?(?:private|safe|secure|stored|kept|go)\b|^privacy\b")),
    ("why sorted", verbose(r"^why\s(?:did\syou|was|were|is)\b.{0,60}\b(?:ignor|sort|mark|flag|hid|classif)")),
    ("task", verbose(rf"""{PLEASE}(?: write|draft|compose|translate|summari[sz]e|explain|calculate|solve|rewrite
        | proofread|brainstorm|compare|convert|define|describe|generate|create|debug|tell\sme\sa )\b""")),
    ("act", verbose(rf"""{PLEASE}(?: send|reply|forward|approve|accept|cancel|reschedule|remind\sme|set\s(?:a|an|up)
        | (?:schedule|book|arrange)\s(?:an?\s)?(?:meeting|call|appointment) )\b""")),
    ("waiting", verbose(r"""
        \bwho\s(?:still\s)?(?:ha(?:s|ve)(?:n't|nt|\snot)|did(?:n't|\snot)|owes\sme)\s(?:\w+\s)?(?:repl|answer|respon|got|written)
        | \b(?:am\sI|I\sam)\s(?:still\s)?waiting\s(?:for|on|to\shear)\b
    """)),
    ("promised", verbose(r"^what\s(?:did|have)\sI\spromised?\W*$|\bmy\spromises\b")),
    ("due", verbose(r"^(?:what(?:'s|\sis)|(?:is\s)?anything)\s(?:over)?due\b|\bmy\s(?:reminders|deadlines)\b")),
    ("open", verbose(r"\b(?:my|any|open)\sfollow-?ups\b")),
    ("meetings", verbose(r"""
        ^(?:when|what\stime|what\sday|where)(?:'s|\s(?:is|am|are|do))\s
        (?:(?:I|we)\s(?:meet|meeting|see|seeing)
          | (?:my|the|our)\s(?:next\s)?(?:meeting|call|lunch|dinner)\s(?:with|about))
        (?:\swith)?\s(?P<query>.*\w)
    """)),
    ("inbox", verbose(rf"(?:\b{MAIL}|messages?|^anything|heard)\s(?:new\s|back\s)?(?:from|about)\s(?P<query>.*\w)")),
    ("inbox", verbose(r"""
        ^what\s(?:did|does)\s(?!I\b|we\b|you\b|my\b)(?P<query>.{1,40}?)\s(?:want|need|ask|write)
        (?:\s(?:from\s|to\s)?me|\sfor)*\W*$
    """)),
    ("inbox", verbose(r"^(?:did|has)\s(?P<query>.{1,40}?)\s(?:write|written|repl(?:y|ied)|e?-?mail(?:ed)?)\b")),
    ("inbox", verbose(rf"""
        \bneeds?\s(?:me|my\s(?:attention|approval|reply|answer))\b | \bwaiting\s(?:for|on)\s(?:me|my)\b | \bapprovals?\b
        | \b(?:my|the|any|new|unread|many)\s{MAIL}\b(?!\s(?:address|password)) | ^inbox\b
        | \b(?:should\sI|I\sshould|I\s(?:need|have)\sto)\s
          (?:look\sat|deal\swith|answer|reply|handle|review|do\s(?:today|now))
        | \bI\sowe\s.{{0,20}}(?:reply|answer) | ^(?:is\sthere\s)?anything\s(?:new\s)?for\sme
    """)),
    ("free", verbose(r"""
        \b(?:am\sI|I\sam|I\sbe|are\swe)\s(?:still\s)?(?:free|busy|available|booked)\b
        | \b(?:my|the)\s(?:calendar|schedule|agenda|diary|availability)\b | \b(?:free|open|spare)\s(?:time|slots?)\b
        | \b(?:do|have)\sI\s(?:have|got)\s(?:any\s|a\s)?
          (?:time|meetings?|plans|gap|on(?!\s(?:the|my)\s[^\d])|anything\s(?:on|planned|booked))\b
        | \b(?:what|any|many)\smeetings\b | \bnext\smeeting\b
        | ^is\s.{0,9}(?:day|tomorrow|week).{0,15}\s(?:free|open|clear)\b
        | \b(?:gap|slot|squeeze|fit\sin|I\shave\sanything)\b.{0,40}(?:day|tomorrow|week)\b
        | ^what(?:'s|\sis|\sam\sI\sdoing|\sdo\sI\shave)\s(?:on\s)?(?:today|tomorrow|(?:this|next)\sweek|\w+day)\W*$
    """)),
    ("clock", verbose(r"^what(?:'s|\sis)?\s(?:the\s|today's\s)?(?:time|date|day)(?:\s(?:is|it|now|today))*\W*$")),
    ("recall", verbose(r"^(?:what|which)\b.{0,20}\b(?:do\sI\s(?:not\s)?(?:like|love|hate|avoid)|am\sI\sallergic)")),
    ("recall", verbose(r"^(?:what|who|when|which)(?:'s|\sis|\swas)\smy\b|^(?:am\sI|do\sI\s(?:like|eat))\b")),
    ("recall", verbose(r"^(?:what\scannot\sI|where\sdid\s(?:I|we))\b|^I\sforg[eo]t\s(?:what|where|who|when)\b")),
    ("question", verbose(r"^(?:how\s(?:do|can|should|would)|should)\sI\b(?!.{0,20}\b(?:eat|get\sin))")),
    ("thanks", verbose(r"^(?:many\s|great,?\s)?(?:thanks?|thx|cheers)\b[^?]{0,20}$")),
    ("hello", verbose(r"^(?:steward|hi|hello|hey)\W*$")),
]  # fmt: skip
EXAMPLES = {
    "inbox": """what needs me? | anything urgent? | what should I do next? | what is pending? | catch me up
        | what did I miss? | is there anything I have to answer? | what's on my plate? | any drafts to review?
        | what's new? | do I need to reply to anyone? | anything important come in? | what is on my to-do list?""",
    "free": """am I free on Friday? | what does my day look like? | how busy is next week? | when is my next meeting?
        | can I fit in a call on Monday afternoon? | does Tuesday at 3 work for me? | when could I meet someone?
        | how does tomorrow look?""",
    "open": "what am I behind on? | am I late with anything? | have I let anything slip? | any loose ends?",
    "about me": """what do you know about me? | what have you learned so far? | what do you remember?
        | show my profile | tell me everything that you know""",
    "recent": "what did we talk about? | where did we leave off? | repeat that | summarise our conversation",
    "hello": "hello | hi there | hey | good morning | good evening | yo | greetings",
    "how are you": "how are you? | how is it going? | what's up? | how is your day?",
    "thanks": "thanks | thank you so much | cheers | that was helpful | great, thanks | much appreciated",
    "okay": "ok | cool | got it | great | nice | yes | no | never mind | sounds good | haha | perfect",
    "bye": "bye | goodbye | see you later | good night | that's all for now | talk to you tomorrow",
    "help": """help | what can you do? | who are you? | how do you work? | what is your name? | are you an AI?
        | how can you help me? | what can I ask you? | which model are you? | who built you?""",
}
ANYTHING_ELSE = verbose(
    rf"{PLEASE}(?:tell|give|show|make|find|list|plan|suggest|recommend|teach|fix|play|search|best)\b"
)


def read_intent(request: str, earlier: list[str], embed: Embed) -> tuple[str, str]:
    """The intent and what to look for. `earlier` holds the owner's earlier messages."""
    text = FILLER.sub("", spell_out(request[:1000]))
    tells = not is_question(text) and TELLS.match(text)
    for intent, wording in [] if tells else WORDINGS:
        if match := wording.search(text):
            return intent, match.groupdict().get("query") or ""
    intent, likeness = most_like(text, EXAMPLES, embed)
    if likeness >= ALIKE and not tells:
        return intent, ""
    if is_about_dining(request, earlier, partial(sense_of, embed=embed)):
        return "dining", ""
    if is_question(text) or ANYTHING_ELSE.match(text):
        return "recall" if ME.search(text.removeprefix("tell me")) and is_question(text) else "question", ""
    return "statement" if tells else "unclear" if len(text.split()) > 2 else "question", ""
