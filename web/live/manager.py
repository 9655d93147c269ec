"""The browser's half of ipywidgets, from the project's own package for pages outside Jupyter."""

import re

from .downloads import Npm
from .runtime import IPYWIDGETS, slimmed

HTML_MANAGER = Npm(
    "@jupyter-widgets/html-manager",
    "1.0.15",
    "2b9d65cb7913e1c7d671757a10008b32c9c2448d4429513371e55c07d6107638",
)
BUNDLE = "dist/libembed-amd.js"
# The bundle is a row of AMD modules. The others serve ipywidgets 7 and saved widgets.
MODULES = ["base", "controls", "html-manager"]
SCRIPT = """\
/*! ipywidgets
{licence}
{others}*/
(() => {{
const modules = {{ module: {{ uri: document.currentScript.src }} }};
const define = (name, needs, make) => (modules[name] = make(...needs.map(need => modules[need])));
{modules}
// Labels are plain text, and the book's MathJax is not the version that they would call.
modules["@jupyter-widgets/controls"].DescriptionView.prototype.typeset = () => {{}};
window.HTMLManager = modules["@jupyter-widgets/html-manager"].HTMLManager;
}})();
"""


def script() -> bytes:
    """A script that sets `window.HTMLManager`."""
    files = HTML_MANAGER.read(BUNDLE, "dist/embed.js.LICENSE.txt")
    bundle = files[BUNDLE].decode()
    modules = []
    for name in MODULES:
        start = bundle.index(f'define("@jupyter-widgets/{name}"')
        modules.append(bundle[start : bundle.index("\n//# sourceMappingURL=", start)])
    others = re.sub(r"/\*!?|\*/", "", files["dist/embed.js.LICENSE.txt"].decode())
    wheel = slimmed(IPYWIDGETS)  # the same project; npm's copy has no licence file
    licence = next(wheel[name] for name in wheel if name.endswith("/LICENSE")).decode()
    return SCRIPT.format(licence=licence, others=others, modules="\n".join(modules)).encode()
