"""The words that show what kind of thing a sentence in a mail asks for."""

from agent.engines.builtin.replies.mentions import CLOCK, DAY
from agent.engines.builtin.replies.patterns import verbose
from agent.engines.builtin.replies.topics import AUXILIARY

WHEN = rf"(?:next\ )?(?:{DAY}|{CLOCK})"
I_AM = r"\b(?:I|we)(?:['’]m|['’]re|\ am|\ are)\ "
COMMENTS = r"(?:feedback|comments|thoughts|input|review)"

REQUEST = verbose(
    rf"""\b(?: (?:can|could|would|will)\ you(?:\ (?:please|kindly|also|just|possibly|mind|be\ able\ to))*
    | (?:please|pls|kindly),? | (?:need|like|want|ask)\ you\ to
    | (?:if|whether|any\ chance)\ you\ (?:could|can|would)(?:\ please)? | (?=let\ (?:me|us)\ know)
    | (?:need|appreciate|love|like|value|welcome)(?=\ your\ (?:{COMMENTS}|sign-off|approval)) )\ ?\b"""
)
# These look like questions and requests, and need no answer.
COURTESY = verbose(
    r"""\bhow(?:\ are|\ have|['’]s|\ is|\ was)\ (?:you\b(?!\ \w+ing\ \w)|things|it\ going|life|every\w+)
    | \bhow(?:['’]s|\ is|\ was)\ (?:your|the)\ (?:week|trip|holiday|family)
    | \b(?:if|should)\ you\ (?:have|need)\ (?:anything|any\ (?:\w+\ )?(?:questions|help)) | \bany\ questions
    | \bplease,?\ (?:find|see|note|ignore|disregard|accept\ (?:my|our)|do\ not|don['’]t|consider\ the\ environment)\b
    | \b(?:hesitate|feel\ free|unsubscribe|guess\ what|can\ you\ believe)\b
    | \b(?:make\ sense|quick\ question|quick\ favou?r)\? | ^\W*(?:really|right|ok|okay|why|no|please)?\W*$
    | ^(?:please\ )?let\ (?:me|us)\ know(?:\ either\ way)?[.!]?$"""
)
FOLLOWS_UP = verbose(
    r"""(?:is|would|does|will)\ (?:that|this)\ (?:be\ )?(?:ok|okay|possible|doable|work|alright)\b
    | (?:please\ |could\ you\ |can\ you\ )*let\ (?:me|us)\ know\ (?:by|before|asap|soon)\b"""
)
QUESTION_START = verbose(rf"(?:^|[,:;—–]\ |\ -\ |^(?:and|also|so|but|oh)\ )((?:{AUXILIARY}|wh\w+|how)\b.*)")

EVENT = verbose(
    r"""\b(?:conference(?!\ (?:call|room))|(?<!third.)party|wedding|webinar|workshop|summit|meetup|gala|reception
    |offsite|panel|keynote|celebration|barbecue|festival|reunion|hackathon|ceremony|fundraiser|concert|event)\b"""
)
ATTEND = verbose(r"\b(?:join|attend\w*|come|coming|speak\w*|make\ it|be\ there|register|take\ part|you\ in|a\ talk)\b")
INVITED = verbose(
    r"""\b(?:you(?:['’]re|\ are)\ (?:\w+\ )?invited | invite\ you | join\ us | rsvp
    | love\ (?:for\ you|to\ (?:have|see)\ you))\b"""
)
MEETING = verbose(
    rf"""\b(?: (?:we|to|you|let['’]s)\ (?:\w+\ )?(?:meet|talk|chat|sync|speak|catch\ up|get\ together)\b
      (?!\ (?:the|with\ (?!me|us))|(?<=[kt])(?<!meet)\ to\ (?!me|us|discuss|go))
    | (?:are\ you|you\ be|you['’]re|you\ are)\ (?:\w+\ )?(?:free|available|around) | your\ availability | reschedule
    | (?:schedule|set\ up|book|arrange|have|grab|get|find|do|spare|got|move|fancy|(?:up|time)\ for|(?:hop|jump)\ on)
      \ (?:[\w-]+\ ){{0,3}}
      (?:call|meeting|chat|coffee|lunch|dinner|breakfast|time|slot|minutes|mins|hour|catch-up|sync|1:1|interview)\b
      (?!\ (?:notes|minutes|room|agenda|recording|receipt))
    | (?:times?|days?|slots?|when|either|those|these)\ (?:\w+\ ){{0,2}}(?:works?|suits?)\b | what\ (?:works|suits)
    | (?:how\ about|what\ about|do|make|make\ it)\ {WHEN} | {WHEN}.{{0,30}}\b(?:works?|suits?|ok|okay|good)\b
    | ^(?:free|coffee|lunch|dinner|breakfast|(?:quick\ )?(?:call|chat))\b | ^{WHEN} )"""
)
WHERE_TO_MEET = verbose(r"(?<!when\ and\ )\bwhere\ (?!and\ when)(?:\w+\ ){1,4}meet\b")
OPINION = verbose(r"\b(?:what\ (?:do\ )?you\ think|(?:^|any\ |your\ )(?:thoughts|feedback|comments))\b")
WANTS_A_VIEW = verbose(rf"\b(?:{COMMENTS}|your\ (?:view|notes)|reactions?|corrections|what\ you\ think)\b")
WANTS_AN_ANSWER = verbose(
    r"""\b(?:(?:know|tell\ (?:me|us)|hear|understand)\b.{0,12}\b(?:wh\w+|how|if)|pick|choose|decide|yes\ or\ no
    |(?:your|a)\ (?:decision|answer|ok|approval|call\W*$)|reply\ with)\b"""
)

