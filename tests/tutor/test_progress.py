"""The summary of an exercise and of the course, within one kernel and on another day."""

import json
import os
import shutil
import sys
from types import ModuleType

import pytest

import w2v_lesson as w2v
from w2v_lesson.disk import course_folder
from w2v_lesson.language import speaking
from w2v_lesson.tutor import deal, notebook, record, session

EXERCISE_3 = "exercises/03_cbow.ipynb"
LESSON_5 = "notebooks/05_by_hand.ipynb"


@pytest.fixture
def start(tmp_path, monkeypatch):
    """`start(path)` is a new kernel for that notebook of a student's. It returns the variables."""
    for part in "notebooks", "exercises", "solutions":
        (tmp_path / part / "zh").mkdir(parents=True)
        shutil.copy(course_folder() / part / "03_cbow.ipynb", tmp_path / part)
    monkeypatch.delenv(record.SWITCH, raising=False)

    def start(path, named=True):
        main = ModuleType("__main__")
        main.get_ipython = object
        monkeypatch.setitem(sys.modules, "__main__", main)
        for state in "MET", "ATTEMPTS", "_LATEST":
            monkeypatch.setattr(session, state, {})
        monkeypatch.chdir((tmp_path / path).parent)
        monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / path) if named else "")
        notebook.folder.cache_clear()
        return vars(main)

    yield start
    notebook.folder.cache_clear()


def answer_two():
    assert w2v.check("logit", -0.49) and w2v.check("bag_of_words", "a")


def state(summary, name):
    (row,) = (line for line in summary.splitlines() if f"  {name}  " in line)
    return row.split(f"  {name}  ")[1]


def records(tmp_path):
    return sorted(path.name for path in tmp_path.glob("**/*.json"))


@pytest.mark.parametrize("named", [True, False])
def test_two_of_nine_and_what_is_left(start, named):
    start(EXERCISE_3, named)
    answer_two()
    summary = w2v.progress()
    assert summary.startswith("2 of 9 correct, and 7 to go.") and "Well done" not in summary
    assert state(summary, "top_words") == "○ unanswered"


def test_the_next_day_needs_no_cell_but_the_summary(start):
    start(EXERCISE_3)
    answer_two()
    w2v.check("cbow_hidden", [0.6, -0.4])
    start(EXERCISE_3)
    summary = w2v.progress()
    assert summary.startswith("2 of 9 correct") and state(summary, "logit") == "✓ correct *"
    assert "Context summed" in state(summary, "cbow_hidden")
    start(EXERCISE_3, named=False)
    assert "Exercise 3. CBOW  2 of 9" in w2v.progress()
    w2v.check("cbow_hidden", [0.3, -0.2])
    assert w2v.progress().startswith("3 of 9 correct")


def test_a_changed_answer_shows_without_its_check(start):
    variables = start(EXERCISE_3)
    variables["cbow_hidden"] = [0.3, -0.2]
    assert state(w2v.progress(), "cbow_hidden") == "✓ correct"
    variables["cbow_hidden"][0] = 7
    assert state(w2v.progress(), "cbow_hidden") == "✗ not right yet"
    variables["cbow_hidden"] = ...
    assert state(w2v.progress(), "cbow_hidden") == "○ unanswered"


def test_an_answer_typed_into_the_check_stands_until_its_variable_changes(start):
    variables = start(EXERCISE_3)
    variables["logit"] = ...
    w2v.check("logit", -0.49)
    assert state(w2v.progress(), "logit") == "✓ correct"
    start(EXERCISE_3)["logit"] = ...
    assert state(w2v.progress(), "logit") == "✓ correct *"
    notebook.variables()["logit"] = 17
    assert state(w2v.progress(), "logit") == "✗ not right yet"


@pytest.mark.parametrize(("logit", "shown"), [(-1.14, "✓ correct"), (..., "○ unanswered")])
def test_a_demonstration_overwrites_nothing(start, logit, shown):
    start(LESSON_5)["logit"] = logit
    w2v.check("logit_the_quick", logit)
    assert w2v.check("logit_the_quick", 0.6372, remember=False).mistake == "both_from_v_in"
    assert state(w2v.progress(), "logit_the_quick") == shown


@pytest.mark.parametrize("elsewhere", [LESSON_5, "solutions/3", "notebooks/zh/5", "solutions/zh/3"])
def test_lessons_and_solutions_leave_the_record_alone(start, tmp_path, elsewhere):
    start(EXERCISE_3)
    answer_two()
    start(elsewhere)
    w2v.check("logit", 17)
    w2v.check("cbow_hidden", [0.3, -0.2])
    w2v.progress()
    assert records(tmp_path) == ["bag_of_words.json", "logit.json"]
    start(EXERCISE_3)
    assert state(w2v.progress(), "logit") == "✓ correct *"


def test_the_switch_stops_all_reading_and_writing(start, tmp_path, monkeypatch):
    start(EXERCISE_3)
    untouched = w2v.progress(course=True)
    answer_two()
    monkeypatch.setenv(record.SWITCH, "off")
    start(EXERCISE_3)
    w2v.check("cbow_hidden", [0.3, -0.2])
    assert w2v.progress().startswith("1 of 9") and w2v.progress(course=True) == untouched
    assert records(tmp_path) == ["bag_of_words.json", "logit.json"]


def test_a_script_keeps_no_record(start, tmp_path):
    del start(EXERCISE_3)["get_ipython"]
    answer_two()
    assert records(tmp_path) == []


