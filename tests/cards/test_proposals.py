"""Keeping a plan as a proposal, and merging it with what the library does meanwhile."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

import pytest
from django.contrib.auth.models import User
from django.db import connection

from cards import store
from cards.library.problems import Refused
from cards.library.rulebook.terms import Term
from cards.models import Card, Change, Edit, Library, Proposal, Stored
from cards.store import refitting
from cards.store.bulk import BulkEdit
from cards.store.history import plan_undo
from cards.store.proposals import accept, close, comment, merge, propose, reopen
from cards.store.proposals.warnings import warnings_after
from cards.store.rehearsing import rehearsal
from cards.store.review import ReviewRequired
from cards.store.rulebook import plan_rulebook
from tests.rulebooks import FLURRY, RULES, STUDY, adopt, rulebook
from tests.samples import add_cards, card, definition, edit, effect, ids, library

pytestmark = pytest.mark.django_db


def pk_of(card_id):
    return Card.objects.get(game_id=card_id).pk


def changing(card_id, **values):
    return BulkEdit(values).plan("battle", [pk_of(card_id)])


def adding(*cards):
    return store.Plan("battle", [Edit(None, Stored(definition(data))) for data in cards])


def moving(card_id, after):
    return BulkEdit(after=after).plan("battle", [pk_of(card_id)])


def apply(plan):
    with store.change() as change:
        return change.apply(plan)


def delete(card_id):
    with store.change():
        Card.objects.get(game_id=card_id).delete()


def choosing(proposal, side):
    return {conflict.key: side for conflict in merge(proposal).conflicts}


def renaming_draw():
    effects = [RULES["effects"][0] | {"type": "PULL"}, RULES["effects"][1]]
    return refitting.propose(rulebook(effects=effects), {Term("effects", "DRAW"): "PULL"}).plan


def test_a_proposal_changes_nothing_until_it_is_accepted_as_one_undoable_change():
    add_cards(card(), card("old"))
    token, removal = Library.current().token, store.Plan("battle", [Edit(Card.objects.stored()[1], None)])
    proposal = propose(store.Plan.together(changing("jab", cost=2), adding(card("new")), removal), reason="too cheap")
    assert (library(), Library.current().token) == ([card(), card("old")], token)
    change = accept(proposal)
    assert library() == [card(cost=2), card("new")]
    assert (change.reason, Change.objects.count()) == ("too cheap", 2)
    with store.change() as writer:
        writer.apply(plan_undo(change), undoes=change)
    assert library() == [card(), card("old")]
    reopen(proposal, None)
    accept(proposal)
    assert library() == [card(cost=2), card("new")]


def test_edits_to_other_fields_and_a_new_id_are_kept_without_a_question():
    add_cards(card())
    proposal = propose(changing("jab", cost=2))
    edit("jab", game_id="poke", name="Poke")
    add_cards(card())
    accept(proposal)
    assert library() == [card("poke", name="Poke", cost=2), card()]


@pytest.mark.parametrize(("side", "cost"), [("library", 3), ("file", 2)])
def test_only_a_field_that_both_changed_is_asked_about(side, cost):
    add_cards(card())
    proposal = propose(changing("jab", cost=2, rarity="RARE"))
    edit("jab", cost=3)
    assert [conflict.field for conflict in merge(proposal).conflicts] == ["cost"]
    with pytest.raises(Refused, match="choose a side in 1 conflict"):
        accept(proposal)
    accept(proposal, choices=choosing(proposal, side))
    assert library() == [card(cost=cost, rarity="RARE")]


def test_a_choice_does_not_settle_a_conflict_that_has_changed_since():
    add_cards(card())
    proposal = propose(changing("jab", cost=2))
    edit("jab", cost=3)
    choices = choosing(proposal, "file")
    edit("jab", cost=4)
    with pytest.raises(Refused, match="choose a side"):
        accept(proposal, choices=choices)


@pytest.mark.parametrize(("side", "cards"), [("library", []), ("file", [card(cost=2)])])
def test_a_card_that_was_deleted_since_comes_back_only_if_chosen(side, cards):
    [row] = add_cards(card())
    proposal = propose(changing("jab", cost=2))
    delete("jab")
    accept(proposal, choices=choosing(proposal, side))
    assert (library(), Card.objects.exclude(pk=row.pk).exists()) == (cards, False)


def test_a_new_card_is_not_mixed_with_another_that_took_its_id():
    proposal = propose(adding(card(name="Ours", cost=2)))
    add_cards(card(name="Theirs", rarity="RARE"))
    assert [conflict.field for conflict in merge(proposal).conflicts] == ["the whole card"]
    accept(proposal, choices=choosing(proposal, "library"))
    assert (library(), proposal.change) == ([card(name="Theirs", rarity="RARE")], None)


def test_a_proposal_follows_what_the_rulebook_renames_since():
    adopt(RULES, STUDY)
    plan = BulkEdit(effect_type="DRAW", effect_shift=1).plan("battle", [pk_of("study")])
    proposal = propose(store.Plan.together(plan, adding(STUDY | {"id": "cram"})))
    apply(renaming_draw())
    accept(proposal)
    assert [data["effects"] for data in library()] == [[effect("PULL", 3)], [effect("PULL", 2)]]


def test_a_proposal_says_what_it_loses_when_the_rulebook_drops_it():
    adopt(RULES, STUDY)
    proposal = propose(adding(STUDY | {"id": "cram"}))
    apply(refitting.propose(rulebook(fields=RULES["fields"][1:]), guess=True).plan)
    assert [term.name for term in merge(proposal).items[0].dropped] == ["exhaust"]


def test_a_proposed_rename_also_reaches_the_cards_that_were_edited_or_added_since():
    adopt(RULES, STUDY)
    proposal = propose(renaming_draw())
    apply(BulkEdit(effect_type="DRAW", effect_shift=1).plan("battle", [pk_of("study")]))
    apply(adding(STUDY | {"id": "cram"}))
    assert accept(proposal).renames
    effects = {data["id"]: data["effects"] for data in library()}
    assert effects == {"study": [effect("PULL", 3)], "cram": [effect("PULL", 2)]}


def test_two_additions_to_the_rulebook_are_both_kept():
    adopt(RULES)
    plans = [plan_rulebook(rulebook(fields=[*RULES["fields"], {"key": key, "kind": "flag"}])) for key in "ab"]
    proposal = propose(plans[0])
    apply(plans[1])
    accept(proposal)
    assert [field.key for field in Library.current().rulebook.fields][-2:] == ["b", "a"]


def test_a_card_that_names_another_follows_its_new_id():
    adopt(RULES | {"fields": [{"key": "pair", "kind": "card"}]}, card())
    proposal = propose(adding(card("twin", pair="jab")))
    edit("jab", game_id="poke")
    accept(proposal)
    assert library()[1]["pair"] == "poke"


def test_a_proposal_that_no_longer_fits_is_refused_whole():
    adopt(RULES, card())
    proposal = propose(store.Plan.together(changing("jab", cost=2), adding(FLURRY)))
    apply(plan_rulebook(rulebook(effects=[])))
    with pytest.raises(Refused, match="FLURRY"):
        accept(proposal)
    assert (library(), Proposal.objects.waiting().count()) == ([card()], 1)


def test_a_proposed_order_makes_room_for_new_cards_and_conflicts_with_another_order():
    add_cards(*map(card, "abc"))
    first, second = propose(moving("a", after="c")), propose(moving("b", after="c"))
    add_cards(card("d"))
    accept(first)
    assert ids() == list("bcad")
    accept(second, choices=choosing(second, "library"))
    assert ids() == list("bcad")


def test_an_import_that_puts_a_new_card_in_the_middle_keeps_its_place(run, write):
    add_cards(card("a"), card("c"))
    outcome = run("cards", "import", write(*map(card, "abc")), "--propose", "--reason", "the expansion")
    proposal = Proposal.objects.get()
    assert (f"Proposal {proposal.pk} waits" in outcome.out, ids()) == (True, ["a", "c"])
    assert (accept(proposal).reason, ids()) == ("the expansion", list("abc"))


def test_a_proposed_file_becomes_the_base_of_its_next_merge_only_when_accepted(run, write):
    run("cards", "import", write(card()))
    path = write(card(cost=2))
    run("cards", "import", path, "--merge", "--propose")
    assert "was changed in the file" in run("cards", "export", path).err
    accept(Proposal.objects.get())
    edit("jab", cost=1)
    run("cards", "import", path, "--merge")
    assert library() == [card(cost=1)]


def test_proposing_a_file_that_changes_nothing_makes_no_proposal(run, write):
    add_cards(card())
    assert "Nothing changed" in run("cards", "import", write(card()), "--propose").out
    assert not Proposal.objects.exists()


def test_commands_take_a_reason(run, write):
    run("cards", "import", write(card()), "--reason", "first\ndraft")
    run("cards", "undo", "--no-input", "--reason", "too soon")
    assert list(Change.objects.values_list("reason", flat=True)) == ["too soon", "first\\ndraft"]


def test_adding_to_a_proposal_combines_edits_and_keeps_what_it_replaces():
    add_cards(card())
    proposal = propose(changing("jab", cost=2, rarity="RARE"))
    propose(store.Plan.together(changing("jab", cost=3), adding(card("new"))), into=proposal)
    assert "cost 2 → 3" in proposal.comments.get().text
    accept(proposal)
    assert library() == [card(cost=3, rarity="RARE"), card("new")]


def test_two_cards_of_a_proposal_cannot_share_an_id():
    add_cards(card())
    proposal = propose(adding(card("poke")))
    propose(changing("jab", id="poke"), into=proposal)
    with pytest.raises(Refused, match="more than one card"):
        accept(proposal)


def test_a_decided_proposal_takes_no_second_decision_and_no_more_edits():
    add_cards(card())
    proposal = propose(changing("jab", cost=2))
    in_another_tab = Proposal.objects.get()
    close(proposal, None, Proposal.Status.REJECTED)
    for late in (lambda: accept(in_another_tab), lambda: propose(adding(card("new")), into=in_another_tab)):
        with pytest.raises(Refused, match="already been rejected"):
            late()


def test_new_cards_are_warned_about_against_each_other():
    proposal = propose(adding(card("a", name="A"), card("b", name="B", description="Deal 7 damage.")))
    found = warnings_after(merge(proposal).plan)
    assert any("7" in warning for warning in found["battle", "b"])
    assert any("A" in warning for warning in found["battle", "b"])


def test_a_rehearsal_leaves_nothing_in_the_library_or_in_what_is_prepared():
    add_cards(card())
    prepared = store.all_cards("battle")
    with rehearsal() as writer:
        writer.apply(changing("jab", cost=2))
        assert store.all_cards("battle")[0].card == replace(prepared[0].card, cost=2)
    assert (store.all_cards("battle") is prepared, Change.objects.count()) == (True, 1)


def test_under_review_the_store_itself_refuses_a_designer(role_client):
    add_cards(card())
    role_client("Designer")
    designer, proposal = User.objects.get(), propose(changing("jab", cost=2))
    Library.objects.update(requires_review=True)
    with pytest.raises(ReviewRequired):
        edit("jab", designer, cost=3)
    with pytest.raises(ReviewRequired), store.change(designer) as writer:
        writer.apply(changing("jab", cost=3))
    with pytest.raises(ReviewRequired):
        accept(proposal, designer)
    assert library() == [card()]


def test_of_two_who_accept_at_the_same_moment_one_is_refused(transactional_db):
    proposal, both_ready = propose(adding(card())), Barrier(2)

    def try_to_accept(opened):
        both_ready.wait()
        try:
            return bool(accept(opened))
        except Refused:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        outcomes = pool.map(try_to_accept, [proposal, Proposal.objects.get()])
    assert (sorted(outcomes), ids(), Change.objects.count()) == ([False, True], ["jab"], 1)


def test_a_backup_holds_proposals_and_their_comments(transactional_db, run):
    comment(propose(adding(card())), None, "worth a try")
    assert run("backup", "site.zip").code == 0
    Proposal.objects.all().delete()
    assert run("restore", "site.zip", "--no-input").code == 0
    assert Proposal.objects.get().comments.get().text == "worth a try"
    accept(Proposal.objects.get())
    assert library() == [card()]
