import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.tourney.clubs.cast import Cast
from tests.tourney.roster.test_roster import hiding, workbook


@pytest.fixture
def event(club, client):
    client.force_login(club.director)
    return club.open("swiss", ["Cy"]).event


def read(client, event, **fields):
    return client.post(f"/events/{event.pk}/roster/", fields)


def read_again(client, event, page, **changes):
    shown = {field.name: field.value() or "" for field in page.context.get("form") or ()}
    kept = page.context["source"]
    source = {"names": kept.text, "also": kept.also, "kept_file": kept.kept_file}
    return read(
        client, event, **shown | source | dict.fromkeys(("encoding", "read_as"), kept.encoding) | changes
    )


def add(client, event, page):
    client.post(page.context["add_url"], {"names": page.context["csv"], "previewed": "1"})
    return list(event.entrants.order_by("pk").values_list("name", "rating"))[1:]


def test_nobody_is_added_until_the_names_have_been_shown(client, event):
    page = read(client, event, names="Club night\n\nname;elo\nLee, <Ann>;1.612,5\nCY;1500\nTotal;3112")
    assert event.entrants.count() == 1
    for shown in ("Lee, &lt;Ann&gt;", "not added again: CY", "Row 6 is left out", "Add 1 player\n"):
        assert shown in page.text
    assert add(client, event, page) == [("Lee, <Ann>", 1612.5)]


def test_a_workbook_in_doubt_is_read_again_with_the_chosen_sheet_and_columns(client, event):
    data = workbook([["Doors open at 7"]], [["Lee", "Ann", 1500], ["Park", "Bo", 1400]])
    page = read(client, event, file=SimpleUploadedFile("r.xlsx", data))
    assert "any of the sheets" in page.text and "add-people" not in page.text
    page = read_again(client, event, page, sheet="Sheet1")
    assert "Column 2: Ann" in page.text and "add-people" not in page.text
    page = read_again(client, event, page, name="2", name_2="1", rating="3")
    assert add(client, event, page) == [("Ann Lee", 1500), ("Bo Park", 1400)]


def test_names_on_one_line_are_entered_as_a_name_a_cell(client, event):
    page = read_again(client, event, read(client, event, names="Ann,Bo,Dee"), name="each")
    assert [name for name, _ in add(client, event, page)] == ["Ann", "Bo", "Dee"]


def test_a_refused_roster_comes_back_to_be_mended(client, event):
    page = read(client, event, file=SimpleUploadedFile("r.csv", b"Ann\nBo\nann"))
    assert "Row 3: ann is already in row 1." in page.text and "Ann\nBo\nann</textarea>" in page.text
    page = read_again(client, event, page, names="Ann\nBo")
    assert add(client, event, page) == [("Ann", None), ("Bo", None)]


def test_the_page_says_which_encoding_it_guessed_and_takes_another(client, event):
    page = read(client, event, file=SimpleUploadedFile("r.csv", "Łukasz".encode("cp1250")))
    assert "read as windows-1250" in page.text and "<bdi>Łukasz" in page.text
    page = read_again(client, event, page, encoding="utf-8")
    assert "not in the encoding utf-8" in page.text and "add-people" not in page.text
    page = read_again(client, event, page, encoding="windows-1251")
    assert "read as windows-1251" in page.text
    assert add(client, event, page) == [("Јukasz", None)]


@pytest.mark.parametrize(
    "data", [b"name,rating\nAnn,1500", workbook([["name", "rating"], ["Ann", 1500]])], ids=len
)
def test_a_name_that_is_typed_beside_a_file_is_added_too(client, event, data):
    page = read(client, event, names="Dee\nann", file=SimpleUploadedFile("r", data))
    page = read_again(client, event, page)
    assert add(client, event, page) == [("Ann", 1500), ("Dee", None)]


def test_typed_names_outlast_a_file_that_is_refused_or_replaced(client, event):
    page = read(client, event, names="Dee", file=SimpleUploadedFile("r.png", b"\x89PNG\0\0\0"))
    assert "neither text nor" in page.text and "Dee</textarea>" in page.text
    page = read_again(client, event, page, file=SimpleUploadedFile("r.csv", b"Wrong"))
    page = read_again(client, event, page, file=SimpleUploadedFile("r.csv", b"Ann"))
    assert add(client, event, page) == [("Ann", None), ("Dee", None)]


def test_the_page_says_what_it_leaves_out(client, event):
    page = read(
        client, event, file=SimpleUploadedFile("r.xlsx", hiding(2, workbook([["name"], ["X"], ["Bo"]])))
    )
    assert "One row is hidden in the workbook" in page.text
    page = client.post(page.context["add_url"], {"names": "Thursday night\nAda\nBen"})
    assert "Row 1 is left out: <bdi>Thursday night" in page.text
    assert add(client, event, read_again(client, event, page)) == [("Ada", None), ("Ben", None)]


def test_a_refusal_after_the_preview_shows_the_names_and_not_their_csv(client, event):
    page = read(client, event, names="- Ada\n- Ben")
    event.entrants.create(name="Ben")
    page = client.post(page.context["add_url"], {"names": page.context["csv"], "previewed": "1"})
    assert page.status_code == 400 and "Ben is already entered" in page.text and "Add 1 player" in page.text


def test_a_clubs_list_is_shown_first_and_keeps_addresses_out_of_names(db, clock, client):
    cast = Cast(clock)
    client.force_login(cast.director)
    address = reverse("clubs:club-action", args=[cast.club.slug, "roster"])
    page = client.post(address, {"names": "Club list\n\nname,email\nAda Roy,ada@example.org\nBen Park,ben@"})
    assert "Row 5, Ben Park: &quot;ben@&quot; is not an e-mail" in page.text and "add-people" not in page.text
    page = client.post(address, {"names": "Ada Roy <ada@example.org>"})
    assert not cast.club.members.filter(name__startswith="Ada Roy")
    client.post(address, {"names": page.context["csv"], "previewed": "1"})
    assert cast.club.members.get(name="Ada Roy").email == "ada@example.org"


def test_the_api_says_which_encoding_it_guessed_and_takes_another(club, api, event):
    def post(**fields):
        file = SimpleUploadedFile("r.csv", "name\nŁukasz".encode("cp1250"))
        address = f"/api/v1/events/{event.pk}/roster/"
        return api(club.director).post(address, {"file": file, **fields}, format="multipart")

    assert post(preview=True).json()["encoding"] == "windows-1250"
    assert post(encoding="utf-8").status_code == post(encoding="klingon").status_code == 400
    answers = post().json() + post(encoding="windows-1251").json()
    assert [(row["name"], row["encoding"]) for row in answers] == [
        ("Łukasz", "windows-1250"),
        ("Јukasz", "windows-1251"),
    ]


def test_only_directors_see_the_page(club, client, event):
    assert client.get(f"/events/{event.pk}/roster/").status_code == 200
    client.force_login(club.user("Cy"))
    assert read(client, event, names="Ann").status_code == 403
