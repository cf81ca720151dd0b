"""`{% rulesets_in_use as names %}`, for menus that leave out the rulesets without cards."""

from django import template

from cards.store.rulesets import rulesets_in_use

register = template.Library()
register.simple_tag(rulesets_in_use)
