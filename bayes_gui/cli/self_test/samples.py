"""One small table, and one small network, in each format that the app reads."""

from resources import FOLDER

TABLES = {file.name: file.read_bytes for file in sorted((FOLDER / "self-test").glob("[!.]*"))}
VALUES = (1.5, 2.0), (2.5, 1.0), (2.0, 3.5), (6.5, 7.0), (7.5, 5.0), (8.0, 8.5)  # in each table

NETWORK = """network rain {}
variable rain { type discrete [ 2 ] { yes, no }; }
variable wet { type discrete [ 2 ] { yes, no }; }
probability ( rain ) { table 0.2, 0.8; }
probability ( wet | rain ) { (yes) 0.9, 0.1; (no) 0.075, 0.925; }
"""
RAIN_IF_WET = 0.75  # 0.2 × 0.9 / (0.2 × 0.9 + 0.8 × 0.075)
