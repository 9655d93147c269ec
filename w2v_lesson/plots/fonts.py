"""The fonts of figures, which take nothing from the system."""

import re
from dataclasses import replace

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text
from noto_cjk_sans_otc import FONT_PATH

from ..text import HAN

CHINESE_FONT = "Course Chinese"  # a name of our own, so that no system font can stand in
FAMILY = ["DejaVu Sans", CHINESE_FONT]


def add_chinese_font() -> None:
    fonts = font_manager.fontManager
    fonts.addfont(str(FONT_PATH))
    faces = {face.name: face for face in fonts.ttflist if face.fname == str(FONT_PATH)}
    # matplotlib 3.10 sees only the file's first face, which has the same characters.
    face = faces.get("Noto Sans CJK SC") or faces["Noto Sans CJK JP"]
    # The file has one weight. Listing it under all of them spares a warning about bold text.
    for weight in set(font_manager.weight_dict.values()):
        fonts.ttflist.append(replace(face, name=CHINESE_FONT, weight=weight))


def put_chinese_first(figure: Figure) -> None:
    """Change the font of labels with both Chinese and a formula: those get only the first font."""
    for label in figure.findobj(Text):
        if "$" in label.get_text() and re.search(f"[{HAN}]", label.get_text()):
            label.set_fontfamily(FAMILY[::-1])
