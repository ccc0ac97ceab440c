"""Words that show what a writer means by a time. All are matched against an outline (see scanner.py)."""

import re

from agent.engines.builtin.english import NEGATION
from agent.engines.builtin.times.scanner import any_of

I_AM = r"(?:i'm|i am|we're|we are|(?:i|we)(?:'ll| will) be)"
TOGETHER = r"(?:(?:can|could|shall|should|might) we|we (?:could|should|can|might)|let's|let us(?! know)|why don't we)"
EASIER = r"D (?:is|looks|should be) (?:\w+ ){0,2}(?:kinder|calmer|lighter|quieter|freer|clearer|emptier|empty)"

# Negations and past tenses that refuse nothing and are about nothing past.
HARMLESS = any_of(
    r"why (?:not|don't)|if not|(?:can't|cannot) wait|(?:don't|wouldn't) mind|not sure|don't know if|not a problem",
    r"no (?:rush|worries|problem|pressure|preference)|(?:no|not) (?:more|longer) than|no need for more than",
    r"(?:should|wo|need|does|do)n't(?= (?:take|need|be more|be longer|matter))|not(?= (?:take|need))",
    r"i don't suppose|^ ?(?:would|could|is|ca)n't(?=.*\?)|did you (?:want|have)|(?:i|we) thought",
    r"if (?:that|it) (?:was|were)",
    r"booked(?= (?:you|us|a|the|room)\b)|not (?:fussed|fussy|picky)|no (?:hurry|agenda|prep\w*)",
    r"(?<=with )nothing (?:to do|on|planned)",
    r"if you(?:'re not| are not| aren't) (?:too )?busy|(?:was|were) (?:wondering|hoping|thinking)",
    r"(?:if|whether) you (?:were|had)",
    r"(?:i|we)(?: have|'ve|'ve got| have got) (?:nothing"
    r"|no (?!time|room|space|slots?|gaps?|avail|open|free|window)[a-z]+)(?: else)?(?: on| booked| planned| scheduled)?",
    r"(?:i|we) hope(?= we| you can| to)|(?<=if we )(?:spoke|met|talked|chatted|had|did)|as discussed",
)
SINCE_THEN = r"since[ ]D(?=[ ]?(?:[^\w ]|H|and|so|$))"  # and not "since Friday is full"
PAST = any_of(
    SINCE_THEN,
    r"said|agreed|originally|was|were|had|did|didn't|met|spoke|talked|chatted|discussed|mentioned|missed",
    r"sent|spent|ran|started|enjoyed|ago|lasted|took",
    r"hope (?:you|your|all|the|it)|thanks|thank you|following up (?:on|to|from)|further to|per our",
    r"(?<!be )(?:great|good|nice|lovely|pleasure) (?:to )?(?:meet|see|talk|speak|chat|catch)\w*",
)
CROWDED = any_of(
    r"busy|booked|packed|full(?![ -](?!of|with|up|on|all|already|for|and|too)[a-zL])|swamped|slammed|rammed|hectic",
    r"crazy|tight|jammed|manic|a mess|a write-off",
    r"tied up|back[ -]to[ -]back|chaos|chaotic|buried|stacked|filled up|shot|wall[ -]to[ -]wall",
    r"a (?:nightmare|disaster|zoo|wash)|spoken for",
)
REFUSAL = any_of(
    rf"(?!without){NEGATION}|\w+n't|unable|unavailable|avoid|skip|scratch|forget|hate",
    r"(?:steer|stay|keep) (?:clear|away)|outside|hopeless|excepted|(?:no|not any) (?:good|use)|won't|off the table",
    r"impossible|bad|tricky|tough|rough|difficult|awkward|too (?:early|late|soon)|keep D free|ruled? out|D off",
    r"(?:a|bank|public) holiday",
    r"(?:\w+'m|am|\w+'re|are|is|(?!let's)\w+'s|be|^ ?) ?(?:\w+ )?(?:out(?! (?:the door|of here|H))"
    r"|(?<!log )(?<!clock )off|away|gone|taken|blocked|closed|teaching|flying)",
    r"(?:i'm|i am|we're|we are) (?!hoping|holding|keeping|suggesting|proposing|offering|looking|thinking|working"
    r"|doing)\w+ing (?:\w+ ){0,2}(?:all D|(?:D )?H)(?= ?(?:[,.]|$))",
    r"ooo|pto|travell?ing|on (?:\w+ )?(?:leave|holiday|vacation|the road|a plane|a flight|a train|a course)",
    r"conflicts?|clash(?:es)?|(?:come|came) up|fallen through|in (?:meetings|workshops|training|court|class)",
    r"(?:in|on) (?:interviews|calls|sessions|lectures|classes|rehearsals?|surgery|clinic|exams|duty|shift)",
    r"(?:at|in) (?:a|an|the) (?:\w+ )?(?:conference|offsite|dentist|doctor|workshop|fair|summit)\w*",
    r"(?<!can )(?<!ould )(?<!shall )(?:i|we)(?: have|'ve got| got| already have) (?:an?|another|my|the) (?:\w+ )?"
    r"(?:appointment|dentist|meeting|call|class|flight|thing|lunch|stand-?up|commitment)",
)
STATEMENT = re.compile(
    r"^\W*(?:(?:the|our|my|their) |(?!(?:i|we|you|how|what|that|so|or|if|and|maybe|otherwise)\b))"
    r"(?!.*\b(?:opening|slot|second|availab|option|choice|pick|prefer|free|open\b|suggest|propos))"
    r"(?!calendar|diary|schedule|only|best|earliest|latest|first|second|fallback|backup|plan b|ideal|[DH])"
    r"(?:\w+ ){1,3}(?:is|are|(?:start|meet|run|take|open|close|begin|end|land|arrive|ship)s|close|begin|arrive"
    r"|gets \w+) (?:on |at )?[DHL]"
)
RESTATED = re.compile(r"^\W*(?:nothing else|which is|that's|that is|back) [DH](?!.*(?:work|fine|good))")
ERRAND = any_of(
    r"(?:can|must|may) be (?:picked|collected|dropped|ordered|returned|submitted|paid|found)",
    r"due|deadline|submit|deliver|expires?|(?:office|opening|business|support) hours|sign off(?!.*together)|rsvp",
    r"reply|respond|please (?:send|email|return|upload|forward|sign|complete)(?!.*(?:invit|time|slot|link|availab))",
    r"(?:can|could|shall|should|to|let's|will|\w+'ll) (?:we |you |i )?(?:ship|deploy|launch|release|publish|merge|pay)",
    r"(?<!let's )(?<!can we )(?<!could we )(?<!shall we )(?!.* (?:free|open|available|together|room|with you)\b)"
    r"(?:send|share|circulate|finish|need|have|get) (?:you |me |over )?(?:the|it|them|this|your|my|comments|feedback)"
    r"(?! (?:\w+ )?(?:call|meeting|invite|availab\w+|calendar|diary|time))",
    r"(?:let (?:me|us) know|confirm|tell (?:me|us)|get back to (?:me|us)|answer|to know|hear back) [DH]",
    r"(?:have|enjoy) (?:a|the|your) (?:good|great|nice|lovely|D)|happy D",
)
MEETING_WORDS = (
    r"meet(?:ing|ings)?|calls?|chat|talk|speak|sync|catch(?:ing)?[ -]?up|connect|coffee|lunch|dinner|breakfast|brunch",
    r"drinks?|(?:get|sit)[ -](?:together|down)|touch base|interview|demo|session|1:1|one-on-one|check[ -]in|zoom",
    r"discuss\w*|go (?:over|through)|walk (?:\w+ )?through|run through|debrief|kick-?off|workshop|retro|post-?mortem",
    r"regroup|hand-?over|a word|take you through|(?:come and|to) see (?:me|you)|compare notes|face to face|spoke",
    r"in person|together|with (?:you|me|us)|appointment|conversation|visit|phone|brainstorm|walk-?through|huddle",
)
AGREEING_WORDS = (
    r"unscheduled|unbooked|i'm about(?= on| D)",
    r"free|available|availability|open|openings?|flexible|gap|slots?|window|options?|suits?|convenient",
    r"(?<!finish )(?<!start )(?<!\bat )(?<!\bto )(?<!from )(?<!the )works?(?! on [a-z])|first choice",
    r"leaves (?:us )?D|D it is|D(?:'s| is) (?:the|my|our) (?:\w+ )?day",
    r"(?:i|we|he|she|they)(?: have| has|'ve got| have got) [DH](?! (?!or|and|on|at|for|if|to)[a-z])",
    r"suggest\w*|propos(?:e|ing)|(?:can|could) offer|meeting request|any good|prefer\w*|(?:how|what) about|any chance",
    r"(?:can|could) (?:you |i |also |only )?(?:do|make|manage)",
    r"(?:good|fine|ok|okay|best|better|easiest|ideal) (?:for|with) (?:me|you|us)|any ?time|pick|choose|pencil\w*",
    r"invite|calendar|diary|re-?schedule|instead",
)
PROPOSAL = any_of(
    *MEETING_WORDS,
    *AGREEING_WORDS,
    rf"{TOGETHER}|(?:like|love|glad|happy|keen|hoping|want) to|i'd (?:like|love|rather)|try|aim|thinking|schedule|book",
    r"fine|good|great|ok|okay|best|better|ideal(?:ly)?|perfect|possible|easier|easiest|clear|quiet|times?|choice",
    EASIER,
    r"in town|visiting|(?:come|drop|stop|swing|pop) (?:by|in|over|round)|you around|i'm around",
    r"[DH] only|only (?:on )?[DH]|become|[DHZ] (?:would|could|might) be|looking at [DH]|plan b|opened up|fall ?back",
    r"second|in the office|at my desk|(?:i'm|be) H|fit (?:me|us|you) in",
    r"hard stop|(?:leave|leaving|head out|heading|(?:log|clock|knock) off) (?:[a-z]+ ){0,3}at H",
    rf"{I_AM} back|get back|room|space|(?:all|is) yours|(?:will|would) do|doable|see (?:me|you)",
    r"(?:might|would|could|can) you",
    r"(?:i|we)(?:'d| would| could| can)|(?:he|she|they) (?:can|could)",
    r"(?:have|got|spare|need|take|allow|block|for) (?:\w+ ){0,2}L",
)
# Of the signs of a proposal, these are plain. The others, such as a mere "call" or "want to", are only hints.
FIRM = any_of(
    *AGREEING_WORDS,
    r"let's (?:say|do|make)|ideal(?:ly)?|thinking|choice|second|try|only",
    r"(?:i|we)(?:'d| would) (?:much )?(?:(?:like|love) [DH]|rather)|[DHZ] (?:would|could|might) be|how does|how's",
    r"(?:is|are|be|'s|looks?|sounds?) (?:\w+ ){0,2}(?:fine|good|great|ok|okay|best|better|perfect|possible|easi\w+"
    r"|clear)",
    r"(?:i|we) (?:can|could) (?:also )?(?:meet|discuss|talk|speak|come|chat)",
    r"(?:he|she|they) (?:can|could) (?:meet|come|do)",
    EASIER,
    r"(?:will|would) do|doable|(?:all|is) yours|(?:have|got|spare|need) (?:\w+ ){0,2}(?:L|time)",
)
# The time that was agreed before, which the mail may go on to change.
STANDING = any_of(
    r"currently|(?:have|got) (?:us|you|it) (?:down|on|in)",
    r"(?:we're|we are|is|are|it's) (?:\w+ )?(?:down|set|scheduled|due|on) (?:for|to)",
    r"supposed to|meant to",
    r"(?:i'd|you(?: had|'d)?) (?:suggested|proposed|offered|asked)|your (?:suggest|propos|invit)\w+",
)
ASKS_FOR_WORK = any_of(
    r"(?:(?:can|could|would|will) you|any chance you (?:can|could)) (?:please |possibly |perhaps |maybe |be able to )?"
    r"(?!(?:please|possibly|perhaps|maybe|do D|do H|make|manage|join|come|spare|fit|be|have|like|mind|hate|object|let"
    r"|rather|prefer"
    r"|attend|meet|pick|choose|squeeze|swing|pop|drop by|stop by|confirm|find (?:a |some )?(?:time|slot|L))\b)\w+"
)
LIMIT = any_of(
    r"must|need|needs|ha(?:ve|s) to|only|done|finished|finish|wrapped|provided|as long|wrap up"
    r"|(?:i|we)(?:'m|'re| am| are)? H(?! [a-z])"
)
OWN_PLANS = any_of(r"i|i'm|i'll|i've|we|we're|we'll")
THIRD_PARTY = re.compile(r"^\W*(?:the|our|my|their|it|they|he|she|there|this|that)\b")
# In "can we hold the go/no-go on Friday?", a gloomy word refuses nothing.
PLAIN_REQUEST = re.compile(
    rf"^\W*(?:{TOGETHER}|(?:can|could|would) (?:you|i)|are you|do you|how about)\b"
    r"(?!.*\b(?:not|avoid|skip|forget|scratch|keep|steer|stay|outside|rule|busy|away|out D|D off)\b)"
)
FALLBACK = any_of(
    r"also|too|as well|otherwise|alternative\w*|failing|else|^\W*or|if|in case|plan b|fall ?back|back-?up",
    r"(?:second|other|another) (?:choice|option|possibility)|at a (?:push|pinch)|worst case|last resort",
)
SUPPOSED = re.compile(r"^\s*if\b")
FILLER = any_of(
    r"[A-Z]|\d|or|on|at|in|the|of|any|day|days|either|both|all|maybe|perhaps|say|around|about|sometime|some|time",
    r"one|another|first|actually|i meant?|oops|make that|from|for|a|then|also|else|please|just|possibly|even|like|e|g",
    r"ish|too|is|are|most|every|early|late|option",
    r"alternatively|again|really|though|would|be|it|to|if|that's|right|straight|point|during|other|sharp|anything",
    r"starting|failing|that|this|same|anywhere|somewhere|within|and|sorry",
)

