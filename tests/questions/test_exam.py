"""`glm-notebooks exam`, as a lecturer runs it."""

import itertools
import re
from xml.etree import ElementTree

import pytest
from markupsafe import Markup
from question_kit import own_file

from glm_notebooks.cli import main
from glm_notebooks.markup import formula
from glm_notebooks.questions import bank, paper, selection
from glm_notebooks.questions.display import html
from glm_notebooks.questions.parts import Number


def exam(out, *words):
    assert main(["exam", *map(str, words), "--out", str(out)]) == 0
    return {path.name: path.read_text(encoding="utf-8") for path in out.iterdir()}


def test_versions_have_equal_marks_and_other_numbers(tmp_path):
    files = exam(tmp_path, "1-10", "--versions", 3, "--seed", 7)
    assert set(files) == {f"{page}-{v}.html" for page in ("paper", "scheme") for v in "ABC"}
    marks = {tuple(re.findall(r">\[(\d+)\]<", files[f"paper-{v}.html"])) for v in "ABC"}
    (of_parts,) = marks
    total = sum(map(int, of_parts))
    for text in files.values():
        assert f"Total: {total} marks" in text
        assert sum(map(int, re.findall(r">\[(\d+)\]<", text))) == total
        assert not re.search(r'<script|(src|href)="(?!data:)', text)
    assert len({files[f"paper-{v}.html"].partition("<section")[2] for v in "ABC"}) == 3


def test_a_paper_holds_no_answer_and_its_scheme_holds_them_all(tmp_path):
    names = ["5:mean_and_probability", "5:derive_the_score", "5:check_the_model"]
    files = exam(tmp_path, *names, "--seed", 123456789)
    sat, scheme = files["paper-A.html"], files["scheme-A.html"]
    assert not re.search(r"123456789|[Ll]esson|<!--|<details|Answer:", sat)
    for kind in bank.find(names):
        assert kind.name in scheme and kind.name not in sat
        assert all(name in sat for name in kind.formulas)
        for part in kind.draw(123456789, checked=True).parts:
            assert html(part.hint) not in sat
            assert all(html(s.text) in scheme and html(s.text) not in sat for s in part.steps)
            if isinstance(part, Number):
                assert f"Answer: {part.answer}".replace("-", "−") in scheme
                assert not re.search(rf"(?<![\d.]){re.escape(str(part.answer))}\b", sat)


def test_a_drawn_seed_is_in_the_scheme_alone_and_gives_the_papers_again(tmp_path, capsys):
    first = exam(tmp_path / "first", "5", "--versions", 2)
    scheme = Markup(first["scheme-B.html"]).striptags()
    words = re.search(r"glm-notebooks exam (.*) --out DIR", scheme)[1].split()
    assert words[-1] not in first["paper-B.html"] + capsys.readouterr().out
    assert exam(tmp_path / "again", *words) == first
    assert exam(tmp_path / "other", "5")["paper-A.html"] != first["paper-A.html"]


@pytest.mark.parametrize("minutes", [15, 90, 180])
def test_a_paper_fits_its_time_and_no_question_gives_another_away(minutes):
    for seed in range(5):
        plan = selection.plan(["1-33"], minutes, seed)
        assert 0 < sum(kind.minutes for kind in plan.kinds) <= plan.minutes <= minutes
        for one, other in itertools.permutations(plan.kinds, 2):
            assert not one.asks & (other.tells | other.asks)


@pytest.mark.parametrize("minutes", [30, 120])
def test_a_paper_with_fewer_questions_than_lessons_samples_the_whole_range(minutes):
    for seed in range(10):
        lessons = [int(kind.source) for kind in selection.plan(["1-33"], minutes, seed).kinds]
        assert len(set(lessons)) == len(lessons)
        thirds = [sum(first <= at < first + 11 for at in lessons) for first in (1, 12, 23)]
        assert max(thirds) - min(thirds) <= 2 and min(thirds) > 0


@pytest.mark.parametrize(("first", "last", "minutes"), [(11, 21, 120), (1, 10, 90)])
def test_no_lesson_has_two_more_questions_than_another(first, last, minutes):
    for seed in range(10):
        kinds = selection.plan([f"{first}-{last}"], minutes, seed).kinds
        lessons = [int(kind.source) for kind in kinds]
        counts = [lessons.count(lesson) for lesson in range(first, last + 1)]
        assert max(counts) - min(counts) <= 1


def test_a_lecturers_own_questions_and_named_ones_come_first(tmp_path):
    words = ["5", "5:rate_ratio", str(own_file(tmp_path))]
    for seed in range(5):
        names = {kind.name for kind in selection.plan(words, 13, seed).kinds}
        assert names == {"5:rate_ratio", "mine.py:zeros"}


