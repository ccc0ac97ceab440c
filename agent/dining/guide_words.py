"""Words that English guides and forums use of eating out."""

from agent.dining.wishes import Budget
from agent.dining.words import word_set

EATING = word_set(
    """restaurant restaurants eat eats eating eatery eateries dine dining food foods dinner lunch supper meal meals bite
    snack snacks cuisine hungry starving peckish grub"""
)
ASKING = word_set(
    """where recommend recommendation recommendations suggest suggestion suggestions find best good great nice decent
    top want wanna fancy craving crave looking look need somewhere place places spot spots joint ideas idea tips
    options grab mood search show"""
)
BUDGETS: dict[Budget, frozenset[str]] = {
    "cheap": word_set("cheap cheaper cheapest cheaply inexpensive affordable budget bargain"),
    "mid": word_set("mid midrange moderate moderately reasonable reasonably"),
    "splurge": word_set("expensive pricey pricy splurge upscale upmarket posh fancier luxury michelin gourmet"),
}
PRICE_WORDS: dict[str, Budget] = {word: budget for budget, known in BUDGETS.items() for word in known}
