"""What a page showed is what happens, however long it has been open."""

import pytest
from django.urls import reverse

from tests.support.html_forms import Page
from tourney.events import adjudication, running, setup
from tourney.events.all_actions import address_of
from tourney.events.entries import services as entries
from tourney.events.results import reports
from tourney.events.stages import rounds, stage_setup

TIMED = {"variant": "anti-gammon", "match_points": "1"}


class Tab:
    def __init__(self, client, user):
        self.client = client
        client.force_login(user)

    def open(self, address):
        return Page(self.client.get(address).text, address)

    def desk(self, night):
        return self.open(reverse("tourney:desk", args=[night.id]))

    def settings(self, night):
        return self.open(reverse("tourney:settings", args=[night.id])).form("Save")

    def press(self, form):
        """Returns the page that follows. Its HTML is then `text`."""
        self.text = self.client.post(
            form.action, form.data, follow=True, headers={"Referer": form.source}
        ).text
        return Page(self.text, form.action)

    def rule(self, subject, key, **typed):
        """Fill an action's page in, and confirm its preview."""
        form = self.open(address_of(subject, key)).form("See what").typing(reason="A slip.", **typed)
        self.press(next(each for each in self.press(form).forms if "confirmation" in each.data))


@pytest.fixture
def tab(client, club):
    return Tab(client, club.director)


def report(night, name, result, scores=None):
    winner = night[result.split(">")[0]].pk
    reports.report(pairing=night.pairing(result), entrant=night[name], winner=winner, scores=scores)


def test_settings_save_only_what_was_changed(club, tab):
    night = club.open("swiss", "ABCD", description="Upstairs.\nBring dice.")
    form = tab.settings(night)
    night.do(setup.change_event, boards=3, tie_breaks=False, no_show_minutes=9, description="Downstairs.")
    tab.press(form.typing(name="Cup night"))
    event = night.event
    assert (event.name, event.boards, event.first_stage.tie_breaks) == ("Cup night", 3, False)
    assert (event.no_show_minutes, event.description) == (9, "Downstairs.")


@pytest.mark.parametrize("format", ["swiss", "round-robin", "twisted-sister", "double-elimination"])
def test_untouched_settings_change_nothing(club, tab, format):
    night = club.open(format, starts_at=club.clock.now.replace(hour=21, second=30))
    tab.press(tab.settings(night).typing(starts_at="2030-01-01T21:00:00.000Z"))
    assert "Nothing was changed" in tab.text


def test_the_second_to_change_a_field_is_told_and_keeps_what_they_typed(club, tab):
    night = club.open("swiss", "ABCD")
    form = tab.settings(night)
    night.do(setup.change_event, name="Their name", boards=3)
    again = tab.press(form.typing(name="My name", description="Bring dice.")).form("Save")
    assert "changed this to “Their name”" in tab.text
    assert (night.event.name, night.event.description) == ("Their name", "")
    tab.press(again)
    assert (night.event.name, night.event.description, night.event.boards) == ("My name", "Bring dice.", 3)


def test_a_setting_that_the_start_has_fixed_is_not_dropped_in_silence(club, tab):
    night = club.open("swiss", "ABCD")
    form = tab.settings(night)
    night.do(running.start)
    again = tab.press(form.typing(match_points="9", name="Cup night")).form("Save")
    assert "can no longer be changed: Match points." in tab.text
    tab.press(again)
    assert night.event.name == "Cup night"


def test_an_entrant_and_a_stage_keep_what_was_changed_elsewhere(club, tab):
    night = club.open("swiss", "ABCD")
    stage = night.do(
        stage_setup.add_stage, name="Finals", format="single-elimination", takes="places", places="1-2"
    )
    entrant = night["A"]
    of_entrant = tab.open(address_of(entrant, "edit")).form("Edit")
    of_stage = tab.open(address_of(stage, "change")).form("Change")
    night.do(entries.edit_entrant, entrant=entrant, name="Ann", rating=1600)
    night.do(stage_setup.change_stage, stage=stage, match_points="9")
    tab.press(of_entrant.typing(seed=2))
    tab.press(of_stage.typing(name="Play-off"))
    assert (night["Ann"].rating, night["Ann"].seed, night.stage("Play-off").match_points) == (1600, 2, "9")


def test_an_old_release_button_does_not_release_the_next_round(club, tab):
    night = club.start("swiss", "ABCD", pacing="director")
    button = tab.desk(night).form("Release round 1")
    tab.press(button)
    night.play_round()
    desk = tab.press(button)
    assert "no longer the pairings that the page showed" in tab.text
    assert night.ready() == []
    tab.press(desk.form("Release round 2"))
    assert len(night.ready()) == 2


def test_a_round_that_was_swapped_elsewhere_is_not_released_unseen(club, tab):
    night = club.start("swiss", "ABCD", pacing="director")
    button = tab.desk(night).form("Release")
    one, other = night.event.pairings.all()
    night.do(rounds.swap, first=one.first_id, second=other.first_id)
    tab.press(button)
    assert night.ready() == []


