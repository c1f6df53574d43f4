import io
import zipfile

import openpyxl
import pandas as pd
import pytest

from coursekit import datasets
from coursekit.datasets import read_table

CLEAN = "feed,mass,n\nNone,1204.5,1348\ncafé µg,-1.25,7\nNone,,12\n"
TABLE = pd.DataFrame(
    {"feed": ["None", "café µg", "None"], "mass": [1204.5, -1.25, None], "n": [1348, 7, 12]}
)
ROWS = [list(TABLE), ["None", 1204.5, 1348], ["café µg", -1.25, 7], ["None", None, 12]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def read(text, /, **options):
    return read_table(io.StringIO(text), **options)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return io.BytesIO(file.getvalue())


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "decimal commas between tabs": EUROPEAN.replace(";", "\t"),
    "thousands points": EUROPEAN.replace("1204", "1.204").replace("1348", "1.348"),
    "thousands commas": CLEAN.replace("1204.5", '"1,204.5"').replace("1348", '"1,348"'),
    "thousands spaces": EUROPEAN.replace("1204", "1\u202f204"),
    "byte-order mark": "\ufeff" + CLEAN,
    "title": "Feeding trial\n" + CLEAN,
    "padded title": "Feeding trial;;\n;;\n" + EUROPEAN,
    "title with a comma": "Feeding trial, spring\n\n" + EUROPEAN,
    "export notes": "Exported,Monday\nVersion,2\n\n" + CLEAN,
    "comment lines": '# Weighed; twice, on "Monday\n#\n# spring, 2027\n' + CLEAN,
    "Qualtrics": CLEAN.replace(
        "\n", "\nFeed?,Mass?,How many?\n" + ",".join(['"{""ImportId"":1}"'] * 3) + "\n", 1
    ),
    "sep line": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "stray spaces": CLEAN.replace(",", " , ").replace("é ", "é\xa0"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "split accents": CLEAN.replace("é", "e\u0301"),
    "typographic minus": CLEAN.replace("-", "−"),
    "NA": CLEAN.replace(",,", ",NA,"),
}


@pytest.mark.parametrize("form", SAME)
def test_files_as_people_save_them(form):
    pd.testing.assert_frame_equal(read(SAME[form]), TABLE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding, tmp_path):
    (tmp_path / "trial.CSV").write_bytes(CLEAN.encode(encoding))
    pd.testing.assert_frame_equal(read_table(tmp_path / "trial.CSV"), TABLE)


def test_another_encoding_can_be_named():
    file = io.BytesIO("масса\n1\n".encode("cp1251"))
    assert list(read_table(file, encoding="cp1251")) == ["масса"]


@pytest.mark.parametrize("name", datasets.names())
def test_the_course_data_survive_a_european_export(name):
    table = datasets.load(name)
    text = table.to_csv(index=False, sep=";", decimal=",")
    pd.testing.assert_frame_equal(read(text), table)


@pytest.mark.parametrize(
    "text", ["x\n1,5\n2\n", "x\n1.5\n2\n", "Masses, spring\n\nx\n1,5\n2\n", 'x\n"1,5"\n2']
)
def test_one_column(text):
    assert read(text).to_dict("list") == {"x": [1.5, 2]}


def test_two_columns_of_whole_numbers_are_not_decimals():
    assert read("a,b\n1,5\n2,250").to_dict("list") == {"a": [1, 2], "b": [5, 250]}


def test_row_labels_saved_by_pandas():
    assert read(",x\n0,1.5\n1,2.5\n").to_dict("list") == {"row": [0, 1], "x": [1.5, 2.5]}


def test_row_labels_saved_by_r():
    table = read('"x"\t"y"\n"Fiat 128"\t2.5\t3\n"Volvo"\t3.5\t4\n')
    assert table.to_dict("list") == {"row": ["Fiat 128", "Volvo"], "x": [2.5, 3.5], "y": [3, 4]}


def test_a_name_may_start_with_a_hash_and_a_number_may_have_spaces():
    assert list(read("# of visits,age\n1,30\n2,40")) == ["# of visits", "age"]
    assert read("body mass\n12 450\n14 512", separator="\t")["body mass"].sum() == 26962


def test_only_text_that_is_kept_as_written_keeps_its_line_breaks():
    text = '"the\nnote",x\n"one\n\ntwo",1'
    assert read(text)["the note"][0] == "one two"
    assert read(text, text="the note")["the note"][0] == "one\n\ntwo"


def test_ids_keep_their_zeros():
    text = "id,code,mark\n007,1.50,3\n120,NA,4\n"
    assert read(text).id.tolist() == ["007", "120"]
    assert read(text, text="code").code.tolist() == ["1.50", "NA"]
    assert read(text, text=True).mark.tolist() == ["3", "4"]


def test_doses_are_groups():
    assert read("dose\n5 mg\n5 mg\n10 mg\n10 mg").dose.nunique() == 2


def test_labels_that_look_alike_are_kept_apart_with_a_warning():
    with pytest.warns(UserWarning, match="Row 3 of column 'g' has 'Yes'.*'yes'"):
        assert read("g\nyes\nYes\nno").g.nunique() == 3


@pytest.mark.parametrize(
    ("text", "message", "option", "expected"),
    [
        ("T\n\ng,x\na,1\nb,lost\nc,3", "Row 5 of column 'x' has 'lost'", {"missing": "lost"}, 4),
        ("g;x\na;1,234\nb;2", "Row 2 of column 'x'.*1.234 or 1234", {"decimal": ","}, 3.234),
        ("g;x\na;1.234\nb;2", "Row 2 of column 'x'.*1.234 or 1234", {"decimal": ","}, 1236),
        ('g,x\n"1,2",1.234\n"2,3",2', "1.234 or 1234", {"text": ["g"]}, 3.234),
        ("x,2020\n1,2\n3,4", "Row 1 should name the columns", {"header_row": 1}, 4),
        ("Before,After\nw,x\n1,2\n3,4", "header_row=2", {"header_row": 2}, 6),
        ('"w" "x"\n1.5 2.5\n2.5 3.5', "separator=' '", {"separator": " "}, 6),
        ('"w" "x"\n"a" 1 2.5\n"b" 2 3.5', "separator=' '", {"separator": " "}, 6),
        ("w x\n1 7 2.5\n2 8 3.5", "separated by spaces", {"separator": " "}, 6),
        ("x   g\n1.5 a\n1.5 a\n1.5 a", "separated by spaces", {"separator": " "}, 4.5),
        ("g,x\na,.\nb,.\nc,.\nd,4.5", "Row 2 of column 'x' has '.'", {"missing": "."}, 4.5),
        ("g,x\na,NULL\nb,NULL\nc,4", "has 'NULL'", {"missing": "NULL"}, 4),
        ("# trial, spring\ng,x\na,1", "header_row=2", {"header_row": 2}, 1),
        ("w x\n120 130\n110 100", "separated by spaces", {"separator": " "}, 230),
    ],
)
def test_an_ambiguity_is_named_and_an_option_settles_it(text, message, option, expected):
    with pytest.raises(ValueError, match=message):
        read(text)
    assert read(text, **option).x.sum() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no data"),
        ("1,2\n3,4", "Add a row of names"),
        ("a,a\n1,2", "two columns 'a'"),
        ("a,b\nx,1\ny,2,5\nz,3", "Row 3 has '5' in column 3"),
        ("a,b\nx,1\ny,2\nSource: a survey", "Row 4 has 1 of the 2 cells"),
        ('a,b\nx,1\n"y,2\nz,3', "Line 3 has a quotation mark"),
        ("a;b\nx;1,5\ny;2.5", "Row 3 of column 'b' has '2.5', but '1,5'"),
        ("age weight (g)\n12 450\n14 512", "separated by spaces"),
        ("sex smoker\nf no\nm yes", "separated by spaces"),
        ("Q1,Q2\nDo you cycle?,Site\nYes,North\nNo,South", "Row 2 .* may be names or questions"),
        ("Cycle,Site\nResponse,Response\nYes,North", "Row 2 .* may be names or questions"),
        ("g,h\na,b\n# moved, see notes\nc,d\ne,f", "Row 3 .* looks like a comment"),
        ("id,x\n1,1,5\n2,2,5", "Row 2 has '5' in column 3"),
        ("a,b\nx,1 kg\ny,2 kg", "Row 2 of column 'b'.*unit"),
        ("a,b\nx,1\ny,2\nTotal,3", "Row 4 .'Total'. summarises"),
        ("a,b\nx,1\ny,2\nMean,1.5", "Row 4 .'Mean'. summarises"),
    ],
)
def test_faults_are_named_with_their_place(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_workbook_with_a_title_and_notes():
    book = workbook(notes=[["Weighed on Monday"]], data=[["Feeding trial"], [], *ROWS])
    pd.testing.assert_frame_equal(read_table(saved(book)), TABLE)


def test_a_workbook_with_two_tables():
    book = workbook(spring=ROWS, autumn=[["x"], [1.234], ["2,5"]])
    with pytest.raises(ValueError, match="spring.*autumn.*sheet="):
        read_table(saved(book))
    assert read_table(saved(book), sheet="autumn").x.tolist() == [1.234, 2.5]


def test_excel_ids_and_errors():
    book = workbook(marks=[["id", "mark"], [42, 1], [43, "#DIV/0!"], [44, 3]])
    for cell in book["marks"]["A"]:
        cell.number_format = "00000"
    with pytest.raises(ValueError, match="Row 3 of column 'mark' has '#DIV/0!'"):
        read_table(saved(book))
    assert read_table(saved(book), text=True).id.tolist() == ["00042", "00043", "00044"]


def test_files_that_are_not_tables(tmp_path):
    for content, message in [
        (b"", "empty"),
        (b"PK\x03\x04", "damaged"),
        (b"\xd0\xcf\x11\xe0", "xls"),
    ]:
        with pytest.raises(ValueError, match=message):
            read_table(io.BytesIO(content))
    with pytest.raises(ValueError, match="Cannot open.*absent.csv"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="StringIO"):
        read_table(CLEAN)


def test_the_size_limits():
    with pytest.raises(ValueError, match="20 MB"):
        read("x\n" + "1\n" * 10**7)
    with pytest.raises(ValueError, match="2,000,000 cells"):
        read("a" + ",a" * 5000 + "\n" + "1\n" * 1000)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("sheet.xml", bytes(101 * 10**6))
    with pytest.raises(ValueError, match="100 MB"):
        read_table(io.BytesIO(file.getvalue()))
