"""What the stepper shows under the network."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...language import tr
from ..sheet import Piece


def rounded() -> str:
    return tr("Numbers are rounded, so a calculator may differ by 1 in the last digit.")


@dataclass(frozen=True, kw_only=True)
class Stage:
    title: str
    sentence: str
    figure: Piece
    formulas: list[str]  # one that starts with "=" carries on from the one before
    remarks: Sequence[str] = ()
    rounding: str = field(default_factory=rounded)
