"""Sorts the tests into the kinds that `-m` picks from."""

#: These start a browser, or the real commands in child processes.
SLOW_FIXTURES = {"browser", "new_site", "site"}
#: These migrate a whole database in each test, or visit every route.
SLOW_PATHS = (
    "tests/cardsite/test_access.py",
    "tests/cardsite/test_backup.py",
    "tests/cardsite/test_restore_under_load.py",
    "tests/old_sites/",
)


def markers_of(item):
    markers = []
    if _uses_database(item) and "browser" not in item.fixturenames:
        markers.append("database")
    if not item.get_closest_marker("benchmark"):
        markers.append("slow" if _is_slow(item) else "quick")
    return markers


def _uses_database(item):
    return item.get_closest_marker("django_db") or "django_db_setup" in item.fixturenames


def _is_slow(item):
    if SLOW_FIXTURES.intersection(item.fixturenames) or item.nodeid.startswith(SLOW_PATHS):
        return True
    is_property_based = getattr(item.obj, "is_hypothesis_test", False)
    return is_property_based and _uses_database(item)
