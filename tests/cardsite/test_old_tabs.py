"""A form that was opened before somebody else's save does not undo that save unasked."""

from django.contrib.auth.models import Group, Permission, User
from django.utils import timezone

from cards.models import Library
from tests.forms import Form, text_of


def two_tabs(client, address):
    return Form(client, address), Form(client, address)


def test_an_old_tab_does_not_switch_the_format_back(admin_client):
    old, new = two_tabs(admin_client, f"/admin/cards/library/{Library.current().pk}/change/")
    new.set(format="extended").save()
    told = old.refused()
    assert "Format is now “extended”" in told.text
    assert Library.current().format == "extended"
    told.save()
    assert Library.current().format == "base"


def test_an_old_tab_does_not_give_an_account_its_access_back(admin_client):
    ann = User.objects.create_user("ann", is_staff=True)
    old, new = two_tabs(admin_client, f"/admin/auth/user/{ann.pk}/change/")
    new.set(is_staff=[]).save()
    assert "open. Staff status is now “no”. Save again" in old.set(first_name="Ann").refused().text
    assert not User.objects.get(pk=ann.pk).is_staff


def test_signing_in_is_no_edit(admin_client):
    ann = User.objects.create_user("ann")
    form = Form(admin_client, f"/admin/auth/user/{ann.pk}/change/")
    User.objects.filter(pk=ann.pk).update(last_login=timezone.now())
    form.set(first_name="Ann").save()
    assert User.objects.exclude(last_login=None).filter(first_name="Ann").exists()


def test_an_old_tab_does_not_give_a_group_its_permission_back(admin_client):
    group = Group.objects.create(name="Guests")
    group.permissions.add(Permission.objects.get(codename="delete_card"))
    old = Form(admin_client, f"/admin/auth/group/{group.pk}/change/")
    group.permissions.clear()
    assert "Permissions is now “none”" in old.refused().text


def test_one_who_may_only_look_sees_no_hidden_field(client, db):
    viewer = User.objects.create_user("viewer", is_staff=True)
    viewer.user_permissions.add(Permission.objects.get(codename="view_library"))
    client.force_login(viewer)
    response = client.get("/admin/cards/library/", follow=True)
    shown = text_of(response, "//div[contains(@class, 'form-row') and not(contains(@class, 'hidden'))]")
    assert "Format" in shown
    assert "Opened" not in shown
