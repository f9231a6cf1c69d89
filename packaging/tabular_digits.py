"""Make Inter's digits of equal width its plain digits. Run it after replacing the fonts.

The font reaches them only by its `tnum` feature, and files them under private-use characters.
Qt writes those characters to a PDF, whose numbers could then be neither searched nor copied.
It needs `pip install fonttools`, and changes nothing but each font's character map.
"""

from pathlib import Path

from fontTools.ttLib import TTFont  # type: ignore[import-untyped,import-not-found,unused-ignore]


def remap(path: Path) -> None:
    font = TTFont(path, recalcTimestamp=False)
    table = font["GSUB"].table
    feature = next(f for f in table.FeatureList.FeatureRecord if f.FeatureTag == "tnum").Feature
    tabular: dict[str, str] = {}
    for index in feature.LookupListIndex:
        for part in table.LookupList.Lookup[index].SubTable:
            tabular |= getattr(part, "ExtSubTable", part).mapping
    for each in font["cmap"].tables:
        each.cmap = {code: tabular.get(glyph, glyph) for code, glyph in each.cmap.items()}
    font.save(path)


if __name__ == "__main__":
    for file in (Path(__file__).parents[1] / "resources" / "fonts").glob("Inter-*.otf"):
        remap(file)
