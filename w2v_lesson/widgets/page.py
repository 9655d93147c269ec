"""What a widget adds to the notebook's page: its style, and the still that stands in for it.

A widget is displayed as two outputs, the live one and then the still. Each hides the other.
"""

from zlib import crc32

from .. import palette
from ..language import later, tr
from .style import LOOKS, SHEETS, SIZES

# JupyterLab takes plain keys from a focused menu: ↓ leaves the widget, and X cuts the cell. Its way
# to opt out is an attribute, which ipywidgets cannot set; an empty image's handler does it instead.
KEEP_KEYS = """<img alt="" src="data:," onerror="
window.w2vKeys ??= key => key.target.closest?.('.w2v-live') && key.target.toggleAttribute(
  'data-lm-suppress-shortcuts',
  !(key.ctrlKey || key.metaKey || key.altKey || ['Enter', 'Escape'].includes(key.key)));
window.addEventListener('keydown', window.w2vKeys, true)">"""

OUTPUT = ".jp-OutputArea-child"
WORKING = ".w2v-live:not(.jupyter-widgets-disconnected)"
HIDE_STILL = f"{OUTPUT}:has({WORKING}) + {OUTPUT}:has(.w2v-still)"
# Without its kernel, the live output is a set of dead controls, or says "model not found".
HIDE_DEAD = f"{OUTPUT}:has(+ {OUTPUT} .w2v-still):not(:has({WORKING}))"
NOTE = later(
    "A still picture. For the controls, select this cell, choose "
    "Run ▸ Run All Above Selected Cell, and then press Shift+Enter."
)


def live_html(still: str) -> str:
    """The unseen part of the live widget whose still is the HTML `still`."""
    # Other editors, such as VS Code, nest outputs in their own ways, all in one document.
    elsewhere = f".{_name(still)}:not(.jp-OutputArea *)"
    hiding = f"{HIDE_STILL}, {elsewhere} {{ display: none }}"
    return f"<style>{SHEETS}{SIZES}{LOOKS}{hiding}</style>{KEEP_KEYS}"


def still_html(still: str) -> str:
    """The whole second output. It takes back the padding that JupyterLab puts on its right."""
    return (
        f'<div class="w2v-still {_name(still)} {palette.NO_MATH}" style="margin-right:-20px">'
        f"<style>{SHEETS}{HIDE_DEAD}{{display:none}}</style>{still}"
        f'<p class="w2v-note"><small>{tr(NOTE)}</small></p></div>'
    )


def _name(still: str) -> str:
    """A class for this still alone. It is saved in the notebook, so it cannot be random."""
    return f"w2v-still-{crc32(still.encode()):08x}"
