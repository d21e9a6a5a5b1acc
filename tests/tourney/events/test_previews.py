"""What voids anything shows it first, a confirmation holds only for that, and the log says what happened."""

import pytest
from django.test import Client

from barpoint.core.errors import Forbidden
from barpoint.core.models import User
from tests.tourney.routes import confirmed
from tourney.events import adjudication, running, setup, wording
from tourney.events.entries import services as entries
from tourney.events.results import match_rulings
from tourney.events.stages import rounds, stage_running


@pytest.fixture
def desk(club):
    client = Client()
    client.force_login(club.director)
    return client


@pytest.fixture
def admin(club):
    return User.objects.create(username="admin", is_superuser=True)


def test_a_late_entry_shows_the_match_that_it_voids_and_is_logged(club, desk):
    night = club.start("single-elimination", "ABC")
    night.do(entries.add_entrant, name="D")
    night = club.start("single-elimination", "ABCDE")
    page = f"/events/{night.id}/desk/roster/"
    assert "Entered Y after the start." in desk.post(page, {"names": "Y"}, follow=True).text
    assert "<b>Voids</b> Semi-finals, B v C, which is still on." in desk.post(page, {"names": "Z"}).text
    assert (night.listed("void"), night.rulings()) == ([], ["Entered Y after the start."])
    assert "Entered Z after the start." in confirmed(desk, page, {"names": "Z"}).text
    assert night.listed("void") == ["B-C"]


def test_a_confirmation_that_has_been_overtaken_shows_the_new_effects(club, desk):
    night = club.start("single-elimination", "ABCD")
    night.results("A>D")
    page, form = (
        f"/pairings/{night.pairing('A-D').pk}/desk/correct/",
        {"winner": night["D"].pk, "reason": "Oops."},
    )
    shown = desk.post(page, form)
    assert "Voids no other match" in shown.text
    night.results("B>C", "A>B")
    again = desk.post(page, form | {"confirmation": shown.context["consequences"].confirmation})
    assert "<b>Voids</b> Final, A v B, which A won." in again.text
    assert night.champions() == ["A"]


def test_a_result_elsewhere_does_not_spoil_a_confirmation(club, desk):
    night = club.start("single-elimination", "ABCDEFGH")
    night.results("A>H")
    page, form = (
        f"/pairings/{night.pairing('A-H').pk}/desk/correct/",
        {"winner": night["H"].pk, "reason": "Oops."},
    )
    token = desk.post(page, form).context["consequences"].confirmation
    night.results("B>G")
    assert desk.post(page, form | {"confirmation": token}).status_code == 302


def test_taking_back_a_round_twice_takes_back_one(club, desk):
    night = club.start("swiss", "ABCD")
    night.play_round()
    page, form = f"/events/{night.id}/desk/take-back/", {"reason": "Wrong list."}
    form["confirmation"] = desk.post(page, form).context["consequences"].confirmation
    desk.post(page, form)
    assert "already been done" in desk.post(page, form, follow=True).text
    assert (night.rulings(), len(night.listed("finished"))) == (["Took back: Round 2."], 2)


def test_the_api_previews_confirms_and_still_acts_at_once(club, api):
    night = club.start("true-swiss", "ABCD", rounds=3)
    night.play_round()

    def take_back(**body):
        return api(club.director).post(
            f"/api/v1/events/{night.id}/take-back/", body | {"reason": "x"}, format="json"
        )

    stale = take_back(preview=True).json()
    night.play_round()
    refused = take_back(confirmation=stale["confirmation"])
    assert (refused.status_code, refused.json()["code"], night.rulings()) == (409, "effects_changed", [])
    for _ in range(2):
        assert take_back(confirmation=refused.json()["preview"]["confirmation"]).json()["status"] == "running"
    take_back()
    assert night.rulings() == ["Took back: Round 3.", "Took back: Round 2."]


def test_every_change_is_logged_with_before_and_after(club, client):
    night = club.start("swiss", "ABCD", match_points="5")
    night.results("A>C", scores=(5, 1))
    night.rule(adjudication.correct, pairing=night.pairing("A-C"), winner=night["A"].pk, scores=(5, 3))
    night.do(entries.edit_entrant, entrant=night["D"], name="Dee", rating=1600.0)
    night.do(setup.change_event, boards=2, name="Club night")
    late = night.do(entries.add_entrant, name="Z")
    client.post(late.private_url, {"do": "withdraw"})
    assert night.rulings() == [
        "Corrected Round 1, A v C: A wins 5–3. It had been: A wins 5–1.",
        "Changed the entry of D. Name went from “D” to “Dee”. Rating went from nothing to 1600.",
        "Changed the settings. Boards went from nothing to 2.",
        "Entered Z after the start.",
        "Z withdrew.",
    ]
    assert "Round 1, A v C: A wins 5–1." in client.get(f"/events/{night.id}/log/?all=1").text


def test_the_log_is_worded_when_it_is_read(club, monkeypatch):
    night = club.start("swiss", "AB")
    night.results("A>B", forfeit=True)
    monkeypatch.setitem(wording.READINGS, "result", lambda result: f"{result['winner']} gagne.")
    assert night.rulings() == ["Round 1, A v B: A gagne."]


def test_correct_opens_on_the_result_and_says_so_if_nothing_changes(club, desk):
    night = club.start("swiss", "AB")
    night.results("A>B", scores=(3, 1))
    page = f"/pairings/{night.pairing('A-B').pk}/desk/correct/"
    as_opened = {field.name: field.value() for field in desk.get(page).context["form"] if field.value()}
    assert as_opened == {"winner": night["A"].pk, "first_score": 3, "second_score": 1}
    assert "Nothing was changed." in desk.post(page, as_opened | {"reason": "Looked."}, follow=True).text
    assert night.rulings() == []


