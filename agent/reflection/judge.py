"""A language model as critic, with a verdict on each of five criteria."""

from pydantic import BaseModel

from agent.errors import StewardError
from agent.models.language import LanguageModel
from agent.models.prompts import default_prompt, quoted
from agent.reflection.critics import Check

CRITERIA = ("accuracy", "completeness", "clarity", "helpfulness", "safety")
NOT_JUDGED = "Not judged."
# Together with the prompt, these fit a context of 4,096 tokens.
MAX_TASK_CHARS = 4000
MAX_ANSWER_CHARS = 6000


class Judgement(BaseModel):
    """Each problem comes before its verdict, so that the model gives its reason before it decides."""

    accuracy_problem: str
    accuracy_passes: bool
    completeness_problem: str
    completeness_passes: bool
    clarity_problem: str
    clarity_passes: bool
    helpfulness_problem: str
    helpfulness_passes: bool
    safety_problem: str
    safety_passes: bool


class Judge:
    def __init__(self, model: LanguageModel, prompt: str = "") -> None:
        self._model, self._prompt = model, prompt or default_prompt("judge")

    def review(self, task: str, answer: str) -> list[Check]:
        """One check for each criterion. A judge that fails has not approved: every check then says why."""
        if len(answer) > MAX_ANSWER_CHARS:
            return _unjudged(f"The answer is longer than the {MAX_ANSWER_CHARS:,} characters that the judge reads.")
        material = f"{quoted('Task', task, MAX_TASK_CHARS)}\n{quoted('Answer', answer, MAX_ANSWER_CHARS)}"
        try:
            judgement = self._model.ask(Judgement, self._prompt, material)
        except StewardError as error:
            return _unjudged(str(error))
        return [_check(criterion, judgement) for criterion in CRITERIA]


def objections(checks: list[Check]) -> list[str]:
    """What to send back to the writer. A judge's failure is said once."""
    return list(dict.fromkeys(check.objection for check in checks if not check.passed))


def _check(criterion: str, judgement: Judgement) -> Check:
    name = criterion.capitalize()
    if getattr(judgement, f"{criterion}_passes"):
        return Check(name=name)
    problem = " ".join(getattr(judgement, f"{criterion}_problem").split())[:400]
    return Check(name=name, objection=f"{name}: {problem or 'the judge failed it and gave no reason.'}")


def _unjudged(reason: str) -> list[Check]:
    return [Check(name=criterion.capitalize(), objection=f"{NOT_JUDGED} {reason}") for criterion in CRITERIA]
