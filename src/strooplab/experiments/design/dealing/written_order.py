"""The sequence of an item table whose rows come as written, or in chunks that stay together."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise
from random import Random

from strooplab.rules.base import Stimulus

Chunk = Sequence[Stimulus]


def chunk_sequence(
    chunks: Sequence[Chunk], sizes: Sequence[int], rng: Random | None
) -> list[list[Stimulus]]:
    """The stimuli of each block. With no `rng` the chunks come as written.

    The table is gone through again for as many trials as there are to be. A block ends with the
    chunk that fills it, so that no break cuts one.
    """
    trials, dealt, length = sum(sizes), list[Chunk](), 0
    while length < trials:
        dealt += rng.sample(chunks, len(chunks)) if rng else chunks
        length += sum(map(len, chunks))
    stimuli, ends = [each for chunk in dealt for each in chunk], list(accumulate(map(len, dealt)))
    cuts = {min(ends[bisect_left(ends, due)], trials) for due in accumulate(sizes)}
    return [stimuli[start:end] for start, end in pairwise([0, *sorted(cuts)])]
