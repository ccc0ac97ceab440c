"""An engine with one method replaced. To build on a language model, subclass agent.engines.model.ModelEngine."""

from agent import Assistant
from agent.context import Context
from agent.engines import Verdict
from agent.engines.builtin import BuiltinEngine
from agent.mail.message import Mail


class SchoolFirst(BuiltinEngine):
    def sort(self, context: Context, mail: Mail) -> Verdict:
        if mail.sender.endswith("@school.example"):
            return Verdict(classification="notify", reason="You read everything from the school.")
        return super().sort(context, mail)


engine = SchoolFirst()  # STEWARD_PLUGINS=own_engine.py steward

if __name__ == "__main__":
    with Assistant(engine=engine) as assistant:
        text = "Buy your raffle tickets now! Great prizes to be won."
        [mail] = assistant.receive({"author": "news@school.example", "subject": "Raffle", "email_thread": text})
        print(mail.classification, "-", mail.reason)
