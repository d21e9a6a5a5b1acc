import io
import re
import unicodedata
import zipfile

import openpyxl
import pytest

from tourney.roster import (
    Ambiguous,
    Detail,
    RosterError,
    as_csv,
    encoding_of,
    is_plain_list,
    name_key,
    read_pasted,
    read_roster,
    tidy,
)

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
    "UTF-16": CLEAN.encode("utf-16"),
    "title": ("Club night, 3 May\n\n" + CLEAN).encode(),
    "empty rows": CLEAN.replace("\n", "\n,\n\n").encode(),
    "case and spaces": CLEAN.replace("name,rating", " NAME , Rating").replace("José", "  José ").encode(),
    "thousands": CLEAN.replace("1612.5", '"1,612.5"').encode(),
    "full-width digits": CLEAN.replace("1612.5", "１６１２．５").encode(),
    "exponents": CLEAN.replace("1500", "1.500E+03").encode(),
    "totals": (CLEAN + "Total,3112.5\n").encode(),
    "a row of dashes": CLEAN.replace("rating", "rating\n,-").encode(),
    "no header": CLEAN.partition("\n")[2].encode(),
    "xlsx": workbook([["Club night"], [], [None, "Rating", "Name"], *([None, r, n] for n, r in ENTRANTS)]),
    "xlsx with notes first": workbook([["Doors open at 7"]], [["name", "rating"], *ENTRANTS]),
    "xlsx with no header": workbook(ENTRANTS),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_roster_reads_the_same_however_it_was_saved(data):
    assert [(entry.name, entry.rating) for entry in read_roster(data)] == ENTRANTS


