"""The manual covers every command, option, setting and effect type, and its links lead somewhere."""

import re

import pytest
from django.core.management import get_commands, load_command_class
from django.core.management.base import CommandParser

from cards.library.effects import EFFECTS
from tests.processes import MANAGE

ROOT = MANAGE.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}


def commands():
    for name, app in get_commands().items():
        if app in ("cards", "cardsite", "combat"):
            command = load_command_class(app, name)
            parts = getattr(command, "subcommands", None)
            yield from ((f"{name} {part}", made()) for part, made in parts.items()) if parts else [(name, command)]


@pytest.mark.parametrize(("name", "command"), dict(commands()).items(), ids=dict(commands()))
def test_every_command_and_option_is_documented(name, command):
    assert f"`{name}" in PAGES[ROOT / "docs/commands.md"]
    command.add_arguments(parser := CommandParser(add_help=False))
    pages = "".join(text for text in PAGES.values() if name in text)
    assert [option for option in re.findall(r"--[\w-]+", parser.format_usage()) if option not in pages] == []


def test_every_setting_is_documented():
    names = set(re.findall(r'(?:env\.\w+|_path|_switch)\("(\w+)"', (ROOT / "cardsite/settings.py").read_text()))
    assert names == set(re.findall(r"^\| `([A-Z_]+)` \|", PAGES[ROOT / "docs/commands.md"], re.MULTILINE))


@pytest.mark.parametrize("page", ["file-format.md", "rules.md"])
def test_every_effect_type_is_documented(page):
    assert [name for name in EFFECTS if f"`{name}`" not in PAGES[ROOT / "docs" / page]] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[path]):
        linked = (path.parent / target).resolve() if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[linked], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
