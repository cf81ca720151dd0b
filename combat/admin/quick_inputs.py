"""Rendering the plain inputs of a long list of rows, where Django's templates take half of the page's time."""

from typing import Any

from django.forms.renderers import BaseRenderer, get_default_renderer
from django.forms.utils import flatatt
from django.utils.safestring import mark_safe

_INPUTS = {f"django/forms/widgets/{name}.html" for name in ("checkbox", "hidden", "number")}


class QuickInputs(BaseRenderer):
    """Gives the same elements as the site's renderer, which it leaves everything else to."""

    def get_template(self, template_name: str) -> Any:
        return get_default_renderer().get_template(template_name)

    def render(self, template_name: str, context: dict[str, Any], request: Any = None) -> str:
        if template_name not in _INPUTS:
            return super().render(template_name, context, request)
        widget = context["widget"]
        attributes = {"type": widget["type"], "name": widget["name"], "value": widget["value"], **widget["attrs"]}
        return mark_safe(f"<input{flatatt(attributes)}>")  # flatatt escapes the values.
