"""What the menus call each architecture and objective."""

from .. import models, objectives
from ..language import later

ARCHITECTURES = dict(zip(models.ARCHITECTURES, ["CBOW", "Skip-gram"], strict=True))
OBJECTIVES = dict(
    zip(
        objectives.OBJECTIVES,
        [later("Full softmax"), later("Negative sampling"), later("Hierarchical softmax")],
        strict=True,
    )
)
