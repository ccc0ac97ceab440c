"""A small MCP server, for mcp_tools.py to talk to."""

from mcp.server.fastmcp import FastMCP

server = FastMCP("to-do list", log_level="WARNING")


@server.tool()
def add_task(title: str, days: int = 7) -> str:
    """Put something that the owner has to do on their to-do list."""
    return f"Added {title!r}, due in {days} days."


if __name__ == "__main__":
    server.run()
