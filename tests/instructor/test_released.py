"""Assignments that earlier versions made and graded, in each format, grade the same today."""

import os
import re
import subprocess
import sys

import pytest

from tests.instructor.classroom import Paper, read_csv, write_csv, write_roster
from tests.released import RELEASE, released_tree
from w2v_lesson.cli import main

NOTEBOOK = "03_cbow.ipynb"
WRITTEN = "weights_that_matter"


def run_release(release, *words):
    command = [sys.executable, "-c", "from w2v_lesson.cli import main; main()", *map(str, words)]
    environment = os.environ | {"PYTHONPATH": str(release)}
    subprocess.run(command, cwd=release, env=environment, check=True)


def hand_in(root, solution, inbox):
    def paper(student):
        return Paper(root / "handouts" / student / NOTEBOOK).solved_like(solution)

    paper("01").put(**{WRITTEN: "Only the context's rows."}).save(inbox / "01" / NOTEBOOK)

    slipped = paper("02")
    slipped.put(logit=slipped.typed("logit", "both_from_v_in"))
    slipped.put(cbow_loss=slipped.typed("cbow_loss") + "\ncbow_loss['loss'] = 99")
    # The release overlooked an answer in the prompt's cell, so it was marked as a blank one.
    slipped.before(WRITTEN)["source"] += "\n\nAll of them."
    slipped.save(inbox / f"02_{NOTEBOOK}")

    paper("01").save(inbox / "03" / NOTEBOOK)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("commit", "totals"),
    # From format 2 on, the three right steps of cbow_loss earn their share.
    [(RELEASE, ["17.5", "12.5", "", ""]), ("d3b49ad", ["17.5", "15.5", "", ""])],
    ids=["format 1", "format 2, before there were languages"],
)
def test_an_assignment_made_earlier_grades_the_same(tmp_path, commit, totals):
    release = released_tree(tmp_path / "release", commit)
    root, inbox = tmp_path / "hw", tmp_path / "in"
    roster = write_roster(tmp_path / "roster.csv", ["01", "02", "03", "04"])
    run_release(release, "assign", roster, "--exercises", "03", "--out", root)
    hand_in(root, release / "solutions" / NOTEBOOK, inbox)
    grade = ["grade", str(root), str(inbox), "--unconfined"]
    run_release(release, *grade)
    marks = read_csv(root / "marks.csv")
    write_csv(root / "marks.csv", [row | {"mark": "1.5", "comment": "By hand"} for row in marks])
    run_release(release, *grade)
    released = read_csv(root / "grades.csv")
    assert [row["total"] for row in released] == totals

    for outcome in (root / "key" / "runs").iterdir():
        outcome.unlink()
    main(grade)
    for before, now in zip(released, read_csv(root / "grades.csv"), strict=True):
        assert {column: now[column] for column in before} | {"notes": ""} == before | {"notes": ""}
    assert "By hand" in (root / "feedback" / "02.html").read_text(encoding="utf-8")

    handout = root / "handouts" / "04" / NOTEBOOK
    dealt = handout.read_bytes()
    handout.unlink()
    main(["assign", str(roster), "--out", str(root)])
    assert handout.read_bytes() == dealt

    with pytest.raises(SystemExit, match="no translation of 03_cbow into zh"):
        main(["assign", str(roster), "--out", str(root), "--language", "zh"])

    key = root / "key" / "assignment.json"
    key.write_bytes(re.sub(rb'"format": \d', b'"format": 99', key.read_bytes()))
    with pytest.raises(SystemExit, match="has format 99.*Upgrade"):
        main(grade)
