"""How every screen words a game's score, which leads where a part has `points`."""

from dataclasses import dataclass

from strooplab.stimuli.headline_result import GameScore, HeadlineResult, HeadlineWords
from strooplab.stimuli.language import Language


@dataclass(frozen=True)
class ScoreWords:
    """Has the texts that `HeadlineWords` has, with the RT effect among the details."""

    score: GameScore
    effect: HeadlineWords

    @property
    def name(self) -> str:
        return self.effect.say("clock.name")

    @property
    def meaning(self) -> str:
        return self.effect.say("clock.meaning")

    @property
    def figure(self) -> str:
        return self.number(self.score.points)

    @property
    def interval(self) -> str:
        """A group's range, or how a person's score stands to their best."""
        score, say = self.score, self.effect.say
        if score.ci95:
            low, high = map(self.number, score.ci95)
            return say("clock.range", low=low, high=high)
        if score.earlier_best is None:
            return ""
        if score.points > score.earlier_best:
            return say("clock.new_best")
        return say("clock.best", points=self.number(score.earlier_best))

    @property
    def details(self) -> list[str]:
        effect = self.effect
        known = effect.headline.ms is not None
        return [effect.details[0], *([f"{effect.name} {effect.figure}"] if known else [])]

    def number(self, points: float) -> str:
        return str(round(points)).replace("-", "−")


def leading_words(headline: HeadlineResult, language: Language) -> HeadlineWords | ScoreWords:
    words = HeadlineWords(headline, language)
    return ScoreWords(headline.score, words) if headline.score else words