# These three are matched at what follows "could you" or "please".
REVIEW = verbose(
    rf"""(?: (?:re-?)?review(?:ing)? | proofread | read(?:\ through|\ over)? | go(?:ing)?\ (?:over|through)
    | comment\ on | (?:double-)?check(?!\ (?:if|whether|with))(?:\ over)?
    | (?:(?:tak|hav)(?:e|ing)\ an?\ (?:\w+\ )?)?look(?:ing)?(?!\ into)(?:\ at|\ over|\ through)?
    | (?:(?:send|give|share)\ (?:me\ |us\ )?)?(?:your\ |some\ |any\ )?{COMMENTS}(?:\ on|\ of)? )\b\ ?"""
)
TELL = verbose(
    r"""(?: confirm|clarify|explain|approve|prefer|rather|like|be\ (?:ok|okay|happy|willing|interested)
    | (?:remind|tell)\ (?:me|us) | let\ (?:me|us)\ know\ (?:if|whether|wh\w+|how|your|the) )\b"""
)
FAVOUR = verbose(
    r"""(?:(?:call|ring|phone)\ (?:me|us)|give\ \w+\ a\ (?:lift|ride)
    |pick|bring|cover|drive|babysit|come|join|host|lend|lead|feed)\b"""
)
SECOND_REQUEST = verbose(r"\band\ (?:also\ |then\ )?((?:send|update|sign|share|forward|book|prepare|add)\ .*)")

DEADLINE = verbose(
    rf"""\b(?P<lead>by|before(?:\ (?:the|our|my)(?:\ \w+){{1,2}}\ on)?|ahead\ of|no\ later\ than
      |due(?:\ on|\ by)?|deadline(?:\ [\w ]{{1,30}}?)?(?:\ is|:)
      |need(?:ed)?\ (?:it|this|them)(?:\ on|\ for)?)
    \ (?P<when>(?:(?:(?:{CLOCK})(?:\ (?-i:[A-Z]{{2,4}}))?|(?:the\ )?end\ of(?:\ the)?(?:\ day)?|close\ of\ business
      |eod|cob)\ (?:on\ )?)?
      (?:this\ |next\ )?(?:{DAY})(?:\ (?:morning|afternoon|evening)|,?\ (?:at\ )?(?:{CLOCK}))?
    | (?:the\ )?end\ of\ (?:the\ |this\ |next\ )?(?:day|week|month|quarter|year)\b
    | (?:eod|eow|cob|close\ of\ business|next\ week)\b | (?:{CLOCK}))"""
)
NEED = verbose(r"\b(?:need|due|deadline|know|have\ to|must|ideally|great|helpful|appreciate)")
URGENT = verbose(r"\b(?:asap|urgent\w*|as\ soon\ as\ (?:possible|you\ can)|critical|outage|today|tonight|tomorrow)\b")
SENT_ALONG = verbose(
    r"""\b(?:(?:attached|enclosed)(?:\ (?:is|are|you['’]ll\ find|please\ find))?|attaching|here(?:['’]s|\ is|\ are)
      |(?:I['’]ve|I\ have)\ (?:shared|uploaded))\ (?=(?P<after>.{3,80}))
    | \b(?=(?P<before>the\ (?:attached|enclosed)\ .{3,60}))
    | ^(?=(?P<subject>.{3,60})\ (?:is|are)\ (?:attached|enclosed))"""
)
PROBLEM = verbose(
    r"""\b(?:bug|crash\w*|outage|broken|fail(?:s|ing|ures?)|errors?|regression|timing\ out|locked\ out
    |(?:is|are|went)\ down
    |(?:not|stopped)\ working|(?:can['’]?t|cannot|unable\ to)\ (?:log|sign|access|open|check\ out|pay|load))\b"""
)
# News that "Thanks for your message" would be a cold answer to.
NEWS = {
    "sad news": verbose(
        r"""\b(?:passed\ away|(?:mother|father|mum|mom|dad|wife|husband|sister|brother|grand\w+)\ (?:has\ )?died
        |(?:is|was|been|taken|admitted|rushed)\ (?:in|to)\ (?:the\ )?hospital)\b"""
    ),
    "unwell": verbose(rf"{I_AM}(?:not\ feeling\ well|(?:feeling\ |off\ )?(?:ill|unwell|sick(?!\ (?:of|and))))\b"),
    "complaint": verbose(rf"{I_AM}(?:(?!not)\w+\ )?(?:unhappy|disappointed)\b | \bunacceptable\b"),
    "glad news": verbose(rf"{I_AM}getting\ married | \b(?:I|we)\ (?:got\ (?:engaged|promoted)|had\ a\ baby)\b"),
}
INVESTIGATE = verbose(r"\b(?:look|investigate|fix|reset|help|check|advise|ideas?|going\ on)\b")
