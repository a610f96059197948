"""ISO 8601 dates and times, read in the same way by every version of Python."""

import re
from datetime import UTC, datetime

# Some versions take 24:00 for midnight, or carry an offset's 99 minutes into its hours.
_OUT_OF_RANGE = re.compile(r"[Tt ](?:24|.*[+-][0-9]{2}:?[6-9])")


def instant(text: str) -> datetime | None:
    """The moment that `text` names, in UTC unless it has a zone; None if it names none."""
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    return None if _OUT_OF_RANGE.search(text) else moment.replace(tzinfo=moment.tzinfo or UTC)