def test_practice_on_other_numbers_is_listed_and_not_counted(start, tmp_path):
    start(EXERCISE_3)
    w2v.check("logit", deal("logit", 7).model_data(), seed=7)
    summary = w2v.progress()
    assert summary.startswith("0 of 9") and state(summary, "logit, seed=7") == "✓ correct"
    assert records(tmp_path) == []


@pytest.mark.parametrize("seed", ["7", "MY_SEED"])
def test_a_handout_is_judged_on_its_own_numbers(start, tmp_path, seed):
    handout = json.loads((tmp_path / EXERCISE_3).read_bytes())
    for cell in handout["cells"]:
        cell["source"] = "".join(cell["source"]).replace('")', f'", seed={seed}, handout=True)')
    (tmp_path / "homework.ipynb").write_text(json.dumps(handout))
    right = deal("logit", 7).model_data()
    start("homework.ipynb")["logit"] = right
    assert w2v.progress().startswith("1 of 9" if seed == "7" else "I cannot tell yet")
    w2v.check("logit", right, seed=7, handout=True)
    start("homework.ipynb")["MY_SEED"] = 7
    assert state(w2v.progress(), "logit") == "✓ correct *"
    assert "Hint 1 of 2" in w2v.hint("top_words", seed=7)
    start(EXERCISE_3)
    assert w2v.progress().startswith("0 of 9")


def test_a_corrected_id_leaves_no_trace_in_the_summary(start):
    start("homework.ipynb", named=False)
    for seed in 7, 8, 7:
        w2v.check("logit", deal("logit", 7).model_data(), seed=seed, handout=True)
    assert w2v.progress().startswith("1 of 9") and w2v.progress().count("  logit  ") == 1


def test_an_answer_that_can_be_read_only_once_stays_right(start):
    variables = start(EXERCISE_3)
    variables["cbow_hidden"] = iter([0.3, -0.2])
    w2v.progress()
    assert w2v.check("cbow_hidden", variables["cbow_hidden"])
    assert state(w2v.progress(), "cbow_hidden") == "✓ correct"


def test_the_course_shows_where_to_go_on(start, tmp_path):
    start(EXERCISE_3)
    w2v.check("decayed_rate", 17)  # a look ahead, long ago
    os.utime(tmp_path / record.FOLDER / "decayed_rate.json", (1e9, 1e9))
    answer_two()
    start("notebooks/00_start_here.ipynb")
    course = w2v.progress(course=True)
    assert course.splitlines()[0].endswith("Go on with Exercise 3. CBOW")
    assert "Exercise 3. CBOW  2 of 9  ○ ○ ✓ ○ ✓ ○ ○ ○ ○" in course
    assert 'href="../exercises/03_cbow.ipynb"' in course.html
    start(EXERCISE_3)
    for name in notebook.this_exercise().questions:
        record.write(name, None, deal(name).judge(deal(name).model_data()))
    assert w2v.progress().startswith("9 of 9 correct. Well done.")
    assert "Next, after its lesson: Exercise 4" in w2v.progress(course=True)


def translate_exercise_3(course):
    english = (course / EXERCISE_3).read_text(encoding="utf-8")
    chinese = english.replace("# Exercise 3. CBOW", "# 练习三")
    (course / "exercises/zh/03_cbow.ipynb").write_text(chinese, encoding="utf-8")


@pytest.mark.parametrize("named", [True, False])
def test_a_student_who_changes_language_keeps_their_progress(start, tmp_path, named):
    translate_exercise_3(tmp_path)
    # As a release with only English left it.
    (tmp_path / ".w2v-progress").mkdir()
    stored = '{"status": "wrong", "mistake": "context_summed"}'
    (tmp_path / ".w2v-progress/cbow_hidden.json").write_text(stored)
    start("exercises/zh/03_cbow.ipynb", named)
    with speaking("zh"):
        answer_two()
        summary = w2v.progress()
        assert state(summary, "logit") == "✓ 正确" and "可能的原因" in state(summary, "cbow_hidden")
        start("notebooks/zh/00_start_here.ipynb")
        assert 'href="../../exercises/zh/03_cbow.ipynb"' in w2v.progress(course=True).html
    start(EXERCISE_3)
    assert w2v.progress().startswith("2 of 9 correct")


def test_a_course_without_solutions_has_its_progress_too(start, tmp_path, monkeypatch):
    translate_exercise_3(tmp_path)
    shutil.rmtree(tmp_path / "solutions")
    monkeypatch.setattr(notebook, "course_folder", lambda: tmp_path)
    start("exercises/zh/03_cbow.ipynb", named=False)
    answer_two()
    assert w2v.progress().startswith("2 of 9 correct")
    assert "Exercise 3. CBOW  2 of 9" in w2v.progress(course=True)
    with speaking("zh"):
        assert "练习三" in w2v.progress(course=True)


@pytest.mark.parametrize("damage", [b"", b"\xff", b"[]", b'{"status": 1}', b'{"status": "wrong"}'])
def test_a_damaged_record_counts_as_unanswered_and_is_mended(start, tmp_path, damage):
    start(EXERCISE_3)
    answer_two()
    (tmp_path / record.FOLDER / "logit.json").write_bytes(damage)
    start(EXERCISE_3)
    assert w2v.progress().startswith("1 of 9")
    answer_two()
    start(EXERCISE_3)
    assert w2v.progress().startswith("2 of 9")


def test_a_folder_that_cannot_be_written_is_owned_up_to(start, tmp_path):
    (tmp_path / record.FOLDER).write_text("in the way")
    start(EXERCISE_3)
    answer_two()
    assert w2v.progress().startswith("2 of 9") and "cannot write" in w2v.progress()
