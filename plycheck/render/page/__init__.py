"""The step-through page: every working is computed here, and the page's script only replays it."""

from plycheck.render.page.document import Exhibit, page_html
from plycheck.render.page.views import check_size

__all__ = ["Exhibit", "check_size", "page_html"]
