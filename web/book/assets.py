"""The book's styles, scripts and fonts, and the parts of other projects that it serves."""

import shutil
from pathlib import Path

from pygments.formatters import HtmlFormatter

from ..live.archives import digest
from ..live.downloads import Npm

OWN = Path(__file__).parent / "static"
MATHJAX = Npm(
    "mathjax", "3.2.2", "1b9c0a1c44df864e915690558e72adb9cc5203360daefd385084ced3b6c64c09"
)
MINISEARCH = Npm(
    "minisearch", "7.2.0", "cb3b8126a3ea65d6b387787294f0792b0ea4a40b70f8f37688066a5638e0218a"
)
SERIF = Npm(
    "@fontsource-variable/source-serif-4",
    "5.3.2",
    "6b6db345f62d6ea1fa123f170825cf59c1cfb581f385968cd0fe288de1cb3c65",
)
SANS = Npm(
    "@fontsource-variable/source-sans-3",
    "5.3.2",
    "da1a5c9149222b5b58abdaf30866bcb4ef821bacf8d4302037b6e088f3300a19",
)
# What math.js asks for: TeX with the AMS macros in, HTML out, and MathML for screen readers.
MATHJAX_FILES = [
    "es5/startup.js",
    "es5/core.js",
    "es5/input/tex-base.js",
    "es5/input/tex/extensions/ams.js",
    "es5/output/chtml.js",
    "es5/output/chtml/*",
    "es5/a11y/assistive-mml.js",
]
CODE_STYLES = {"light": "xcode", "dark": "github-dark"}


def install(static: Path) -> None:
    """Write them all into the folder `static`, each package with its licence."""
    shutil.copytree(OWN, static)
    MATHJAX.unpack(static / "mathjax", "LICENSE", *MATHJAX_FILES)
    MINISEARCH.unpack(static / "minisearch", "LICENSE.txt", "dist/es/index.js")
    SERIF.unpack(static / "serif", "LICENSE", "files/*-latin-wght-*")
    SANS.unpack(static / "sans", "LICENSE", "files/*-latin-wght-*")
    with (static / "book.css").open("a", encoding="utf-8") as styles:
        for theme, style in CODE_STYLES.items():
            formatter = HtmlFormatter(style=style)
            scope = f"[data-theme={theme}] .code"
            rules = formatter.get_token_style_defs(scope)  # type: ignore[no-untyped-call]
            styles.write("\n".join(rules))


def address(name: str) -> str:
    """The path in the site of one of the book's own files."""
    return f"static/{name}?v={digest((OWN / name).read_bytes())}"
