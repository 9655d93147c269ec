"""What `static/live.js` says to the reader. It fills in the named fields itself."""

from w2v_lesson.language import tr


def wording() -> dict[str, str]:
    """The sentences in the current language."""
    return {
        "start": tr("Run the cell"),
        "invitation": tr("A still picture. Touch it to download Python and run it here."),
        "downloading": tr("Downloading Python: {done} of {all} MB"),
        "starting": tr("Starting Python…"),
        "again": tr("Try again"),
        "check": tr("Check"),
        "hint": tr("Hint"),
        "noWebAssembly": tr(
            "Python cannot start, because WebAssembly is missing or switched off in this browser. "
            "Try another browser, or download the notebook."
        ),
        "unreachable": tr(
            "Python could not be loaded, because {file} did not arrive. Check your connection, "
            "and whether something blocks that file."
        ),
        "refused": tr(
            "Python could not be loaded, because the server answered {status} for {file}. "
            "If the site has just been updated, reload the page."
        ),
        "wrongType": tr(
            "Python could not be loaded, because the server sends {file} as {type}, which browsers "
            "will not run. Please tell whoever keeps this site."
        ),
        "crashed": tr("Python stopped with an error: {error}"),
        "credit": tr(
            "These vectors were trained on Wikipedia (CC BY-SA 4.0), the World Factbook and "
            "WordNet 3.0 (© 2006 Princeton University)."
        ),
        "licences": tr("Credits and licences"),
    }
