"""The buttons and forms under an answer. Each has a typed equivalent, so Chat also works in a terminal."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError

FormKind = Literal["remind", "mail", "invite"]
FIELDS: dict[FormKind, tuple[str, ...]] = {
    "remind": ("what", "day"),
    "mail": ("to", "subject", "text"),
    "invite": ("guests", "day", "time", "minutes", "title"),
}
REQUIRED = {"remind": ("what",), "mail": ("to", "subject", "text"), "invite": ("guests", "day")}


class Choice(BaseModel):
    """A button. Pressing it sends its label as the owner's message."""

    label: str
    value: str
    answers: str = ""  # "yes" or "no", if that word chooses it too


class Form(BaseModel):
    """A form is sent as a command, such as "/remind Pay the rent | Monday"."""

    kind: FormKind
    values: dict[str, str] = {}

    @classmethod
    def from_command(cls, text: str) -> Self | None:
        command, _, rest = text.strip().partition(" ")
        for kind, fields in FIELDS.items():
            if command.lower() == f"/{kind}":
                given = zip(fields, map(str.strip, rest.split("|", len(fields) - 1)), strict=False)
                return cls(kind=kind, values={name: value for name, value in given if value != f"<{name}>"})
        return None

    def command(self, placeholders: bool = False) -> str:
        *first, last = (self.get(name) or f"<{name}>" * placeholders for name in FIELDS[self.kind])
        # Only the last field can hold the bar that separates them.
        return f"/{self.kind} {' | '.join([*(value.replace('|', '/') for value in first), last])}".rstrip(" |")

    def get(self, name: str) -> str:
        return self.values.get(name, "").strip()

    @property
    def missing(self) -> list[str]:
        return [name for name in REQUIRED[self.kind] if not self.get(name)]


class Controls(BaseModel):
    """What an answer offers. These fields are stored among its details."""

    choices: list[Choice] = []
    form: Form | None = None
    is_rejected: bool = False  # the form was sent as it stands, and could not be carried out
    cards: list[str] = []  # the ids of mails to open on the Approvals page
    words: str = ""  # the owner's message that all this is about; Forget finds it by this name

    @classmethod
    def of(cls, details: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(details)
        except ValidationError:  # from an imported file that was edited
            return cls()

    def chosen(self, text: str) -> str | None:
        """The value of the choice whose number or label this is."""
        said = text.strip(" .!\n").casefold()
        numbered = enumerate(self.choices, 1)
        return next((it.value for number, it in numbered if said in (str(number), it.label.casefold())), None)

    @property
    def as_text(self) -> str:
        """How to use the controls by typing. It ends the answer's text, and a page draws the controls in its place."""
        if self.choices:
            return "\nType a number:" + "".join(f"\n{n}. {it.label}" for n, it in enumerate(self.choices, 1))
        if self.form:
            is_ready = not (self.form.missing or self.is_rejected)
            how = "Say yes, or change this line and send it:" if is_ready else "Complete this line and send it:"
            return f"\n{how}\n{self.form.command(placeholders=True)}"
        return ""
