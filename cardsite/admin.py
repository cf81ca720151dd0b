"""Django's pages for accounts and groups, on which an old tab cannot give back access that was taken away."""

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import Group, User

from cards.web.overwriting import CheckedForm

admin.site.unregister([User, Group])


class UserForm(CheckedForm, UserChangeForm[User]):
    pass


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User]):
    form = UserForm
    fieldsets = (*(auth_admin.UserAdmin.fieldsets or ()), (None, {"fields": ["opened_with"], "classes": ["hidden"]}))
    readonly_fields = ("last_login",)  # Signing in changes it, which is nobody's edit.


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin):
    form = CheckedForm
