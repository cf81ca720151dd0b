"""The Rulebook pages, and the changes to cards that go with a change to the rulebook."""

import json
from dataclasses import replace

import lxml.html
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cards import store
from cards.library import CardLoadError
from cards.library.definitions import UpgradeDefinition
from cards.library.rulebook import read_rulebook
from cards.library.rulebook.terms import Term
from cards.models import Card, Change, Edit, Library, Snapshot, Source
from cards.store.refitting import propose
from cards.store.warnings import open_warnings
from tests.forms import card_form
from tests.rulebooks import FLURRY, RULES, STUDY, adopt, rulebook
from tests.samples import card, effect

pytestmark = pytest.mark.django_db
HOME = "/admin/cards/libraryrulebook/"
MARKUP = """"'><x-evil a=1>{{7*7}}"""


class Page:
    """A page's form, which is sent as a browser would send it."""

    def __init__(self, client, url, response=None):
        self.client, self.url = client, url if url.startswith("/") else HOME + url
        self.response = response or client.get(self.url)
        assert self.response.status_code in (200, 302)
        self.saved = self.response.status_code == 302
        self.html = None if self.saved else lxml.html.fromstring(self.response.text)
        self.text = "" if self.saved else " ".join(self.html.get_element_by_id("content").text_content().split())

    def post(self, **changes):
        return Page(self.client, self.url, self.client.post(self.url, self.values() | changes))

    def values(self):
        """Unlike a browser, lxml keeps the line break that opens a textarea."""
        pairs = self.html.xpath("//*[@id='content']//form")[0].form_values()
        return {name: value.removeprefix("\n") for name, value in pairs}

    def answer(self, answer):
        return self.post(**{self.html.xpath("//select[starts-with(@name, 'answer')]/@name")[0]: answer})

    def confirm(self):
        assert self.post(confirm=self.html.xpath("//button[@name='confirm']/@value")[0]).saved


@pytest.fixture
def visit(role_client):
    client = role_client("Designer")
    adopt(RULES, STUDY, FLURRY)
    return lambda url: Page(client, url)


def rules():
    return Library.current().rulebook


def cards():
    return {stored.card.id: stored.card for stored in Card.objects.stored()}


def test_the_overview_counts_the_cards_that_use_each_thing(visit):
    assert "DRAW Own Not simulated Draw N cards. 1 card" in visit("").text
    assert "Study" in visit("fields/show/?name=exhaust").text
    assert "Flurry" not in visit("fields/show/?name=exhaust").text


def test_a_card_can_still_be_upgraded_when_its_upgrade_changes_nothing(visit):
    partial = RULES | {"allow": ["partial_upgrades"]}
    adopt(partial, card("plain", upgrade={}), card("lasting", upgrade={"exhaust": False}))
    assert visit("rarities/add/").post(name="EPIC").saved
    without_exhaust = read_rulebook(partial | {"fields": RULES["fields"][1:]})
    with store.change() as change:
        change.apply(propose(without_exhaust, {Term("fields", "exhaust"): None}).plan)
    assert cards()["plain"].upgrade == cards()["lasting"].upgrade == UpgradeDefinition()


def test_saving_any_form_untouched_changes_nothing(visit):
    before = Change.objects.count()
    for url in visit("").html.xpath("//a[text()='Edit']/@href"):
        assert visit(url).post().saved, url
    assert Change.objects.count() == before


def test_a_new_field_is_one_change_that_shows_everywhere_and_can_be_undone(visit):
    assert visit("fields/add/").post(key="weight", kind="number", default_number=0, min=0, choices="unseen").saved
    assert rules().to_json()["fields"][-1] == {"key": "weight", "kind": "number", "default": 0, "min": 0}
    change = Change.objects.first()
    assert "add field weight" in visit("/admin/").text
    assert "field weight" in visit(f"/admin/cards/change/{change.pk}/change/").text
    assert "field weight" in visit("1/history/").text
    visit(f"/admin/cards/change/{change.pk}/undo/").confirm()
    assert rules() == rulebook()
    visit(f"/admin/cards/change/restore/{change.snapshots.get().pk}/").confirm()
    assert rules().fields[-1].key == "weight"


