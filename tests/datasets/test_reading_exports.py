"""Files as other programs write them, and faults too far down for the first rows to show."""

import io
import warnings

import pandas as pd
import pytest

from coursekit.datasets import read_table
from coursekit.datasets.delimited import FIRST_ROWS

LONG = FIRST_ROWS + 50


def read(text, /, **options):
    return read_table(io.StringIO(text), **options)


def outcome(text, **options):
    try:
        return [(name, c.dtype, repr(c.tolist())) for name, c in read(text, **options).items()]
    except ValueError as error:
        return str(error)


@pytest.mark.parametrize(("usual", "separator"), [("12", ","), ("1.5", ","), ("1,5", ";")])
@pytest.mark.parametrize(
    "odd",
    ["", "NA", " NA ", "NAN", "inf", "1e999", "1e5", "1e", "007", "-07", "+3", "−3", "1.234", "2.5"]
    + ['"1,234"', '"2,5"', "1 234", "1_000", "0x1F", "TRUE", "None", "9" * 17, "9" * 19, "9" * 25],
)
def test_a_late_cell_is_read_the_same_whoever_converts_the_column(usual, separator, odd):
    text = f"g{separator}x\n" + f"a{separator}{usual}\n" * LONG + f"b{separator}{odd}\n"
    # With a marker of the user's own, pandas converts no column.
    assert outcome(text) == outcome(text, missing="unused")


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("b,2", "has 2 of the 3 cells"),
        ("b,2,2.5,7", "has '7' in column 4"),
        ("b,lost,2.5", "of column 'n' has 'lost'"),
        ("b,2,inf", "of column 'x' has 'inf'"),
        ('b,2,"2,5"', "of column 'x' has '2,5', but '1.5'"),
        ('"b,2,2.5\n"c",3,3.5', "has a quotation mark"),
    ],
)
def test_a_late_fault_is_named_with_its_row(last, message):
    with pytest.raises(ValueError, match=f"{LONG + 5} {message}"):
        read("Trial\n\ng,n,x\n,,\n" + "a,1,1.5\n" * LONG + last)


def test_late_ids_keep_their_digits():
    assert read("id,x\n" + "12,1\n" * LONG + "007,1").id.iloc[-1] == "007"
    assert read("id,x\n12345678901234567,1\n,2").id[0] == "12345678901234567"
    assert read("id,x\n12345678901234567,1\n5,2").id[0] == 12345678901234567


def test_a_line_break_in_a_cell_does_not_shift_the_rows():
    table = read('g, "the\nmass"\n"a\n\nb",1.5\n" \n",\nc,2.5\n', text="g")
    assert table.to_dict("list") == {"g": ["a\n\nb", "c"], "the mass": [1.5, 2.5]}


def test_the_names_may_be_far_down():
    assert read("note\n" * LONG + "g,x\na,1", header_row=LONG + 1).x.tolist() == [1]


def test_a_code_for_missing_may_be_written_with_decimals():
    assert read("x\n1.5\n-999.0\n-999", missing=[-999]).x.count() == 1


@pytest.mark.parametrize("marker", ["#", "%", "//", "!", "*", "--", ";"])
def test_comments_are_never_taken_for_the_names(marker):
    table = "sex,smoker\nf,no\nm,yes"
    assert list(read(f"{marker} clinic, spring, 2027\n{table}")) == ["sex", "smoker"]
    with pytest.raises(ValueError, match="header_row=2"):
        read(f"{marker} clinic, spring\n{table}")


def test_names_and_data_may_start_like_comments():
    assert list(read("% fat,g\n1.5,a")) == ["% fat", "g"]
    assert read("#,x\n#1,5\n#2,6").x.tolist() == [5, 6]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ('"","x","g"\n"1",1.5,"a"\n"2",NA,"b"', {}),
        ('"";"x";"g"\n"1";1,5;"a"\n"2";NA;"b"', {}),
        ('"x" "g"\n"1" 1.5 "a"\n"2" NA "b"', {"separator": " "}),
        ("    x g\n1 1.5 a\n2  NA b", {"separator": " "}),
        ("\tx\t\tg\n1\t1.5\ta\n2 \tNA\t\tb", {"separator": " "}),
    ],
)
def test_tables_from_r(text, options):
    expected = pd.DataFrame({"row": [1, 2], "x": [1.5, None], "g": ["a", "b"]})
    pd.testing.assert_frame_equal(read(text, **options), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name age town\nAnn Lee 30 Oslo\nBo 41 Rome", "separator=' '"),
        ("Results\nx y\n1.5 2\n3 4\n5 6", "separator=' '"),
        ("g h\nr a b\ns c d", "separator=' '"),
        ("x y\n1,5 2,5\n3,5 4,5", "separator=' '"),
        ("g|x\na|1\nb|2", r"separator='\|'"),
        ("record_id,sex\nRecord ID,Sex\nA1,f\nA2,m", "Row 2 .* may be names or questions"),
        ("g,x\n,kg\na,1\nb,2", "If row 2 holds units"),
        ("g,h\na,b\n// moved, see notes\nc,d\ne,f", "Row 3 .* looks like a comment"),
        ("x\tg\nFiat\t1.5\ta\nVolvo\t2\tb", "row labels"),
    ],
)
def test_layouts_that_would_pass_for_labels(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_one_column_of_ranges_is_labels():
    assert read("age\n18 to 25\n26 to 30").age.tolist() == ["18 to 25", "26 to 30"]


def test_na_may_be_namibia():
    text = "country,x\nZA,1\nNA,2\nBW,3"
    with pytest.warns(UserWarning, match="Row 3 of column 'country' has 'NA'") as caught:
        assert read(text).country.count() == 2
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        assert read(text, text="country").country[1] == "NA"
        assert read("g,x\nlow,1\nNA,2").g.count() == 1


def test_the_separator_is_one_plain_character():
    with pytest.raises(ValueError, match="one ASCII character"):
        read("a§b\n1§2", separator="§")


ANSWERS = "yes,north\nno,south\nyes,south\nno,north\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("q1,q2\nCycles to work,Home site\n" + ANSWERS, "header_row=2"),
        ("q1,q2\n(yes/no),(site)\nyes,north\n", "header_row=2"),
        ("q1,q2\n" + ANSWERS + "q1,q2\n" + ANSWERS, "names again"),
        ("q1,q2\n" + ANSWERS + "#second wave,June\n" + ANSWERS, "comment"),
        ("mass\na 2.5\nb 3.5\nc 1.5\n", "separator=' '"),
    ],
)
def test_a_row_that_could_pass_for_labels_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        read_table(io.StringIO(text))


@pytest.mark.parametrize(
    "text",
    ["site\nPlot 1\nPlot 2\nPlot 3\n", "tag\n#cats\n#dogs\nnone\n", "a,b\nx,north\n" + ANSWERS],
)
def test_labels_that_only_resemble_such_rows_are_read(text):
    assert len(read_table(io.StringIO(text))) == text.count("\n") - 1
