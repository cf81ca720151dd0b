"""Fills in the forms that the admin really serves, as a browser would."""

import lxml.html
from django.urls import reverse


class Form:
    def __init__(self, client, url, response=None):
        self.client, self.url = client, url
        self.response = response or client.get(url)
        assert self.response.status_code == 200
        self.page = lxml.html.fromstring(self.response.text)
        form = self.page.xpath("//*[@id='content']//form[@method='post']")[0]
        for template in form.xpath(".//template"):
            template.drop_tree()
        textareas = form.xpath(".//textarea/@name")
        self.values = {}
        for name, value in form.form_values():
            value = value or ""
            if name in textareas:
                value = value.removeprefix("\n").replace("\n", "\r\n")
            self.values.setdefault(name, []).append(value)

    def __getitem__(self, name):
        return self.values[name][0]

    def set(self, **values):
        self.values |= {name: value if isinstance(value, list) else [value] for name, value in values.items()}
        return self

    def set_effects(self, *effects, prefix="effects"):
        self.values = {name: value for name, value in self.values.items() if not name.startswith(prefix)}
        self.set(**{f"{prefix}-TOTAL_FORMS": len(effects), f"{prefix}-INITIAL_FORMS": 0})
        for index, row in enumerate(effects):
            self.set(**{f"{prefix}-{index}-{name}": value for name, value in row.items()})
        return self

    def fill_card(self, card):
        names = {"id": "game_id", "texturePath": "texture_path"}
        self.set(**{names.get(key, key): value for key, value in card.items() if key not in ("effects", "upgrade")})
        if "effects" in card:
            self.set_effects(*card["effects"])
        if upgrade := card.get("upgrade"):
            self.set(**{f"upgrade_{key}": value for key, value in upgrade.items() if key != "effects"})
            self.set_effects(*upgrade["effects"], prefix="upgrade_effects")
        return self

    def post(self, url=None, **extra):
        values = {name: ["" if item is None else item for item in items] for name, items in self.values.items()}
        return self.client.post(url or self.url, values | extra)

    def save(self, **extra):
        response = self.post(**extra)
        assert response.status_code == 302, text_of(response, "//*[contains(@class, 'errorlist') or @role='alert']")
        return response

    def refused(self, **extra):
        """The form as it comes back."""
        return Form(self.client, self.url, self.post(**extra))

    preview = refused

    def confirm(self):
        return self.post(confirm=self.page.xpath("//button[@name='confirm']/@value")[0])

    @property
    def can_confirm(self):
        return bool(self.page.xpath("//button[@name='confirm']"))

    @property
    def text(self):
        return text_of(self.response)


def text_of(response, path="//*[@id='content']"):
    found = lxml.html.fromstring(response.text).xpath(path)
    return " ".join(" ".join(element.text_content() for element in found).split())


def admin_url(view, *args, model="card"):
    return reverse(f"admin:cards_{model}_{view}", args=args)


def card_form(client, row=None, model="card"):
    return Form(
        client, admin_url("change", row.pk, model=row._meta.model_name) if row else admin_url("add", model=model)
    )