@pytest.mark.parametrize(
    ("url", "typed", "message"),
    [
        ("fields/add/", {"key": "cost"}, "clashes with a built-in field"),
        ("fields/add/", {"key": "Tags"}, "already has the field tags"),
        ("fields/add/", {"key": "a", "kind": "choice"}, "needs at least one"),
        ("fields/add/", {"key": "a", "kind": "number", "max": 3, "default_number": 4}, "3"),
        ("fields/add/", {"key": "a", "kind": "json", "default_json": "{"}, "cannot read"),
        ("rarities/add/", {"name": "x" * 500}, "characters"),
        ("effects/add/", {"type": "A", "text": "Do {value"}, "position 4"),
        ("effects/add/", {"type": "A", "text": "Do {valeu}"}, "position 4"),
        ("effects/add/", {"type": "A", "least": 5, "most": 2}, "below the min"),
        ("effects/edit/?name=FLURRY", {"params-0-key": "value"}, "built-in name"),
        ("effects/edit/?name=FLURRY", {"params-TOTAL_FORMS": "x"}, "ManagementForm"),
    ],
)
def test_a_bad_declaration_is_refused_beside_its_input(visit, url, typed, message):
    page = visit(url).post(**typed)
    assert message in " ".join(page.html.xpath("//ul[contains(@class, 'errorlist')]//text()"))
    assert rules() == rulebook()


def test_a_renamed_field_is_renamed_on_its_cards_and_undone_as_a_whole(visit, run):
    before = cards()
    preview = visit("fields/edit/?name=exhaust").post(key="burn")
    assert "1 card changed" in preview.text
    assert cards() == before
    preview.confirm()
    assert cards()["study"].fields == {"burn": True, "tags": ["wits", "calm"]}
    assert run("cards", "undo", "--no-input").code == 0
    assert (cards(), rules()) == (before, rulebook())


def test_an_effect_type_and_its_parameter_are_renamed_at_once(visit):
    typed = {"type": "VOLLEY", "params-0-key": "hits", "text": "Deal {value} damage {hits} times."}
    visit("effects/edit/?name=FLURRY").post(**typed).confirm()
    assert str(cards()["flurry"].effects[0]) == "VOLLEY 3 hits=4"


def test_removing_a_rarity_asks_where_its_cards_go(visit):
    page = visit("rarities/delete/?name=BASIC")
    assert "card study" in page.text
    page.answer("to:RARE").confirm()
    assert cards()["study"].rarity == "RARE"


def test_an_effect_is_not_dropped_from_a_card_that_has_no_other(visit):
    assert "Nothing was changed card study effects" in visit("effects/delete/?name=DRAW").text


def test_a_changed_choice_is_offered_as_a_rename(visit):
    visit("fields/edit/?name=tags").post(choices="wits\ncalm")
    page = visit("fields/edit/?name=tags").post(choices="wits\npeace")
    assert "The choice calm of tags is on 1 card" in page.text
    page.confirm()
    assert cards()["study"].fields["tags"] == ("wits", "peace")


def test_a_newly_required_field_is_filled_with_its_default(visit):
    assert (
        "card flurry weight: is required" in visit("fields/add/").post(key="weight", kind="number", required="on").text
    )
    visit("fields/add/").post(key="weight", kind="number", required="on", default_number=2).confirm()
    assert [each.fields["weight"] for each in cards().values()] == [2, 2]


def test_an_inherited_thing_is_removed_alone_and_brought_back(visit):
    visit("effects/delete/?name=POISON").confirm()
    assert "POISON" not in rules().effects
    assert "POISON" in rules().statuses
    visit("effects/restore/?name=POISON").confirm()
    assert rules() == rulebook()


def test_rarities_are_reordered(visit):
    visit("").client.post(f"{HOME}rarities/move/?name=RARE&to=up")
    assert rules().rarities == ("BASIC", "COMMON", "RARE", "UNCOMMON")


def test_two_tabs_clash_only_over_the_same_declaration(visit):
    first, second, other = (visit(f"fields/edit/?name={name}") for name in ("tags", "tags", "exhaust"))
    assert first.post(label="Keywords").saved
    assert other.post(label="Burns").saved
    told = second.post(label="Marks")
    assert "Somebody changed this field while you had it open label Keywords" in told.text
    assert told.post().saved
    assert [field.label for field in rules().fields[:2]] == ["Burns", "Marks"]


def test_a_downloaded_rulebook_is_edited_and_imported_with_a_preview(visit):
    page = visit("import/")
    data = json.loads(page.client.get(f"{HOME}rulebook.json").content)
    assert data["fields"][2]["private"]
    data["fields"][0]["key"] = "burn"
    preview = page.post(file=SimpleUploadedFile("rulebook.json", json.dumps(data).encode()))
    preview.answer("drop").confirm()
    assert list(cards()["study"].fields) == ["tags"]
    assert "bad.json" in page.post(file=SimpleUploadedFile("bad.json", b'{"extends": 3}')).text


