"""What a scripted model says in chat."""


def step(tool="none", query="", limit=5, **when):
    return {
        "tool": tool,
        "query": query,
        "limit": limit,
        "first_day": "",
        "last_day": "",
        "start": "",
        "end": "",
    } | when


def reading(*args, facts=(), needs_more=False, **kwargs):
    return step(*args, **kwargs) | {"message_is": "both", "facts": facts, "needs_more": needs_more}


def fact(words, kind="background", value="", text="", replaces=0):
    return {"words": words, "kind": kind, "value": value, "text": text or f"{words}.", "replaces": replaces}
