"""The course's own exercises, through our commands and through stock nbgrader."""

import re
import shutil
from itertools import cycle

import nbformat
import pytest
from nbgrader.api import Gradebook
from nbgrader.utils import determine_grade, is_grade

from tests.instructor.classroom import Paper, nbgrader, read_csv, write_roster
from w2v_lesson.cli import main
from w2v_lesson.disk import course_folder
from w2v_lesson.language import available, edition
from w2v_lesson.tutor import deal, names

SOLUTIONS = sorted((course_folder() / "solutions").glob("*.ipynb"))


@pytest.mark.slow
def test_every_exercise_can_be_assigned_and_earns_full_marks(tmp_path, confined):
    roster, root = write_roster(tmp_path / "roster.csv", ["1"]), tmp_path / "hw"
    numbers = [path.stem[:2] for path in SOLUTIONS]
    languages = ["--language", "en", "--language", "zh"]
    main(["assign", str(roster), "--out", str(root), *languages, "--exercises", *numbers])
    examples = [name for name in names() if deal(name).worked_example]
    unwanted = re.compile(
        "|".join(
            [
                r"\]\((?!http|#)[^)]*\.(ipynb|md)",
                r"\b[Ee]xamples? [A-D]\b|例题? [A-D]\b",
                *(rf"\b{name}\b" for name in examples),
            ]
        )
    )
    # Twins have the same code, so each exercise is run in one language, and they take turns.
    for solution, language in zip(SOLUTIONS, cycle(["en", "zh"])):
        papers = {
            "en": Paper(root / "handouts" / "1" / solution.name),
            "zh": Paper(root / "handouts" / "1" / f"{solution.stem}.zh.ipynb"),
        }
        sources = [cell["source"] for paper in papers.values() for cell in paper.cells]
        assert not list(filter(unwanted.search, sources))
        assert papers["zh"].cells[0]["source"].startswith("# 练习")
        answers = edition(solution.parent, language) / solution.name
        papers[language].solved_like(answers).save(tmp_path / "in" / "1" / solution.name)
    main(["grade", str(root), str(tmp_path / "in")])
    [row] = read_csv(root / "grades.csv")
    written = {marks["question"] for marks in read_csv(root / "marks.csv")}
    assert (row["status"], row["notes"]) == ("graded", "")
    assert {column for column in row if "/" in column and row[column] == "0"} == written
    feedback = (root / "feedback" / "1.html").read_text(encoding="utf-8")
    assert "<h2>Exercise 1." in feedback and "<h2>练习 2" in feedback


def points_for_code(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    return sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells)


@pytest.mark.slow
def test_stock_nbgrader_generates_every_exercise_and_grades_one(tmp_path):
    first = SOLUTIONS[0]
    shutil.copytree(course_folder() / "solutions", tmp_path / "source/w2v")
    nbgrader(tmp_path, "generate_assignment", "w2v")
    assert len(list(tmp_path.glob("release/w2v/*.ipynb"))) == len(SOLUTIONS)
    for student, notebook in ("solved", first), ("blank", tmp_path / "release/w2v" / first.name):
        (tmp_path / "submitted" / student / "w2v").mkdir(parents=True)
        shutil.copy(notebook, tmp_path / "submitted" / student / "w2v")
    nbgrader(tmp_path, "autograde", "w2v")
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        scores = [book.find_submission("w2v", student).score for student in ("solved", "blank")]
    assert scores == [points_for_code(first), 0] and scores[0] > 0


@pytest.mark.parametrize("language", available())
def test_by_nbgraders_rule_every_solution_earns_all_its_points(language):
    """The saved outputs stand for a run, since nbval shows that running gives them again."""
    for english in SOLUTIONS:
        notebook = nbformat.read(edition(english.parent, language) / english.name, 4)
        checks = [cell for cell in notebook.cells if cell.cell_type == "code" and is_grade(cell)]
        assert sum(determine_grade(cell)[0] for cell in checks) == points_for_code(english) > 0
