"""From a course system's export and download back to its importers."""

import io
import shutil
import zipfile

import nbformat
import openpyxl
import pytest

from tests.instructor import systems

CANVAS = """\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Essay (7),HW (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,34.00,(read only)
"甲, 学生",71,007,one,Main,9.00,,90.00
"Two, Student",72,008,two,Main,,3.00,
"Student, Test",79,,0a1b2c,Main,,,
"""
MOODLE = """\ufeffIdentifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)"
"Participant 12","Student 008",Submitted,,17.00,-
"Participant 11","Student 007",Submitted,,17.00,-
"""


@pytest.fixture(scope="module")
def graded(assigned, tmp_path_factory):
    course = assigned.copy(tmp_path_factory.mktemp("graded"))
    for student in ("007", "008"):
        course.hand_in(course.signed_in(student), student)
    course.grade("--unconfined")
    shutil.rmtree(course.inbox)
    return course


@pytest.fixture
def course(graded, copy_of):
    """The solved notebooks have been run before, and earn 31 of 34 points."""
    return copy_of(graded)


def uploads(course, export, *options):
    course.grade("--unconfined", "--gradebook", export, *options)
    return {path.name: path.read_bytes() for path in (course.root / "upload").iterdir()}


@pytest.mark.parametrize("delimiter", ",;")
def test_canvas(course, delimiter, capsys):
    course.enrol(CANVAS.replace(",", delimiter).replace("; ", ", "))
    course.signed_in("007").save(course.inbox / "甲学生_LATE_71_901_my_1_quiz.ipynb")
    course.signed_in("008").put(why="To mark.").save(course.root.parent / "quiz.ipynb")
    with zipfile.ZipFile(course.inbox / "twostudent_72_902_work.zip", "w") as archive:
        archive.write(course.root.parent / "quiz.ipynb", "quiz.ipynb")
    files = uploads(course, course.roster)
    assert systems.canvas_grades(files["roster.csv"]) == {(71, 7): 9, (71, 8): 31, (72, 8): 3}
    assert files["roster.csv"].startswith("\ufeffStudent".encode())
    assert "for want of a finished total: 008" in capsys.readouterr().out

    attachments = {(71, 901): "my_1_quiz.ipynb", (72, 902): "work.zip"}
    comments = systems.canvas_feedback(files["feedback.zip"], attachments)
    notebook = nbformat.reads(comments[71][1].decode(), 4)
    nbformat.validate(notebook)
    assert "31 of 34 points" in notebook.cells[0].outputs[0].data["text/html"]
    assert b"To mark." in zipfile.ZipFile(io.BytesIO(comments[72][1])).read("feedback.html")


def test_moodle(course, tmp_path, capsys):
    (tmp_path / "worksheet.csv").write_text(MOODLE, encoding="utf-8")
    course.signed_in("007").save(course.inbox / "Student 007_11_assignsubmission_file" / "q.ipynb")
    course.paper("007").save(course.inbox / "Student 008_12_assignsubmission_file_q.ipynb")
    (course.inbox / "Student 008_12_assignsubmission_file_q.ipynb").write_text("cut short")
    files = uploads(course, tmp_path / "worksheet.csv")
    assert systems.moodle_grades(files["worksheet.csv"], maximum=17) == {11: 15.5}
    assert "scaled from 34 points to its 17" in capsys.readouterr().out
    pages = systems.moodle_feedback(files["feedback.zip"])
    assert b"31 of 34" in pages[11] and b"could not be opened" in pages[12]

    course.grade("--unconfined")
    assert "worksheet.csv is from an earlier grading" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("encoding", "before", "after"),
    [
        (
            "utf-16",
            "Last Name\tFirst Name\tUsername\tHW [Total Pts: 68 Score] |5\r\nA\tB\t007\t\r\n",
            "Last Name\tFirst Name\tUsername\tHW [Total Pts: 68 Score] |5\r\nA\tB\t007\t62\r\n",
        ),
        (
            "utf-8-sig",
            "OrgDefinedId,Last Name,HW Points Grade <Numeric MaxPoints:34>,End\r\n#007,-B,,#\r\n",
            "OrgDefinedId,Last Name,HW Points Grade <Numeric MaxPoints:34>,End\r\n#007,-B,31,#\r\n",
        ),
        (
            "utf-8",  # this id column is about something else
            "id,name,hw\r\n8,Student 007,\r\n7,Student 008,\r\n",
            "id,name,hw\r\n8,Student 007,31\r\n7,Student 008,\r\n",
        ),
    ],
)
def test_a_gradebook_changes_only_in_its_column(course, tmp_path, encoding, before, after):
    course.hand_in(course.signed_in("007"))
    (tmp_path / "book.xls").write_bytes(before.encode(encoding))
    assert uploads(course, tmp_path / "book.xls") == {"book.xls": after.encode(encoding)}


def test_a_workbook_and_a_column_that_has_to_be_named(course, tmp_path):
    course.hand_in(course.signed_in("007"))
    workbook = openpyxl.Workbook()
    for row in (["学号", "姓名", "作业", "总评"], ["007", "学生甲", None, "=C2/2"]):
        workbook.active.append(row)
    workbook.save(tmp_path / "book.xlsx")
    with pytest.raises(SystemExit, match="--column: '作业', '总评'"):
        uploads(course, tmp_path / "book.xlsx")
    filled = uploads(course, tmp_path / "book.xlsx", "--column", "作业")["book.xlsx"]
    sheet = openpyxl.load_workbook(io.BytesIO(filled)).active
    assert [cell.value for cell in sheet[2]] == ["007", "学生甲", 31, "=C2/2"]
