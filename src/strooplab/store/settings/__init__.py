"""The keys of a protocol, each with its description, as they are written and as they are stored."""