def test_start_and_stop_are_for_the_tables_that_were_shown(club, tab):
    night = club.start("swiss", "ABCD", **TIMED)
    night.do(rounds.release)
    start = tab.desk(night).form("START")
    stop = tab.press(start).form("STOP")
    first = night.ready()[0]
    night.do(running.enter_result, pairing=first, winner=first.first_id)
    tab.press(stop)
    assert night.ready()[0].stops_at <= club.clock.now  # That a table has ended since is no obstacle.
    night.play_round()
    night.do(rounds.release)
    tab.press(start)
    assert [pairing.stops_at for pairing in night.ready()] == [None, None]
    night.do(running.call_start)
    tab.press(stop)
    assert all(pairing.stops_at > club.clock.now for pairing in night.ready())


def test_a_late_result_for_a_replaced_player_is_not_the_newcomers(club, tab):
    night = club.start("single-elimination", "AC")
    saved = tab.desk(night).form("Save").typing(winner=night["A"].pk)
    night.rule(adjudication.replace, entrant=night["A"], name="B")
    tab.press(saved)
    assert "nothing was saved. It is now B v C." in tab.text
    assert night.listed() == ["B-C"]


def test_a_ruling_on_a_replaced_player_keeps_its_reason_and_can_be_sent_again(club, tab):
    night = club.start("swiss", "ACDE")
    form = tab.open(address_of(night["A"], "mute")).form("Mute").typing(reason="Rude.")
    night.rule(adjudication.replace, entrant=night["A"], name="B")
    again = tab.press(form).form("Mute")
    assert "B has taken over this entry" in tab.text
    assert (night["B"].muted, again.data["reason"]) == (False, ["Rude."])
    tab.press(again)
    assert night["B"].muted


@pytest.mark.parametrize(("changed", "scores"), [("B>A", None), ("A>B", (5, 0))])
def test_confirm_is_for_the_report_that_was_shown(club, client, changed, scores):
    night = club.start("single-elimination", "AB", match_points="5")
    report(night, "A", "A>B")
    tab = Tab(client, club.user("B"))
    button = tab.open(night.event.get_absolute_url()).form("Confirm")
    report(night, "A", changed, scores)
    page = tab.press(button)
    assert "The report has changed" in tab.text
    assert (night.listed(), night.pairing("A-B").disputed) == (["A-B"], False)
    tab.press(page.form("Confirm"))
    assert night.champions() == [changed[0]]


@pytest.mark.parametrize(("winner", "scores"), [("A", (5, 3)), ("B", None)])
def test_tapping_the_reported_winner_keeps_the_reported_score(club, tab, winner, scores):
    night = club.start("single-elimination", "AB", match_points="5")
    report(night, "A", "A>B", (5, 3))
    tab.press(tab.desk(night).form("Save").typing(winner=night[winner].pk))
    assert (night.champions(), night.pairing("A-B").scores) == ([winner], scores)


@pytest.mark.parametrize(
    ("typed", "outcome"),
    [
        ({"first_score": "", "second_score": ""}, "played"),
        ({"forfeit": True}, "forfeit"),
        ({"winner": "nobody"}, "forfeit"),
    ],
)
def test_a_wrong_score_can_be_cleared_and_goes_with_a_forfeit(club, tab, typed, outcome):
    night = club.start("swiss", "ABCD", match_points="5")
    pairing = night.ready()[0]
    night.do(running.enter_result, pairing=pairing, winner=pairing.first_id, scores=(5, 3))
    tab.rule(pairing, "correct", **typed)
    pairing.refresh_from_db()
    assert (pairing.scores, pairing.outcome) == (None, outcome)


def test_the_api_clears_a_score_only_when_asked(club, api):
    night = club.start("swiss", "ABCD", match_points="5")
    pairing = night.ready()[0]
    night.do(running.enter_result, pairing=pairing, winner=pairing.first_id, scores=(5, 3))
    for asked, scores in (({"scores": None}, (5, 3)), ({"clear_scores": True}, None)):
        body = {"winner": pairing.first_id, "reason": "A slip."} | asked
        api(club.director).post(f"/api/v1/pairings/{pairing.pk}/correct/", body, format="json")
        pairing.refresh_from_db()
        assert pairing.scores == scores


def test_a_late_result_for_a_disputed_match_says_so(club, tab):
    night = club.start("single-elimination", "AB")
    saved = tab.desk(night).form("Save").typing(winner=night["A"].pk)
    report(night, "A", "A>B")
    report(night, "B", "B>A")
    tab.press(saved)
    assert "The players dispute this result" in tab.text
    assert "This field is required" not in tab.text


def test_a_player_whose_report_is_too_late_is_sent_to_the_director(club, client):
    night = club.start("swiss", "AB")
    tab = Tab(client, club.user("A"))
    saved = tab.open(night.event.get_absolute_url()).form("Report").typing(winner=night["A"].pk)
    night.results("B>A")
    tab.press(saved)
    assert "B wins. Call the director if it is wrong." in tab.text
    assert "Correct it instead" not in tab.text


def test_an_old_page_does_not_restart_a_match_that_has_been_restarted(club, tab):
    night = club.start("swiss", "AB", venue="online")
    night.sit_down("AB")
    pairing = night.pairing("A-B")
    old = tab.open(address_of(pairing, "restart")).form("See what").typing(reason="A slip.")
    tab.rule(pairing, "restart")
    assert not any("confirmation" in form.data for form in tab.press(old).forms)
    assert "This match has changed since the page showed it" in tab.text
