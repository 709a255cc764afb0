"""The one way in which a check fails."""


class Refused(Exception):
    """The input breaks a rule of the specification. The message says which."""


def require(condition: bool, reason: str) -> None:
    if not condition:
        raise Refused(reason)
