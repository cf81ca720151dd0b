"""The rows of a content form."""

import lxml.html
import pytest
from django import forms

from combat.admin.quick_inputs import QuickInputs
from combat.models import Encounter, Enemy
from combat.starter import load_starter_content
from tests.forms import Form


@pytest.mark.parametrize("widget", [forms.NumberInput(), forms.HiddenInput(), forms.CheckboxInput()])
@pytest.mark.parametrize("value", [None, "", 0, 1000, True, False, '"><b>&'])
def test_a_quick_input_is_the_one_that_django_renders(widget, value):
    attrs = {"id": "x", "required": True, "disabled": False, "min": 1}
    quick, usual = (lxml.html.fromstring(widget.render("n", value, dict(attrs), way)) for way in (QuickInputs(), None))
    assert dict(quick.attrib) == dict(usual.attrib)


def test_a_form_says_what_was_deleted_while_it_was_open(admin_client, starter_cards):
    load_starter_content("battle")
    ditch = Encounter.objects.get(key="ditch")
    form = Form(admin_client, f"/admin/combat/encounter/{ditch.pk}/change/")
    ditch.delete()
    Enemy.objects.filter(key="ditch_lurker").delete()
    text = form.refused().text
    assert "Someone else deleted this encounter" in text
    assert "The enemy that you chose has been deleted" in text
