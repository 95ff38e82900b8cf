"""Keeps screenshots, a folder for each look, and makes contact sheets of them."""

from collections import defaultdict

from PIL import Image, ImageDraw

CAPTION, MARGIN = 22, 10
# Columns, rows, and the size to which the top of a page is fitted.
SHEETS = {"wide": (3, 3, (640, 560)), "narrow": (6, 2, (320, 900))}


class Album:
    def __init__(self, folder):
        self._folder, self._shots = folder, defaultdict(list)

    def add(self, name, look, picture):
        path = self._folder / look / f"{len(self._shots[look]) + 1:03}-{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(picture)
        self._shots[look].append(path)

    def make_sheets(self):
        (self._folder / "sheets").mkdir(exist_ok=True)
        for look, paths in self._shots.items():
            columns, rows, size = SHEETS[look.partition("-")[0]]
            for number, first in enumerate(range(0, len(paths), columns * rows), 1):
                sheet = _sheet(paths[first : first + columns * rows], columns, rows, *size)
                sheet.save(self._folder / "sheets" / f"{look}-{number:02}.png")


def _sheet(paths, columns, rows, width, height):
    across, down = width + MARGIN, height + CAPTION + MARGIN
    sheet = Image.new("RGB", (columns * across, rows * down), "dimgray")
    for place, path in enumerate(paths):
        x, y = place % columns * across, place // columns * down
        ImageDraw.Draw(sheet).text((x + 4, y + 2), path.stem, "white", font_size=15)
        with Image.open(path) as page:
            top = page.crop((0, 0, page.width, min(page.height, height * page.width // width)))
        top.thumbnail((width, height))
        sheet.paste(top, (x, y + CAPTION))
    return sheet
