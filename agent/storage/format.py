"""The version of what a workspace holds. Raise it when an older Steward could misread new records."""

from agent.errors import InputError

FORMAT = 1


def check_format(found: int, where: str) -> None:
    if found > FORMAT:
        raise InputError(
            f"The workspace in {where} was made by a newer Steward (format {found}; this one reads {FORMAT}). "
            "It was left untouched. Upgrade Steward, or choose another workspace."
        )
    if found < 1:
        raise damaged(where, "it has no format version")


def damaged(where: str, why: str) -> InputError:
    return InputError(
        f"The workspace in {where} is damaged: {why}. It was left untouched. Restore a backup, or choose another one."
    )


def foreign(where: str) -> InputError:
    return InputError(f"{where} holds another program's data. It was left untouched. Choose another workspace.")
