"""Wordings that tell what kind of message this is. All match text from `words.simple`."""

import re

ON_THE_MOVE = re.compile(
    r"""\b(?:i\ ?m|i\ am|we\ re|we\ are|ll\ be|will\ be|staying|live|living|based|arrived|landed)
        (?:\ currently|\ now|\ here)?\ (?:in|near|at)\b
    | \b(?:going|heading|flying|moved|trip|off|travell?ing)\ to\b | \bvisiting\b
    | ^(?:back\ |here\ |now\ )?in\ (?!.*\b(?:was|were|had)\b)""",
    re.VERBOSE,
)
PRESENT_FIRST_PERSON = re.compile(r"^(?:i|im|we)\b(?!.*\b(?:was|were|been|went|had|used|born|grew|love|like|miss)\b)")
ABOUT_ONESELF = re.compile(r"\b(?:i|im|we|my|our|remember)\b")
NOT_A_REQUEST = re.compile(
    r"""^(?:please\ )?(?:remember|note|forget)\b | \b(?:did|had|ate|went|said|told|mentioned|yesterday|ago)\b
    | \b(?:am\ i|are\ we)\ (?:free|busy|available)\b | \b(?:calendar|schedule|e?mails?|inbox|draft|reply|remind)\b
    | \b(?:recipe|cook|bake|calories)\b | \bhow\ (?:do|can|to)\ (?:\w+\ )?make\b | \b(?:what\ is|what\ s|is)\ my\b
    | ^(?:what|which)\ (?:\w+\ ){0,3}(?:do|am)\ i\b | ^(?:do|am)\ i\b | ^what\ is\ (?:an?\ )?\w+$""",
    re.VERBOSE,
)
STATEMENT = re.compile(r"^(?:i|im|we|my|our)\b(?!.*\b(?:d like|would like|feel like|could|hungry|starving|after)\b)")
THEN_ASKS = re.compile(r"\b(?:what(?: s|s| is) good|what (?:can|should) (?:i|we)|any(?:thing)? (?:good|ideas|tips))\b")
FOLLOW_UP = re.compile(r"^(?:and|or|but|what about|how about|now|also|instead|actually|ok|okay)\b")
SOMETHING_ELSE = re.compile(
    r"\b(?:else|another|others|different|not th(?:at|is) one|(?:other|more) (?:options|places|ones|ideas))\b"
)
CHEAPER = re.compile(r"\b(?:cheaper|less expensive|(?<!not )(?<!nothing )too (?:expensive|pricey|dear))\b")
ABOUT_THE_PICK = re.compile(
    r"\b(?:their|its|the) (?:phone|number|address|hours|opening|prices?)\b|\b(?:is it|are they|do they|does it)\b"
)
COUNTED = re.compile(
    r"\b(first|second|third|fourth|fifth|last|[1-5](?:st|nd|rd|th))(?: (?:one|place|option)\b|$)"
    r"|(?:^|\b(?:number|option|card) )([1-5])$"
)
QUESTION = re.compile(r"^(?:what|who|why|how|when|is|are|does|do|can|tell|explain|translate|write|say)\b")
CLOSE_BY = re.compile(r"\b(?:near|nearby|around|hungry|starving|d like|would like|feel like|eat)\b")
SEEKS = re.compile(r"\b(?:where (?:can|do) (?:i|we) (?:get|eat)|craving|near me|nearby)\b")
BOOKING = re.compile(r"\b(?:table for|(?:place|somewhere) (?:\w+ )?to take|somewhere (?:romantic|cosy|cozy|cheap))\b")
NATIONALITY = re.compile(r"(?:ese|[iec]an|french|thai|greek|german|[tnrk]ish|swiss|dutch|czech)$")