def test_a_prime_is_not_raised_a_second_time():
    shown = html(r"$\Phi'(d) + b''(\theta)$")
    assert "′" in shown and "″" in shown and "msup" not in shown


@pytest.mark.parametrize(
    ("latex", "tag", "pieces"),
    [
        (r"\begin{pmatrix} a \\ b \end{pmatrix}^{-1}", "msup", ["(ab)", "−1"]),
        (r"\begin{bmatrix} a \\ b \end{bmatrix}_i", "msub", ["[ab]", "i"]),
        (r"\begin{bmatrix} a \\ b \end{bmatrix}_i^2", "msubsup", ["[ab]", "i", "2"]),
        (r"\binom{n}{k}^2", "msup", ["(nk)", "2"]),
        (r"x_i^2", "msubsup", ["x", "i", "2"]),
    ],
)
def test_a_script_belongs_to_the_whole_of_a_bracket(latex, tag, pieces):
    scripted = ElementTree.fromstring(html(f"${latex}$")).find(f".//{{*}}{tag}")
    assert ["".join(child.itertext()) for child in scripted] == pieces


def test_a_false_sentence_is_asked_alike_and_marked_by_one_reason_whatever_the_answer():
    (kind,) = bank.find(["10:faulty_account"])
    asked = {}
    for seed in range(30):
        (part,) = kind.draw(seed).parts
        files = paper.pages(selection.plan([kind.name], 5, seed), 1, seed)
        asked[part.right] = re.search(r"Which sentence.*", files["paper-A.html"].decode())[0]
        assert [step.marks for step in part.steps] == [1, 1]
        scheme = files["scheme-A.html"].decode()
        assert ("Any one of these is enough" in scheme) == (part.right == "none")
    assert len(asked) == 4
    (prompt,) = set(asked.values())
    assert "explain why it is false" in prompt and "explain why it is true" in prompt


def test_a_title_stays_text(tmp_path):
    assert (
        "<h1>&lt;b&gt; &amp;"
        in exam(tmp_path, "5:rate_ratio", "--title", "<b> &")["paper-A.html"]
    )


def test_labels_go_on_past_z():
    assert [paper.label(at) for at in (0, 25, 26, 29, 52)] == ["A", "Z", "AA", "AD", "BA"]


def refusal(capsys, out, *words):
    assert main([*map(str, words), "--out", str(out)]) == 1
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("10-1", "runs backwards"),
        ("1-99", "outside the lessons"),
        ("five", "is not a lesson (5)"),
        ("5:rate_ration", "5 has: rate_ratio,"),
        ("absent.py", "no file absent.py"),
        ("5:rate_ratio 5:faulty_summary", "give away the other's answer (rate ratio)"),
        ("5:rate_ratio --minutes 2", "take 7 minutes"),
        ("5 --minutes 2", "No question of these fits"),
    ],
)
def test_a_bad_request_is_named_and_writes_nothing(tmp_path, capsys, words, message):
    assert message in refusal(capsys, tmp_path / "out", "exam", *words.split())
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("command", [["exam"], ["quiz", "--for", "moodle"]])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("q = Question()", "q = Questoin()", "mine.py, line 14: NameError"),
        ("q = Question()", "q = (", "SyntaxError"),
        ('"compute"', '"sums"', "The skill must be one of"),
        ("@question", "#", "no function that is marked"),
        ("lambda: np.exp(-mu)", "lambda: -mu", "part 1 agrees with its reference"),
        ("q.step(2,", "q.step(pick(rng, range(1, 99)),", "change from draw to draw"),
    ],
)
def test_a_broken_question_is_named_and_writes_nothing(
    tmp_path, capsys, command, old, new, message
):
    words = [*command, own_file(tmp_path, (old, new)), "--versions", 3, "--seed", 1]
    assert message in refusal(capsys, tmp_path / "out", *words)
    assert not (tmp_path / "out").exists()


def test_a_question_that_needs_a_computer_stays_off_paper(tmp_path, capsys):
    file = own_file(tmp_path, ("minutes=5", "minutes=5, computer=True"))
    assert "needs a computer" in refusal(capsys, tmp_path, "exam", f"{file}:zeros")
    assert {kind.source for kind in selection.plan(["5", str(file)], 90, 0).kinds} == {"5"}


def test_earlier_files_are_never_overwritten(tmp_path, capsys):
    (tmp_path / "scheme-B.html").write_text("the one that was sat", encoding="utf-8")
    message = refusal(capsys, tmp_path, "exam", "5:rate_ratio", "--versions", 2)
    assert "scheme-B.html is there already" in message
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == [
        "the one that was sat"
    ]


def test_bold_and_script_letters_need_no_attribute_that_chrome_ignores():
    assert Markup(formula(r"\mathbf H \mathcal I", False)).striptags() == "𝐇ℐ"
