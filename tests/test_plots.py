"""Figures take nothing from the system's fonts."""

import os
import subprocess
import sys

import matplotlib
import numpy as np
from noto_cjk_sans_otc import FONT_PATH

from w2v_lesson import plots

DRAW = """
import hashlib, sys
from dataclasses import replace
import matplotlib.pyplot as plt
from matplotlib import font_manager, get_data_path
from w2v_lesson import plots

fonts = font_manager.fontManager
fonts.ttflist = [font for font in fonts.ttflist if font.fname.startswith(get_data_path())]
if sys.argv[1] == "impostors":  # system fonts with the names of ours, and other shapes
    serif = next(font for font in fonts.ttflist if font.name == "DejaVu Serif")
    for name in ("Noto Sans CJK SC", "Noto Sans CJK JP", "DejaVu Sans"):
        fonts.ttflist += [replace(serif, name=name, weight=weight) for weight in (400, 700)]

plots.setup()
plots.canvas(4, 2, "词向量")
plt.text(1, 1, "猫 在 沙发 −1.14", weight="bold")
plt.text(1, 0.5, "处理", style="italic")
plt.gcf().canvas.draw()
print(hashlib.sha256(plt.gcf().canvas.buffer_rgba()).hexdigest())
for path in fonts._find_fonts_by_props(font_manager.FontProperties(weight="bold")):
    print(path)
"""


def draw(system_fonts):
    command = [sys.executable, "-c", DRAW, system_fonts]
    env = os.environ | {"MPLBACKEND": "agg", "PYTHONUTF8": "1"}
    run = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", check=True)
    assert run.stderr == ""  # no missing glyph or weight
    return run.stdout.splitlines()


def test_chinese_and_bold_text_look_the_same_with_and_without_system_fonts():
    pixels, latin, chinese = draw("none")
    assert matplotlib.get_data_path() in latin
    assert str(FONT_PATH) in chinese
    assert draw("impostors")[0] == pixels


def test_a_table_rounds_numbers_and_keeps_text_as_text():
    html = plots.table([["<b>", -0.00001, 3]], header=["a & b"], places=2).data
    assert "<th>a &amp; b</th>" in html
    assert "<tr><td>&lt;b&gt;</td><td>0.00</td><td>3</td></tr>" in html


def test_chinese_and_a_formula_can_share_a_label(caplog, recwarn):
    with matplotlib.rc_context({"backend": "agg"}), np.printoptions():
        plots.setup()
        plots.canvas(4, 2, "梯度 $\\partial L / \\partial h$")
        plots.show("A title in both.")
    assert caplog.messages == []  # matplotlib logs each character that it has no glyph for
    assert not recwarn.list
