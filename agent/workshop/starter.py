"""The files that `steward init` writes."""

from pathlib import Path

from agent.errors import InputError

TEMPLATES = Path(__file__).with_name("templates")


def write_starter(folder: Path) -> list[Path]:
    """A plugin file, cases for it, and a `.env` that names it. No file is ever overwritten."""
    files = {folder / name: (TEMPLATES / name).read_text("utf-8") for name in ("plugins.py", "cases.jsonl")}
    files[folder / ".env"] = "STEWARD_PLUGINS=plugins.py\n"
    try:
        if taken := [file for file in files if file.exists()]:
            raise InputError(f"{taken[0]} exists already, so nothing was written. Choose a new folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for file, text in files.items():
            file.write_text(text, "utf-8")
    except OSError as error:
        raise InputError(f"{folder} cannot be written to: {error.strerror}. Choose another folder.") from None
    return list(files)
