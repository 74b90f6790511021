"""A small model that follows a script."""

from hermes.loop.values import ModelInfo, Reply


class Small:
    def __init__(self, *replies, small=True):
        self.info = ModelInfo("small", window=8192, small=small)
        self.replies, self.requests = list(replies or ["Answer: no"]), []

    async def complete(self, request, listen):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return Reply(reply(request) if callable(reply) else reply)


def program(code):
    return f"```python\n{code}\n```"