def test_importing_the_rulebook_that_the_api_serves_keeps_the_private_fields(visit):
    adopt(RULES, card(notes="Too strong?"))
    page = visit("import/")
    data = page.client.get("/api/v1/rulebook.json").json()
    data["rarities"].append("MYTHIC")
    page.post(file=SimpleUploadedFile("rulebook.json", json.dumps(data).encode())).confirm()
    assert "MYTHIC" in rules().rarities
    assert cards()["jab"].fields.to_json() == {"notes": "Too strong?"}


def test_an_old_version_that_the_rulebook_refuses_says_why(visit):
    old = Snapshot.objects.get(kind="battle", after__id="study")
    visit("fields/delete/?name=exhaust").confirm()
    assert "card study exhaust: the rulebook has no such field" in visit(f"/admin/cards/change/restore/{old.pk}/").text


def test_a_rulebooks_text_stays_text(visit):
    assert visit("fields/add/").post(key=MARKUP, kind="choice", label=MARKUP, help=MARKUP, choices=MARKUP).saved
    assert visit("rarities/edit/?name=BASIC").post(name=MARKUP).post(confirm="stale").text
    assert visit("statuses/add/").post(id=MARKUP, name=MARKUP, text=MARKUP).saved
    links = visit("").html.xpath("//li//a[contains(@href, 'x-evil')]/@href")
    pages = [visit(url) for url in ("", "1/history/", "fields/add/", *links)]
    assert len(links) == 6
    assert not any(page.html.xpath("//x-evil") for page in pages)


def test_the_store_refuses_what_nobody_settled_and_lists_the_cards(visit):
    smaller = rulebook(fields=[])
    with pytest.raises(CardLoadError, match="study"):
        propose(smaller).plan.check()
    propose(smaller, {Term("fields", "exhaust"): None, Term("fields", "tags"): None}).plan.check()


class TestReferences:
    @pytest.fixture(autouse=True)
    def naming(self):
        making = {"type": "MAKE", "params": [{"key": "token", "kind": "card", "default": "a"}]}
        maker = card("maker", pair="a", effects=[effect("MAKE", 1) | {"token": name} for name in "ab"])
        adopt(
            read_rulebook({"extends": "extended", "fields": [{"key": "pair", "kind": "card"}], "effects": [making]}),
            *(card("a"), card("b"), maker),
        )

    def named(self):
        maker = cards()["maker"]
        default = rules().effects["MAKE"].params[0].default
        return [maker.fields["pair"], *(each.params["token"] for each in maker.effects), default]

    def test_they_follow_a_scripts_rename_in_the_same_change(self):
        before = Change.objects.count()
        with store.change():
            Card.objects.filter(game_id="a").update(game_id="c")
        assert self.named() == ["c", "c", "b", "c"]
        assert Change.objects.count() == before + 1
        assert Change.objects.first().snapshots.count() == 3
        assert store.all_cards("battle")[-1].card.fields["pair"] == "c"

    def test_they_follow_a_swap_and_its_undo(self, run):
        a, b, _ = Card.objects.stored()
        swap = [Edit(old, replace(old, card=replace(old.card, id=new))) for old, new in ((a, "b"), (b, "a"))]
        with store.change(source=Source.BULK) as writer:
            writer.apply(store.Plan("battle", swap))
        assert self.named() == ["b", "b", "a", "b"]
        assert run("cards", "undo", "--no-input").code == 0
        assert self.named() == ["a", "a", "b", "a"]

    def test_they_follow_a_restore(self, admin_client):
        old = Snapshot.objects.get(kind="battle", after__id="a")
        with store.change():
            Card.objects.filter(game_id="a").update(game_id="c")
        Page(admin_client, f"/admin/cards/change/restore/{old.pk}/").confirm()
        assert self.named() == ["a", "a", "b", "a"]

    def test_they_follow_a_rename_in_the_form(self, admin_client):
        card_form(admin_client, Card.objects.get(game_id="b")).set(game_id="c").save()
        assert self.named() == ["a", "a", "c", "a"]

    def test_an_id_that_no_published_card_has_is_a_warning(self):
        maker = Card.objects.get(game_id="maker").pk
        assert "reference" not in open_warnings("battle").kinds.get(maker, ())
        with store.change():
            Card.objects.filter(game_id="b").update(draft=True)
        warning = 'effects: the token of MAKE names "b", and no published card has that id'
        assert warning in map(str, open_warnings("battle")[maker])

    def test_deleting_a_named_card_says_so_first(self, admin_client):
        pk = Card.objects.get(game_id="b").pk
        assert "(maker). Without it" in admin_client.get(f"/admin/cards/card/{pk}/delete/").text
        chosen = {"action": "delete_selected", "_selected_action": pk}
        assert "(maker). Without it" in admin_client.post("/admin/cards/card/", chosen).text
