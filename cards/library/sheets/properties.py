"""The name of its base that an exported workbook carries, as a document property, which spreadsheet programs keep."""

import io
import zipfile
from typing import Any

from openpyxl.packaging.custom import CustomPropertyList, StringProperty
from openpyxl.xml.constants import ARC_CUSTOM
from openpyxl.xml.functions import fromstring

_NAME = "Cardsite base"
_MOST_BYTES = 1 << 20


def name_base(book: Any, base: str) -> None:
    book.custom_doc_props.append(StringProperty(_NAME, base))


def named_base(data: bytes) -> str:
    """The name, or nothing."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open(ARC_CUSTOM) as part:
            tree: Any = fromstring(part.read(_MOST_BYTES))
        properties: Any = CustomPropertyList.from_tree(tree)
        return str(properties[_NAME].value or "")
    except Exception:  # Reading its cards says what is wrong with a damaged workbook.
        return ""
