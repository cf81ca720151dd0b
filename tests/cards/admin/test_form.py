import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings

from cards.models import Card, Change, DuelCard, Library
from cards.models.artwork import MAX_BYTES
from tests.card_strategies import libraries
from tests.forms import Form, admin_url, card_form, text_of
from tests.samples import add_cards, card, duel_card, edit, effect, gwent_card, library, picture, set_format, upgrade

pytestmark = pytest.mark.django_db
THREE = [effect(value=1), effect("POISON", 2, 2), effect(value=3)]


def live_preview(form, row=None):
    return text_of(form.post(f"{admin_url('preview')}?card={row.pk if row else ''}"), "/*")


@settings(max_examples=15)
@given(cards=libraries)
def test_saving_an_imported_card_unchanged_changes_nothing(cards, admin_client, run, write):
    run("cards", "import", write(*cards), "--prune", "--format", "extended")
    before = run("cards", "export", "-").out, Change.objects.count()
    for row in Card.objects.all():
        card_form(admin_client, row).save()
    assert (run("cards", "export", "-").out, Change.objects.count()) == before


@pytest.mark.parametrize(("ruleset", "data"), [("gwent", gwent_card()), ("duel", duel_card(elements=["WATER", "AIR"]))])
def test_so_it_is_in_the_other_rulesets(ruleset, data, admin_client):
    [row] = add_cards(data, ruleset=ruleset)
    card_form(admin_client, row).save()
    assert library(ruleset) == [data]
    card_form(admin_client, row).set(name="New").save()
    assert "name " in text_of(admin_client.get(admin_url("history", row.pk, model=row._meta.model_name)))


def test_a_new_element_goes_last(admin_client):
    [row] = add_cards(duel_card(elements=["WATER", "AIR"]), ruleset="duel")
    card_form(admin_client, row).set(elements=["FIRE", "WATER"]).save()
    assert DuelCard.objects.get().elements == "WATER FIRE"


def test_effects_are_reordered_removed_and_added_in_one_save(admin_client):
    [row] = add_cards(card(effects=THREE))
    rows = [THREE[0] | {"position": 3}, THREE[1] | {"DELETE": "on"}, THREE[2] | {"position": 2}]
    empty = {"type": "", "value": "", "duration": "0", "position": 1}
    card_form(admin_client, row).set_effects(*rows, {"type": "DAMAGE", "value": 4, "position": 0}, empty).save()
    assert [each["value"] for each in library()[0]["effects"]] == [4, 3, 1]


def test_only_a_draft_may_lose_every_effect(admin_client):
    [row] = add_cards(card())
    form = card_form(admin_client, row).set(**{"effects-0-DELETE": "on"}).refused()
    assert "needs at least one effect" in form.text
    form.set(draft="on").save()
    assert (library(), row.effects.count()) == ([], 0)


def test_save_as_new_keeps_the_effects_and_their_order(admin_client):
    data = card(effects=THREE, upgrade=upgrade(effects=THREE[::-1]))
    [row] = add_cards(data)
    form = card_form(admin_client, row).refused(_saveasnew="1")
    assert "already exists" in form.text
    form.set(game_id="copy").save(_saveasnew="1")
    assert library() == [data, data | {"id": "copy"}]


def test_target_and_effects_change_together(admin_client):
    [row] = add_cards(card(lore="Old."))
    card_form(admin_client, row).set(target="SELF").set_effects(effect("BLOCK")).save()
    assert library()[0]["target"] == "SELF"


def test_an_upgrade_is_whole_or_absent(admin_client):
    [row] = add_cards(card(upgrade=upgrade()))
    cleared = dict.fromkeys(("upgrade_name", "upgrade_description", "upgrade_cost", "upgrade_rarity"), "")
    assert (
        "upgrade needs at least one"
        in card_form(admin_client, row).set_effects(prefix="upgrade_effects").refused().text
    )
    assert "Give the upgrade a name" in card_form(admin_client, row).set(**cleared).refused().text
    card_form(admin_client, row).set(**cleared).set_effects(prefix="upgrade_effects").save()
    assert library() == [card()]


def test_the_base_format_hides_what_it_refuses(admin_client):
    page = card_form(admin_client).response.text
    assert not any(word in page for word in ('name="lore"', 'name="upgrade_name"', 'value="PIERCE"'))


def test_the_format_changes_in_the_admin_unless_a_card_forbids_it(admin_client):
    add_cards(card("storied", lore="Old."))
    form = Form(admin_client, admin_url("change", 1, model="library")).set(format="base")
    assert "card storied lore" in form.refused().text
    edit("storied", lore="")
    form.save()
    assert (Library.current().format, Change.objects.first().summary) == ("base", "format switched to base")


def test_a_new_card_left_blank_gets_its_text_and_an_old_one_does_not(admin_client):
    set_format("extended")
    card_form(admin_client).fill_card(card(description="", upgrade=upgrade(description=""))).save()
    assert library() == [card(upgrade=upgrade())]
    card_form(admin_client, Card.objects.get()).set(description="").save()
    assert library()[0]["description"] == ""