@pytest.mark.parametrize(
    "text",
    [
        "Smith, Jo\nAnn Lee\n",
        'name\n"Smith, Jo"\nAnn Lee',
        "Name\nSmith, Jo\nAnn Lee",
        "Smith, Jo <jo@example.org>\nAnn Lee",
    ],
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
    'the seed "1.5" is not a whole number': b"name,seed\nAnn,1.5\n",
    "Row 2: Ａｎｎ is already in row 1": "Ann\nＡｎｎ".encode(),
    "Row 2 has no name": "Ann\n\u3164\u200d\n".encode(),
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


@pytest.mark.parametrize(
    ("encoding", "listed"),
    [
        ("windows-1254", "Gülşen Işık,Oğuz Şahin,Barış Aydın,Tuğba Çelik,Mehmet Yıldırım,İbrahim Öztürk"),
        ("windows-1250", "Přemysl Řezáč,Božena Němečková"),
        *(("windows-1250", name) for name in ("Łukasz", "Michał", "Żaneta Wąs")),
        ("windows-1253", "Γιώργος Παπαδόπουλος,Μαρία Νικολάου"),
        ("windows-1255", "דוד כהן,שרה לוי"),
        ("windows-1251", "Иван Петров,Ольга Смирнова"),
        ("windows-1252", "Søren Ærø,Ann O’Neil,José Muñoz"),
        ("cp932", "望月正行,景山充人"),
        ("utf-16", "Ann Lee,Bo Park"),
        ("utf-16", "Иван Петров,望月 正行"),
    ],
)
def test_the_encoding_is_guessed(encoding, listed):
    data = "\r\n".join(["name", *listed.split(",")]).encode(encoding)
    assert (encoding_of(data), names(read_roster(data))) == (encoding, listed.split(","))


def test_another_encoding_can_be_given():
    data = "name\nGülşen".encode("cp1254")
    assert names(read_roster(data, encoding="latin-1")) == ["Gülþen"]
    for encoding, cause in [
        ("utf-8", "not in the encoding utf-8"),
        ("klingon", "usual"),
        ("punycode", "usual"),
    ]:
        with pytest.raises(RosterError, match=cause):
            read_roster(data, encoding=encoding)


@pytest.mark.parametrize(
    "text",
    [
        "Players for Thursday:\n- Ada Roy\n• Ben Park\n3. Cy Vance",
        "Who is coming\n1) Ada Roy\n2)Ben Park\n3 - Cy Vance\n4.\n5.",
        "Players:\n* Ada Roy\n* Ben Park\n\nComing late:\n* Cy Vance",
        "1 Ada Roy\n2 Ben Park\n3 Cy Vance",
        "1.\tAda Roy\n2.\tBen Park\n3.\tCy Vance",
        "Name\n----\nAda Roy\nBen Park\nCy Vance",
        "| Name | Club |\n|:--|---|\n| Ada Roy | N |\n| Ben Park | S |\n| Cy Vance | |",
        "Ada Roy <ada@example.org>\nBen Park (ben@example.org)\nCy Vance cy@example.org",
        'Ada Roy <ada@example.org>, "Ben Park" <ben@example.org>, Cy Vance <cy@example.org>',
        "Ada Roy,ada@example.org\nBen Park,ben@example.org\nCy Vance,",
        "\x1b[1;31mAda Roy\x1b[0m\n\x1b]0;title\x07Ben Park\x1b(B\x1b[m\nCy Vance",
    ],
)
def test_what_people_put_around_names_is_taken_off_and_shown_first(text):
    assert (
        names(read_pasted(text)) == names(read_roster(text.encode())) == ["Ada Roy", "Ben Park", "Cy Vance"]
    )
    assert not is_plain_list(text)


@pytest.mark.parametrize(
    "text",
    [
        "Name      Rating\nAda Roy   1620\nBen Parke 1480",
        "Ada Roy   1620\nBen Parke 1480",
        "Name Rating\nAda Roy 1620\nBen Parke 1480",
        " 9.  Ada Roy   1620\n10. Ben Parke  1480",
        "Ada Roy (1620)\nBen Parke - 1480",
    ],
)
def test_ratings_that_are_set_off_by_spaces_are_ratings(text):
    assert [(e.name, e.rating) for e in read_pasted(text)] == [("Ada Roy", 1620), ("Ben Parke", 1480)]


@pytest.mark.parametrize(
    "text",
    ["Player 601\nPlayer 602", "50 Cent\nJ. R. Hartley\nJean-Luc", "Gary Player\nAnn  Lee", "Ann\n\nBo"],
)
def test_names_that_resemble_those_stay_whole(text):
    assert names(read_pasted(text)) == [tidy(line) for line in text.splitlines() if line]
    assert is_plain_list(text)


@pytest.mark.parametrize(
    "text", ["Players for Thursday\nAda\nBen", "Thursday 5 March\nAda\nBen", "Spielabend\n\nAda\nBen"]
)
def test_what_may_be_a_title_is_neither_entered_nor_dropped_unseen(text):
    with pytest.raises(Ambiguous, match="Row 1 could be a title or a name"):
        read_pasted(text)
    assert names(read_pasted(text, "header=1")) == ["Ada", "Ben"]
    assert len(read_pasted(text, "header=0")) == 3


def test_an_address_is_never_a_name():
    with pytest.raises(RosterError, match="Row 2 has no name, only an e-mail address"):
        read_pasted("Ada\nben@example.org\nCy")


def hiding(row, data):
    book = openpyxl.load_workbook(io.BytesIO(data))
    book.active.row_dimensions[row].hidden = True
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_hidden_row_is_not_read():
    entries = read_roster(hiding(3, workbook([["name"], ["Ann"], ["Gone"], ["Bo"]])))
    assert [(entry.row, entry.name) for entry in entries] == [(2, "Ann"), (4, "Bo")]


def names(entries):
    return [entry.name for entry in entries]


@pytest.mark.parametrize(
    "text",
    [
        "Timestamp,Email Address,Your name\n3/2/2026 18:04,a@example.org,Ann Lee\n3/3/2026 9:12:40,,Bo Park",
        "Name;FirstName;Rank;Club;\nLee;Ann;2D;North;\nPark;Bo;4K;;",
        "Name,Surname\nAnn,Lee\nBo,Park",
        "Player,last_name,first_name\n1,Lee,Ann\n2,Park,Bo",
        "First name,Name\nAnn,Ann Lee\nBo,Bo Park",
        "First name,Surname,Full name\nAnn,Lee,Ann Lee\nBo,Park,Bo Park",
    ],
)
def test_a_name_in_two_columns_is_joined_first_name_first(text):
    assert names(read_pasted(text)) == ["Ann Lee", "Bo Park"]


@pytest.mark.parametrize(
    ("text", "doubt", "columns", "read"),
    [
        ("John\tSmith\nAnn\tLee", '1 ("John"), 2 ("Smith")', "name=1+2", ["John Smith", "Ann Lee"]),
        ("Ann,Bo,Cy,Dee", 'columns="name=each"', "name=each", ["Ann", "Bo", "Cy", "Dee"]),
        ("Ann, Bo, Cy", '3 ("Cy")', "name=each", ["Ann", "Bo", "Cy"]),
        ("Lee, Ann, Jr\nBo", '2 ("Ann")', "separator=none", ["Lee, Ann, Jr", "Bo"]),
        ("Timestamp,Who are you?\n3/2/2026 18:04,Ann", '2 ("Who are you?")', "name=who are you", ["Ann"]),
        ("Timestamp,Who are you?\n3/2/2026 18:04,Ann", 'no "name" column', "name=2", ["Ann"]),
        ("Zeit;Wer\n18:04;Ann", '2 ("Wer")', "name=2, header=1", ["Ann"]),
        ("Spieler;Punkte\nAnn;1500", '2 ("Punkte")', "name=Spieler, rating=Punkte", ["Ann"]),
        ("Name,Player\nAnn,Bo", '1 ("Name"), 2 ("Player")', "name=Player", ["Bo"]),
        ("Surname,Imię\nLee,Ann", '2 ("Imię")', "name=Imię+Surname", ["Ann Lee"]),
        ("name\nJohn\tSmith", 'Row 2 has a cell with no heading: "Smith"', "name=1+2", ["John Smith"]),
        (
            "name,rating,elo\nAnn,1500,1600",
            'rating could be in any of the columns 2 ("rating")',
            "rating=",
            ["Ann"],
        ),
    ],
)
def test_what_is_ambiguous_is_refused_by_name_until_columns_are_chosen(text, doubt, columns, read):
    with pytest.raises(Ambiguous, match=re.escape(doubt)):
        read_pasted(text)
    assert names(read_pasted(text, columns)) == read


def test_chosen_columns_give_the_rating_and_the_seed():
    (entry,) = read_roster(b"Who,Level,Place\nAnn,1500,2", "name=Who, rating=2, seed=place")
    assert (entry.name, entry.rating, entry.seed) == ("Ann", 1500, 2)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("name=Who", 'no columns "Who". Its columns are 1 ("name"), 2 ("rating")'),
        ("name=9", 'no columns "9"'),
        ("nmae=1", 'cannot hold "nmae=1"'),
        ("header=top", "number of its row"),
        ("separator=:", "one of: tab"),
    ],
)
def test_a_bad_choice_of_columns_is_refused(columns, cause):
    with pytest.raises(RosterError, match=re.escape(cause)):
        read_pasted(CLEAN, columns)


