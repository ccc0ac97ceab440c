"""Starting the app, from a checkout or from an installed wheel."""

from pathlib import Path

from streamlit.web.cli import main as streamlit

PACKAGE = Path(__file__).parents[2]


def launch(port: int | None) -> None:
    """Streamlit finds the pages and the theme beside the script, which a wheel keeps in `_app`."""
    folder = PACKAGE / "_app" if (PACKAGE / "_app").is_dir() else PACKAGE.parent
    options = [f"--server.port={port}"] if port else []
    streamlit(["run", str(folder / "streamlit_app.py"), *options], prog_name="streamlit")
