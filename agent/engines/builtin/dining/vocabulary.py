"""The everyday words of a request, which are neither a food nor a place."""

from agent.dining.guide_words import ASKING, EATING
from agent.dining.steps import Fact
from agent.dining.words import word_set

GRAMMAR = word_set(
    """a about actually after again all also although am an and another any anything anywhere are aren around as at
    avoid be because been before both but by can cannot could d did do does doesn don during each either else even
    except excluding for from had has have having he her here him his how however i if im in instead into is isn it
    its just let ll longer m may maybe me might more most much must my near nearby neither never next no non none
    nor not nothing now of oh ok okay on once one only or other our out over perhaps please plus preferably quite
    rather re really s she should since so some someone something somewhere still such t than thanks that the their
    them then there these they this those though to today tomorrow tonight too under until up us ve very was we well
    were what whats when where wheres whether which while who why will with within without won would yes yet you
    your till through across along alongside beside between among against off per whilst unless every few many
    monday tuesday wednesday thursday friday saturday sunday"""
)
FILLER = word_set(
    """get go going like love feel know think tell give take make try serve serves serving served ask help prefer
    hate dislike stand fan keen sick tired allergic allergy intolerant skip apart anymore remember note keep mind
    right really very super bit little kind sort type style way thing things stuff one ones two three four five six
    people person friend friends wife husband partner parents colleague colleagues guest guests mum mom dad day days
    week weekend night evening morning afternoon noon time moment currently later early soon last first staying stay
    visiting visit trip holiday vacation live living based moved heading flying travelling traveling arrived landed
    arriving close open friendly price priced prices cost costs budget range euro euros dollar dollars pound pounds
    yen bucks per head less below max tasty delicious amazing excellent proper real fresh favourite favorite local
    different similar address phone number hours hi hello hey sorry sure well see come got sounds anybody anyone
    ideally better dish dishes menu table tables shop shops stall chef kitchen locals tourists wait tight absolutely
    definitely ever worth trying known portions homemade cooking cooked made sister brother family team client
    clients boss birthday free lots plenty pls plz thx asap lol murder kill dying star starred gimme possible
    others meant mean thank cheers bye goodbye tops eaten room seating thats theres whos ive id"""
)
# "In the centre" and "near my hotel" name no place that a guide could be asked about.
ANYWHERE = word_set(
    """town city centre center central downtown area neighbourhood neighborhood district vicinity hotel office station
    airport home work corner walking distance general particular fact advance total case summer winter spring autumn
    old harbour harbor beach river park sea water market museum university campus church castle lighthouse bed
    hurry rush meeting meetings january february march april june july august september october november december"""
)
ORDINARY = GRAMMAR | EATING | ASKING | FILLER

# A food after any of these is not wanted.
REFUSALS = word_set(
    """no not non never nothing neither nor without cannot but except excluding avoid hate dislike allergic skip sick
    tired apart don doesn t dont doesnt isnt cant"""
)

# The words that stand for a card's buttons.
ANOTHER = ("else", "another", "different", "others", "other options", "not that one", "next one")
FACTS: dict[Fact, frozenset[str]] = {
    "hours": word_set("hours open opens opening close closes closing closed shut"),
    "contact": word_set("contact phone telephone call address"),
    "price": word_set("price prices cost costs much"),
}
ORDINALS = ("first", "second", "third", "fourth", "fifth")
COMMAND_WORDS = frozenset(ORDINALS).union(*FACTS.values())