def test_two_sheets_of_names_need_a_choice():
    data = workbook([["name"], ["Ann"]], [["name"], ["Bo"]])
    with pytest.raises(Ambiguous, match='sheets "Sheet", "Sheet1"'):
        read_roster(data)
    assert names(read_roster(data, "sheet=Sheet1")) == ["Bo"]


def test_a_nickname_that_could_be_a_heading_loses_nobody():
    assert names(read_pasted("Ann\nPlayer\nBo")) == ["Ann", "Player", "Bo"]


def test_further_columns_are_read_on_request_and_written_back():
    details = [Detail("email", "E-mail", {"email"})]
    entries = read_pasted('E-Mail;Name\na@example.org;Lee, "Ann"', details=details)
    (entry,) = read_pasted(as_csv(entries, details), details=details)
    assert (entry.name, entry.details) == ('Lee, "Ann"', {"email": "a@example.org"})


def rewritten(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as book, zipfile.ZipFile(out := io.BytesIO(), "w") as changed:
        assert any(old in book.read(name) for name in book.namelist())
        for name in book.namelist():
            changed.writestr(name, book.read(name).replace(old, new))
    return out.getvalue()


def test_a_sheet_is_read_past_the_size_that_it_states():
    data = rewritten(workbook([["name"], ["Ann"], ["Bo"], ["Cy"]]), b'ref="A1:A4"', b'ref="A1:A2"')
    assert names(read_roster(data)) == ["Ann", "Bo", "Cy"]


ACCENTS = "a" + "\u0301\u0316" * 15_000


@pytest.fixture
def normalised(monkeypatch):
    """The length of every text that is normalised, which is where the time would go."""
    lengths, real = [], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or real(form, text)
    )
    return lengths


def test_a_long_cell_is_refused_as_a_name_and_ignored_elsewhere_with_no_work(normalised):
    with pytest.raises(RosterError, match="Row 2: a name can have at most 60"):
        read_pasted(f"name\n{ACCENTS}")
    notes = workbook([["name", "notes"], *([f"P{number}", "x" * 30_000] for number in range(100))])
    assert len(read_roster(notes)) == 100
    assert len(tidy(ACCENTS)) < 40
    assert max(normalised) <= 80


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (" Zoe\u0308 \t Lee\n", "Zoë Lee"),
        ("Ann\u202eeeL\u2066", "AnneeL"),
        ("A\u200bn\u200dn\u00ad \u2060 Lee", "Ann Lee"),
        *((blank, "") for blank in ("\u3164", "\u2800 \u200d", "\ufe0f", "\u0301", "\U000e0041")),
        *((name, name) for name in ("علی\u200cرضا", "ශ්\u200dරී", "👩\u200d🚀", "❤\ufe0f", "രാമന്\u200d")),
    ],
)
def test_a_name_holds_nothing_hidden_but_what_its_script_needs(typed, stored):
    assert tidy(typed) == stored


def test_names_are_compared_by_what_shows():
    assert name_key("ＳＴＲＡＳＳＥ  e\u0301") == name_key("Straße É")
    assert name_key("علی\u200cرضا") == name_key("علیرضا")
    assert name_key("Zoe") != name_key("Zoë")


def test_only_one_name_a_line_is_a_plain_list():
    assert is_plain_list("Ann Lee\r\n\r\n Al O'Neil \r\n")
    others = ["", "name\nAnn", "Ann,Bo", "Lee, Ann", "Ann\t1500", "Ann\nann", '"Doc" Lee', "```\nAnn\n```"]
    assert list(filter(is_plain_list, others)) == []
