import io
import zipfile

import openpyxl
import pytest

from tourney.roster import RosterError, read_pasted, read_roster

CLEAN = "name,rating\nZoë Müller,1612.5\nJosé,1500\nAl O'Neil,\n"
ENTRANTS = [("Zoë Müller", 1612.5), ("José", 1500), ("Al O'Neil", None)]


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


SAVED = {
    "clean": CLEAN.encode(),
    "semicolons and a decimal comma": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "tabs": CLEAN.replace(",", "\t").encode(),
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "title": ("Club night, 3 May\n\n" + CLEAN).encode(),
    "empty rows": CLEAN.replace("\n", "\n,\n\n").encode(),
    "case and spaces": CLEAN.replace("name,rating", " NAME , Rating").replace("José", "  José ").encode(),
    "thousands": CLEAN.replace("1612.5", '"1,612.5"').encode(),
    "exponents": CLEAN.replace("1500", "1.500E+03").encode(),
    "totals": (CLEAN + "Total,3112.5\n").encode(),
    "no header": CLEAN.partition("\n")[2].encode(),
    "xlsx": workbook([["Club night"], [], [None, "Rating", "Name"], *([None, r, n] for n, r in ENTRANTS)]),
    "xlsx with notes first": workbook([["Doors open at 7"]], [["name", "rating"], *ENTRANTS]),
    "xlsx with no header": workbook(ENTRANTS),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_roster_reads_the_same_however_it_was_saved(data):
    assert [(entry.name, entry.rating) for entry in read_roster(data)] == ENTRANTS


@pytest.mark.parametrize(
    "text", ["Smith, Jo\nAnn Lee\n", 'name\n"Smith, Jo"\nAnn Lee', "Name\nSmith, Jo\nAnn Lee"]
)
def test_a_comma_in_a_list_of_names_is_part_of_the_name(text):
    assert [entry.name for entry in read_pasted(text)] == ["Smith, Jo", "Ann Lee"]


def test_seeds_are_read_and_row_order_is_kept():
    assert [(e.name, e.seed) for e in read_pasted("seed;name\n2;B\n1;A\n;C")] == [
        ("B", 2),
        ("A", 1),
        ("C", None),
    ]


def zip_of(name, content):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return data.getvalue()


REFUSED = {
    "Row 4: ann is already in row 2": b"name\nAnn\nBo\nann\n",
    'Row 2: the rating "good"': b"name,rating\nAnn,good\n",
    "Row 3 has no name": b"name,rating\nAnn,1500\n,1400\n",
    "Row 2: a name can have at most": b"name\n" + b"x" * 61,
    "Row 3 opens a quotation mark": b'name\nAnn\n"Bo\nCy\n',
    'no "name" column': b"email,rating\na@example.org,1500\n",
    "empty": b"",
    "no names": b"name\n\n",
    "neither text nor": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
    "not a readable xlsx": zip_of("notes.txt", "hello"),
    "unpacks to more than": zip_of("xl/worksheets/sheet1.xml", b" " * 11_000_000),
    "at most 1 MB": b"x" * 1_000_001,
    "more than 4,096": "\n".join(f"P{number}" for number in range(4097)).encode(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_roster_is_refused_with_its_cause(cause):
    with pytest.raises(RosterError, match=cause):
        read_roster(REFUSED[cause])