PURPOSE = any_of(
    r"to (?:discuss|go (?:over|through)|review|prep\w*|plan|cover|walk|talk (?:about|through|over)|look|finali[sz]e)",
    r"(?<=[A-Z] )(?:to [a-z]+|why|how|what|which|where|that)(?=[^A-Z]*$)",
    r"(?<=[HZ] )to [a-z]+(?!.*\bor\b)",
    r"(?:before|while|once|ahead of) (?:the|i|we|you|it)(?=[^A-Z]*$)",
    r"(?<!how )(?<!what )about(?! [HL])|regarding|re|for (?:the|our|my|your)",
)
# Days that date something other than the meeting: "Friday's results", "the March 22 release", "the outage of 3 May".
OTHER_EVENT = re.compile(
    r"D(?='s (?!fine|good|great|ok|best|better|open|free|perfect|clear))"
    r"|(?<=\bthe )D(?= [a-z]{4})(?! (?:work|would|slot|instead|then|suit|about|around|with|please|could|might|should"
    r"|though|rather))|(?<=\bfrom )D"
)
# "Enrolment ends on the 30th at 5", "Friday's 12:30 training"
EVENT_TIME = re.compile(
    r"\b(?:(?:end|close|expire|launche|ship|begin|open|arrive|vote|land)s|due|goes (?:out|live)|deadline(?: is| of)?)"
    r" (?:on |at )?[DH](?:,? (?:on |at )?[DHZ])*|D's H(?= [a-z]{4})"
)
# A length counts if it is asked for or expected, and not if it tells how long something else takes.
EXPECTED = any_of(
    r"should|will|would|\w+'(?:ll|d)|need\w*|enough|plenty|max\w*|tops|most|keep|allow|plan|expect|duration|length",
    r"probably|only|just|please|take|ought|usual\w*|set aside",
    r"(?:it|this|that|slots?|review)(?:'s| is| are| takes| runs| lasts)",
)
LENGTH_OF_A_THING = re.compile(rf"\ban? L (?!(?:\w+ )?(?:{'|'.join(MEETING_WORDS)}|slot|block|review))[a-z]")
TAKES_UP = any_of(*MEETING_WORDS, r"(?:for|suits?) you|you (?:\w+ )?(?:free|available|make it|attend|join|come|like)")
PRESENCE = any_of(r"in town|visiting|back|around|in the office")
TOPIC_TIME = re.compile(r"D(?: (?:at )?H)?|(?:(?<!in )the|about|to) H")
OTHER_LENGTH = re.compile(r"(?:(?<=the )|(?<=that ))L(?= [a-z])(?! (?:review|call|meeting|slot))")
EVENT_ON = any_of(
    r"(?:launch|release|deadline|offsite|event|conference|presentation|meeting|outage|incident|audit|trip|pitch|due"
    r"|workshop|talk|visit|party|sent|happened|shipping|ships|starts?|starting)(?: [a-z]+){0,2} D"
)
