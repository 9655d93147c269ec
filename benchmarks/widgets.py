"""Time from a click to the new picture in real JupyterLab, and the time to import the helper.

Usage, from the project's root: python -m benchmarks.widgets [--clicks 20]
"""

import argparse
import platform
import subprocess
import sys
from statistics import median

from tests.browser.lab import Lab, start

LONG_TEXT = " ".join(f"word{i}" for i in range(40))

# The usual way to make such a widget: `interact` redraws a matplotlib figure. The peers show the
# same numbers as ours, at matplotlib's default resolution and without a layout engine.
PEER = """
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import ToggleButtons, interact
import w2v_lesson as w2v

def matrix(place, values, title, places=4):
    ax = plt.axes(place, title=title, xticks=[], yticks=[])
    ax.imshow(abs(values), cmap="Greens", aspect="auto")
    for (i, j), value in np.ndenumerate(values):
        ax.text(j, i, f"{value:.{places}f}", ha="center", va="center", size=8)

def stepper(words, inputs, shift):
    model = w2v.Model.random([f"word{i}" for i in range(words)], seed=shift)
    step, n = model.cbow(model.words[1 : inputs + 1], "word0"), min(words, 8)
    plt.figure(figsize=(8.4, 5))
    ax = plt.axes((0, 0.65, 1, 0.3))
    ax.axis("off")
    layers = [np.linspace(0, 1, size) for size in (inputs, 3, n)]
    for x in (0, 1):
        ax.plot([x, x + 1], np.reshape(np.meshgrid(*layers[x : x + 2]), (2, -1)), "o-", c="grey")
    for y, word in zip(layers[2], model.words):
        ax.text(2.05, y, word)
    matrix((0.05, 0.3, 0.1, 0.25), step.hidden[:, None], "h")
    matrix((0.2, 0.3, 0.75, 0.25), model.U_out[:, :n], "U_out")
    matrix((0.2, 0.2, 0.75, 0.06), step.logits[None, :n], "")
    terms = " + ".join(f"{term:.4f}" for term in model.logit_terms(step)[:, 0])
    plt.figtext(0.2, 0.08, f"z = {terms} = {step.logits[0]:.4f}")

def playground(learner):
    learner.train(1)
    model = learner.model
    plt.figure(figsize=(8.4, 6))
    matrix((0.05, 0.35, 0.35, 0.6), model.V_in[:16], "V_in", 2)
    matrix((0.05, 0.05, 0.9, 0.22), model.U_out[:, :16], "U_out", 2)
    plt.axes((0.5, 0.8, 0.45, 0.15)).plot(learner.losses)
    ax = plt.axes((0.5, 0.35, 0.45, 0.38))
    ax.scatter(*model.V_in[:40, :2].T)
    for word, place in zip(model.words[:40], model.V_in[:, :2]):
        ax.annotate(word, place)

def peer(draw):
    def redraw(stage):
        draw(int(stage == "Next"))
        plt.show()
    interact(redraw, stage=ToggleButtons(options=["Back", "Next"]))

from w2v_lesson.widgets.playground.presets import TOY_TEXTS
learner = w2v.Learner(TOY_TEXTS["english"])
"""
BIG_PLAYGROUND = ". ".join(
    " ".join(f"w{(7 * i + j * j) % 150}" for j in range(8)) for i in range(200)
)

# name: our cell, the buttons to press in turn, the peer's cell
CASES = {
    "stepper, 4 words": (
        "w2v.stepper(stage='combine')",
        ["Next", "Back"],
        "peer(lambda shift: stepper(4, 2, shift))",
    ),
    "stepper, 40 words": (
        f"w2v.stepper(text={LONG_TEXT!r}, window=5, stage='combine')",
        ["Next", "Back"],
        "peer(lambda shift: stepper(40, 10, shift))",
    ),
    "playground, preset": ("w2v.playground()", ["Step"], "peer(lambda _: playground(learner))"),
    "playground, 150 words": (
        f"w2v.playground({BIG_PLAYGROUND!r})",
        ["Step"],
        f"learner = w2v.Learner({BIG_PLAYGROUND!r})\npeer(lambda _: playground(learner))",
    ),
}

# The clock runs in the page, from the click until the frame after the new picture is ready.
PICTURE = ".w2v-live .w2v-sheet, .widget-output img"
CLICK = """async (output, [label, picture]) => {
    const old = output.querySelector(picture), began = performance.now();
    const fresh = new Promise(resolve => new MutationObserver((_, observer) => {
        const now = output.querySelector(picture);
        if (now && now !== old) { observer.disconnect(); resolve(now); }
    }).observe(output, {childList: true, subtree: true}));
    [...output.querySelectorAll("button")].find(b => b.textContent.includes(label)).click();
    await (await fresh).decode?.();
    await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - began;
}"""


def click_times(lab: Lab, case: str, clicks: int) -> tuple[float, float]:
    """Our median and the peer's, in milliseconds. They take turns, so both meet the same load."""
    ours, buttons, peer = CASES[case]
    page = lab.open(PEER, ours, peer, height=900)
    sides = [page.locator(".jp-Cell-outputArea").nth(i) for i in (1, 2)]
    times: list[list[float]] = [[], []]
    for i in range(2 + clicks):
        for side, labels, seen in zip(sides, [buttons, ["Next", "Back"]], times, strict=True):
            side.locator(PICTURE).wait_for()
            side.evaluate("output => output.scrollIntoView()")
            page.wait_for_timeout(400)  # for the scrolling, and the last click's messages, to end
            seen.append(side.evaluate(CLICK, [labels[i % len(labels)], PICTURE]))
    return median(times[0][2:]), median(times[1][2:])


def import_time(module: str) -> float:
    """Milliseconds in a new interpreter, without the interpreter's own start."""
    code = f"from time import perf_counter as now; t = now(); import {module}; print(now() - t)"
    return 1000 * float(subprocess.check_output([sys.executable, "-c", code]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clicks", type=int, default=20)
    clicks = parser.parse_args().clicks
    print(f"Python {platform.python_version()}, {platform.platform()}; medians of {clicks}")
    with start() as lab:
        for case in CASES:
            ours, peer = click_times(lab, case, clicks)
            print(f"{case:22} {ours:4.0f} ms; interact {peer:4.0f} ms: {peer / ours:.1f}× as fast")
    pairs = [(import_time("w2v_lesson"), import_time("numpy")) for _ in range(clicks)]
    ours, peer = map(median, zip(*pairs, strict=True))
    print(f"import w2v_lesson {ours:.0f} ms; numpy {peer:.0f} ms: {ours / peer:.2f}× as long")


if __name__ == "__main__":
    main()
