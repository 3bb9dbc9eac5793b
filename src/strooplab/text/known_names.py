"""Our own names for conditions, colours and the like, in the reader's language."""

from strooplab.text.catalogue import text_of
from strooplab.text.messages import Text, message


def known_name(key: str, name: str) -> Text:
    """The catalogue's text under the key. A name that it does not have stays as it is."""
    return message(key) if text_of("en", key) else name
