"""A check's result, in the form that the lessons' tests compare."""

from functools import cache

from w2v_lesson import tutor

# A question keeps what its solution and its mistakes give, so tests that only check share one copy.
deal = cache(tutor.deal)


def verdict(question, answer):
    """True for a right answer, or else the mistake that was named."""
    result = question.check(answer)
    return result.correct or result.mistake
