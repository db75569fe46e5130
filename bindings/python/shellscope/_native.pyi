from typing import final

@final
class Session:
    def call(self, call: str) -> str: ...