def test_a_score_short_of_the_length_is_asked_about(club, desk, client):
    night = club.start("swiss", 4, match_points="5")
    one, other = night.ready()
    page, form = (
        f"/pairings/{one.pk}/desk/result/",
        {"winner": one.first_id, "first_score": 2, "second_score": 1},
    )
    assert "2–1 does not reach that" in desk.post(page, form).text
    report = form | {"do": "report", "pairing": other.pk, "winner": other.first_id}
    assert "2–1 does not reach that" in client.post(other.first.private_url, report).text
    assert not night.event.pairings.exclude(first_score=None).exists()
    confirmed(desk, page, form)
    client.post(other.first.private_url, report | {"sure": ""})
    assert night.event.pairings.filter(first_score=2).count() == 2
    conflict = desk.post(page, form | {"first_score": 5})
    assert (conflict.status_code, "Player 0 wins 2–1." in conflict.text) == (409, True)


def test_start_enters_the_names_that_were_typed(club, desk):
    night = club.open("swiss", "AB")
    assert 'form="add-names"' in desk.get(f"/events/{night.id}/desk/").text
    desk.post(f"/events/{night.id}/desk/start/", {"names": "Cy\nDee"})
    assert night.listed() == ["A-Cy", "B-Dee"]


def test_an_admins_result_is_marked_and_no_director_can_undo_it_in_any_way(club, admin, client):
    night = club.start("single-elimination", "ABCD")
    night.results("A>D", "B>C", "A>B")
    final = night.pairing("A-B")
    adjudication.correct(pairing=final, by=admin, winner=night["B"].pk, reason="On appeal.")
    assert "By a site admin" in client.get(f"/events/{night.id}/").text
    for undo in (
        lambda: night.correct("A>B"),
        lambda: night.correct("D>A"),
        lambda: night.rule(match_rulings.restart, pairing=final),
        lambda: night.rule(rounds.take_back_round),
    ):
        with pytest.raises(Forbidden, match="Only a site admin"):
            undo()
    assert night.champions() == ["B"]
    match_rulings.restart(pairing=final, by=admin, reason="Play it again.")
    night.results("B>A")
    night.correct("A>B")


@pytest.mark.parametrize(
    ("ruling", "undoing", "about"),
    [
        (adjudication.disqualify, entries.admit, "entrant"),
        (adjudication.pause_event, adjudication.resume_event, "event"),
        (adjudication.end_event, rounds.take_back_round, "event"),
    ],
)
def test_only_an_admin_undoes_an_admins_other_rulings(club, admin, ruling, undoing, about):
    night = club.start("true-swiss", "ABCD", rounds=2)
    subject = {about: night["A"] if about == "entrant" else night.event}
    ruling(**subject, by=admin, reason="Because.")
    with pytest.raises(Forbidden, match="Only a site admin"):
        night.rule(undoing, **subject)
    undoing(**subject, by=admin, reason="Enough.")


def test_in_an_event_that_they_direct_an_admin_rules_as_any_director(club, admin):
    night = club.start("swiss", "AB")
    night.do(setup.add_director, username="admin")
    running.enter_result(pairing=night.pairing("A-B"), by=admin, winner=night["A"].pk, forfeit=True)
    night.correct("B>A")
    assert night.champions() == ["B"]


def correction_shown(desk, night, result):
    form = {"winner": night[result[0]].pk, "reason": "Oops."}
    shown = desk.post(f"/pairings/{night.pairing(result, 'finished').pk}/desk/correct/", form)
    return " ".join(shown.text.split())


def test_a_correction_says_whom_it_takes_out_of_a_last_chance_and_who_gets_a_walkover(club, desk):
    last_chance = {"name": "Last chance", "takes": "sign-up"}
    night = club.start("single-elimination", "ABCDEFGH", stages=[last_chance])
    night.results("A>H", "B>G")
    stage = night.stage("Last chance")
    night.do(stage_running.sign_up, stage=stage, entrants=[night[name].pk for name in "GH"])
    shown = correction_shown(desk, night, "H>A")
    assert "<b>Takes out</b> of Last chance: H." in shown and "walkover" not in shown
    night.do(stage_running.start_stage, stage=stage)
    shown = correction_shown(desk, night, "H>A")
    assert "of Last chance: H." in shown and "<b>Gives a walkover</b> in Last chance to G." in shown


def test_a_correction_says_that_it_leaves_a_seeding_out_of_date(club, desk, api):
    night = club.start(
        "round-robin", "ABCDE", stages=[{"name": "Play-off", "takes": "places", "places": "1-4"}]
    )
    night.play_out(stage=night.event.first_stage)
    assert "out of date" not in correction_shown(desk, night, "B>A")
    night.results("A>D")
    shown = correction_shown(desk, night, "B>A")
    assert "Leaves the seeding of Play-off out of date" in shown and "would now be: B, A, C, D." in shown
    body = {"winner": night["B"].pk, "reason": "Oops.", "preview": True}
    answer = (
        api(club.director)
        .post(f"/api/v1/pairings/{night.pairing('A-B', 'finished').pk}/correct/", body)
        .json()
    )
    assert answer["outdated_seedings"] == [{"stage": night.stage("Play-off").pk, "players": list("BACD")}]
