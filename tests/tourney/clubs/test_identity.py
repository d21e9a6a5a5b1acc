"""Members: the list, claiming, merging, and being made anonymous."""

import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.serializers import serialize

from barpoint.core.errors import Conflict, NotFound, Refusal
from barpoint.site.audit import faults
from games.models import Action, Match, Remark
from games.services import chat
from tourney.clubs import anonymity, discipline, identity, members
from tourney.clubs.models import Member
from tourney.events import adjudication, running, setup
from tourney.events.entries import invitations
from tourney.events.entries import services as entries
from tourney.events.history import MemberHistory


def history(member):
    found = MemberHistory(member, 1, 100)
    return found.wins, found.matches


def upload(cast, text):
    file = SimpleUploadedFile("members.csv", text.encode())
    return members.import_members(club=cast.club, by=cast.director, roster=file)


def test_a_member_list_is_read_whole_or_not_at_all_and_can_be_read_again(cast):
    rows = "First name,Surname,E-mail,Federation number\nOne,A,one@example.org,17\nTwo,B,{},\n"
    with pytest.raises(Refusal, match='Row 3, Two B: "two at home" is not an e-mail address'):
        upload(cast, rows.format("two at home"))
    assert cast.names() == []
    upload(cast, rows.format("N/A"))
    assert cast.member("Two B").email == ""
    assert (cast.member("One A").email, cast.member("One A").federation_number) == ("one@example.org", "17")
    assert list(map(str, upload(cast, "name\nONE A\nThree\n"))) == ["Three"]


def test_claiming_gives_an_account_the_whole_history_with_its_bux(cast):
    cast.approve()
    cast.play("Regular", "Other", purse=40, purse_split="100", bux_per_win=0)
    as_guest = cast.open(players="A")
    key = cast.member("Regular").key
    claimed = identity.claim(member=identity.member_for_link(key), user=cast.user("A"))
    assert (claimed.user, cast.bux()) == (cast.user("A"), {"A": 40})
    assert as_guest["A"].member == claimed
    assert list(faults()) == []
    with pytest.raises(NotFound):
        identity.member_for_link(key)


def test_claiming_one_entry_claims_its_member(cast):
    earlier, night = cast.play("Regular", "Other"), cast.play("Regular", "Other")
    entries.claim(entrant=night["Regular"], user=cast.user("A"))
    assert earlier["Regular"].user == cast.member("Regular").user == cast.user("A")


def test_a_merge_makes_one_history_and_undoing_it_gives_everything_back(cast):
    cast.approve()
    typo = cast.add("Reguler", email="r@example.org", username=cast.user("A").username)
    cast.play("Regular", "Other", purse=40, purse_split="100", bux_per_win=0)
    cast.play("Other", "Reguler", purse=0, bux_per_win=0)
    discipline.ban(member=typo, by=cast.director, reason="Rude.", days=1)

    def stored():
        entered = cast.club.events.order_by("entrants").values_list("entrants__member", "entrants__user")
        return serialize("json", Member.objects.order_by("pk")), list(entered), cast.bux()

    before = stored()
    kept = identity.merge(member=typo, by=cast.director, into=cast.member("Regular").pk)
    assert (cast.names(), history(kept), cast.bux()) == (["Other", "Regular"], (1, 2), {"A": 40})
    assert (kept.email, kept.user, kept.sanctions.count()) == ("r@example.org", cast.user("A"), 1)
    assert members.by_name(cast.club, ["reguler"]) == {"reguler": kept}
    identity.undo_merge(member=typo, by=cast.director)
    assert (stored(), typo.sanctions.count(), list(faults())) == (before, 1, [])


def test_two_who_are_plainly_two_people_cannot_be_merged(cast):
    cast.play("One", "Two")
    one, first, second = cast.member("One"), cast.with_account("A"), cast.with_account("B")
    for gone, kept, why in [
        (one, cast.member("Two"), "both entered"),
        (first, second, "each have"),
        (one, one, "themselves"),
    ]:
        with pytest.raises(Refusal, match=why):
            identity.merge(member=gone, by=cast.director, into=kept.pk)


def everything_shown(client, nights, member):
    pages = [member.get_absolute_url(), member.club.get_absolute_url(), f"/clubs/{member.club.slug}/members/"]
    for night in nights:
        parts = ("", "desk/", "log/?all", "print/", "standings.csv", "pairings.csv", "export.json")
        pages += [f"/events/{night.id}/{part}" for part in parts]
        pages += [f"/api/v1/events/{night.id}/{part}/" for part in ("entrants", "log", "invitations")]
        pages += [
            row.get_absolute_url()
            for rows in (night.event.entrants, night.event.pairings)
            for row in rows.all()
        ]
        with zipfile.ZipFile(io.BytesIO(client.get(f"/events/{night.id}/records.zip").content)) as archive:
            yield from (name + archive.read(name).decode() for name in archive.namelist())
    for page in pages:
        response = client.get(page)
        assert response.status_code == 200, page
        yield response.text
    yield from (serialize("json", model.objects.all()) for model in (Match, Action, Remark, Member))


def test_an_anonymous_members_name_is_nowhere_and_their_results_stay(cast, client):
    cast.approve()
    member = cast.add("Secrit Person", email="secret@example.org")
    cast.add("Secret Person Junior")
    typed = cast.play("Secrit Person", "Secret Person Junior", "Secret P")
    typed.rule(adjudication.disqualify, entrant=typed["Secret P"])
    members.edit_member(member=member, by=cast.director, name="Secret Person")
    member = identity.claim(member=member, user=cast.user("secret_login"))
    twin = cast.play("S. Secret", "Other")
    identity.merge(member=cast.member("S. Secret"), by=cast.director, into=member.pk)
    twin.do(setup.announce, text="Well done, SECRET PERSON!")
    invited = cast.open(entry="invited")
    invited.do(invitations.invite, member=member.pk)
    online = cast.open(players=["secret_login", "B"], venue="online")
    online.do(running.start)
    match = online.event.pairings.get().match
    chat.say(match_id=match.pk, user=cast.user("secret_login"), text="Hello")
    with pytest.raises(Conflict, match="has to end first"):
        anonymity.anonymise(member=member, by=cast.director)
    online.say("B", "leave")
    nights, results, bux = [typed, twin, invited, online], history(member), cast.bux()
    client.force_login(cast.director)

    def traces():
        shown = "\n".join(everything_shown(client, nights, member))
        return set(re.findall(r"(?i)secr[ei]t.person(?!.junior)|secret_login|secret@|s\. secret", shown))

    assert len(traces()) >= 5
    label = anonymity.anonymise(member=member, by=cast.user("secret_login")).name
    assert traces() == set()
    assert (history(member), cast.bux(), list(faults())) == (results, bux, [])
    assert online.champions() == [label]
    assert f"Entered {label}, Secret Person Junior, Secret P." in [
        ruling.text for ruling in typed.event.rulings.all()
    ]
    assert "Against" not in client.get("/players/secret_login/").text
