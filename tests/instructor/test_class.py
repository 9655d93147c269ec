"""A class with every kind of submission. benchmarks/grading.py does the same with 300."""

import pytest

from tests.instructor.kinds import KINDS, hand_in, student_ids, surprises
from w2v_lesson.tutor import mistake_titles


@pytest.mark.slow
def test_every_kind_of_submission_gets_its_score_and_status(make_course, confined):
    course = make_course(ids=student_ids(len(KINDS)))
    expected = hand_in(course.root, course.inbox, len(KINDS))
    grades = course.grade("--seconds", 3, "--megabytes", 300)
    assert surprises(course.root, expected) == []
    assert [student for student, row in grades.items() if "unchanged" in row["notes"]] == ["0003"]
    report = course.read("report.html")
    assert f"{len(KINDS) - 5} of {len(KINDS)} students have a total" in report
    assert mistake_titles()["softmax_overflow"] in report