class TestTwoEditors:
    def test_the_later_save_is_stopped_keeps_its_text_and_shows_the_other(self, admin_client):
        [row] = add_cards(card())
        first, second = card_form(admin_client, row), card_form(admin_client, row)
        first.set(**{"effects-0-value": 7}).save()
        stopped = second.set(name="Poke").refused()
        assert "Admin edit by admin" in stopped.text
        assert "DAMAGE 6 → DAMAGE 7" in stopped.text
        assert (stopped["name"], library()) == ("Poke", [card(effects=[effect(value=7)])])
        stopped.save()
        assert library()[0]["name"] == "Poke"

    def test_an_import_counts_as_the_other_editor(self, admin_client, run, write):
        [row] = add_cards(card(effects=THREE))
        form = card_form(admin_client, row).set(**{"effects-2-value": 8})
        run("cards", "import", write(card(cost=2, upgrade=upgrade())), "--format", "extended")
        stopped = form.refused()
        assert "Import (" in stopped.text
        assert (stopped["effects-2-value"], library()[0]["cost"]) == ("8", 2)

    def test_a_card_that_was_deleted_meanwhile_can_be_saved_anew(self, admin_client):
        [row] = add_cards(card())
        form = card_form(admin_client, row).set(name="Poke")
        row.delete()
        stopped = form.refused()
        assert "was deleted while you had it open" in stopped.text
        stopped.save()
        assert library() == [card(name="Poke")]

    @pytest.mark.parametrize("seen", ["", "[1]", '{"effects": [{"x": 1}]}', "{"])
    def test_a_form_that_cannot_say_what_it_saw_is_stopped(self, seen, admin_client):
        [row] = add_cards(card())
        assert "Not saved" in card_form(admin_client, row).set(seen=seen).refused().text


class TestPreview:
    def test_it_shows_the_unsaved_card_with_its_warnings_and_saves_nothing(self, admin_client):
        [row, _] = add_cards(card(), card("rival", name="Rival", effects=[effect(value=5)]))
        shown = live_preview(
            card_form(admin_client, row).set(name="Poke", game_id="poke").set_effects(effect(value=4)), row
        )
        for words in (
            "Poke",
            "Game builds and saves refer",
            "says 6, but DAMAGE is 4",
            "Fix the text",
            "worse than Rival",
        ):
            assert words in shown
        assert library()[0] == card()

    def test_a_card_is_not_compared_with_its_saved_self(self, admin_client):
        [row] = add_cards(card())
        assert "no warnings" in live_preview(card_form(admin_client, row).set(cost=2), row)

    def test_it_shows_the_errors_that_saving_would(self, admin_client):
        shown = live_preview(card_form(admin_client).fill_card(card(cost="x", effects=[effect("POISON")])))
        assert "Cost: Enter a whole number" in shown
        assert "Effect 1 duration: POISON needs a duration" in shown

    def test_it_takes_an_empty_or_mangled_form(self, admin_client):
        for data in ({}, {"effects-TOTAL_FORMS": "x"}, {"name": "\0", "effects-TOTAL_FORMS": 1, "effects-0-type": "?"}):
            assert admin_client.post(admin_url("preview"), data).status_code == 200


class TestArtwork:
    @pytest.mark.parametrize("format", ["PNG", "JPEG"])
    def test_an_upload_survives_an_error_elsewhere_and_is_shown(self, format, admin_client):
        content = picture(format=format)
        form = card_form(admin_client).fill_card(card(cost=-1)).refused(upload=SimpleUploadedFile("a.png", content))
        form.set(cost=1).save()
        [source] = card_form(admin_client, Card.objects.get()).page.xpath("//*[@class='face-art']/img/@src")
        served = admin_client.get(source)
        assert (served.content, served["Content-Type"]) == (content, f"image/{format.lower()}")

    @pytest.mark.parametrize(
        ("content", "words"),
        [
            (b"<svg onload=alert(1)>", "not a whole PNG or JPEG"),
            (picture(format="GIF"), "not a whole PNG or JPEG"),
            (picture(size=(300, 300))[:200], "not a whole PNG or JPEG"),
            (picture() + bytes(MAX_BYTES), "limit of 5 MB"),
            (picture(size=(5000, 1)), "4096 × 4096"),
        ],
        ids=["svg", "gif", "cut", "heavy", "wide"],
    )
    def test_anything_else_is_refused(self, content, words, admin_client):
        assert (
            words in card_form(admin_client).fill_card(card()).refused(upload=SimpleUploadedFile("a.png", content)).text
        )

    def test_the_assets_folder_shows_its_pictures_and_nothing_outside(self, admin_client, settings, tmp_path):
        settings.CARDSITE_ASSETS_DIR = assets = tmp_path / "assets"
        assets.mkdir()
        for path in (assets / "in.png", assets / "notes.txt", tmp_path / "out.png"):
            path.write_bytes(picture())
        (assets / "link.png").symlink_to(tmp_path / "out.png")
        [row] = add_cards(card(texturePath="in.png"))
        [source] = card_form(admin_client, row).page.xpath("//*[@class='face-art']/img/@src")
        assert admin_client.get(source).getvalue() == picture()
        for path in ("../out.png", "link.png", tmp_path / "out.png", "notes.txt", "..\\out.png", ""):
            assert admin_client.get("/art/assets", {"path": path}).status_code == 404
