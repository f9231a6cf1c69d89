"""Model-made pen strokes: shapes written down as coordinates, then varied at random.

The preparation of a drawing was tuned on TUNING alone. HELD_OUT only measures it.
A shape is strokes between bars. A stroke is a smooth curve through x,y pairs, with a corner at
each semicolon. The y axis points down, and a digit is 100 high.
"""

import numpy as np
from scipy.interpolate import make_interp_spline

TUNING = {
    0: [
        "30,0 6,20 0,55 10,90 32,100 54,82 60,45 52,12 30,0",
        "45,2 15,12 0,55 20,97 55,95 78,55 68,14 35,4",
    ],
    1: ["0,0 1,50 0,100", "0,28 30,0; 30,100", "5,20 28,0; 28,100 | 0,100 56,100"],
    2: [
        "3,24 14,4 36,0 55,18 48,46 22,74 0,100; 62,100",
        "5,15 30,0 52,15 48,55 22,94 3,92 8,74 32,82 66,100",
    ],
    3: [
        "4,12 28,0 52,14 46,38 22,48; 50,56 58,78 36,99 0,90",
        "2,0 56,0; 24,40; 52,50 58,78 32,100 0,88",
    ],
    4: [
        "46,0 0,68; 66,68 | 46,0 46,100",
        "8,0 2,55; 62,55 | 50,0 50,100",
        "36,0 0,66; 66,64 | 46,38 44,100",
    ],
    5: [
        "54,0 10,0; 5,44; 32,37 56,54 54,86 28,100 0,88",
        "10,2 8,42; 40,42 58,70 36,98 2,94 | 10,2 66,0",
    ],
    6: [
        "48,2 20,14 2,55 8,90 32,100 56,80 46,52 20,52 3,68",
        "36,0 10,36 2,78 26,100 54,84 46,60 20,70 14,94",
    ],
    7: ["0,0 60,0; 20,100", "0,2 58,0; 26,100 | 14,52 64,50", "0,18 2,0; 60,0; 38,48 28,100"],
    8: [
        "52,14 30,0 7,16 20,42 50,62 54,88 30,100 4,86 12,60 42,38 52,14",
        "30,0 8,22 30,45 52,22 30,0 | 30,45 2,72 30,100 58,72 30,45",
    ],
    9: [
        "54,16 30,0 4,18 10,44 36,46 55,20; 52,100",
        "56,24 34,0 6,14 8,42 34,50 56,26; 54,70 34,98 6,92",
    ],
}

HELD_OUT = {
    0: [
        "22,0 3,28 2,72 22,100 42,74 44,26 26,1 14,8",
        "40,0 10,16 0,50 12,86 44,100 76,84 86,48 72,12 46,3",
        "24,6 4,40 8,84 34,100 60,72 58,24 38,0 16,14",
        "50,8 28,0 6,30 4,74 26,100 52,86 64,50 58,20",
    ],
    1: [
        "4,0 0,40 1,75 5,100",
        "0,14 16,0; 14,100",
        "0,44 22,24 38,0; 37,50 40,100",
        "8,14 24,0; 22,98 | 2,100 46,97",
    ],
    2: [
        "6,30 8,8 32,0 50,14 44,42 4,96; 36,94 72,98",
        "0,8 30,0 56,8; 30,52 2,98; 64,94",
        "10,20 34,0 58,20 50,62 24,98 0,88 14,70 42,86 60,100 76,90",
        "2,16 22,0 42,10 40,40 16,70 4,94 22,100 54,96",
    ],
    3: [
        "0,6 30,0 50,16 36,38 14,46; 44,50 62,72 44,96 6,100",
        "8,20 20,2 44,2 52,24 30,46; 54,60 56,86 30,100 8,94 0,78",
        "6,2 52,2; 16,44; 44,44 56,68 40,94 4,98",
        "10,8 40,0 62,18 50,42 32,50; 60,58 70,80 44,100 0,92",
    ],
    4: [
        "50,100 52,0; 0,62; 72,62",
        "6,4 2,36 10,52 34,52 56,46 | 56,0 54,100",
        "26,0 14,32 0,58; 70,54 | 52,14 48,100",
        "40,0 18,40 0,74; 60,72 | 42,44 42,100",
    ],
    5: [
        "62,0 16,4; 8,40; 36,40 58,62 46,92 18,100 0,84",
        "56,2 26,2 8,18 16,40 46,52 54,78 32,99 2,94",
        "14,0 6,50; 28,38 52,46 60,74 38,100 6,90 | 14,0 58,2",
        "8,6 10,46; 38,50 50,76 30,100 0,98 | 10,8 40,4 70,0",
    ],
    6: [
        "54,10 34,0 10,20 0,60 12,94 38,98 58,74 40,48 4,60",
        "44,0 18,30 2,70 16,98 44,96 56,72 34,56 6,70",
        "24,0 6,36 4,80 30,100 62,86 62,60 36,60 24,98",
        "46,0 16,22 0,64 14,96 40,98 48,76 30,62 12,80",
    ],
    7: [
        "0,4 34,4 68,0; 46,44 30,100",
        "0,0 52,2; 8,100",
        "2,6 30,0 56,4; 42,50 36,100 | 18,56 66,52",
        "0,24 4,2; 54,4; 50,100",
    ],
    8: [
        "48,6 22,2 4,22 30,48 52,76 30,100 6,82 26,50 56,14",
        "32,44 12,24 30,0 50,20 32,44 4,70 16,98 48,96 58,68 32,44",
        "28,0 6,18 26,42 50,20 30,0 | 26,44 0,70 14,98 44,96 54,68 28,44",
        "60,12 34,0 10,18 34,50 46,82 24,100 2,84 28,52 60,12",
    ],
    9: [
        "50,8 24,0 2,22 16,44 40,36 52,8; 44,54 36,100",
        "58,30 46,4 18,2 2,26 18,50 44,48 58,30; 46,68 22,100",
        "52,12 28,0 6,16 12,40 36,42 54,18; 56,64 46,94 22,100 2,86",
        "56,6 26,2 0,30 18,50 50,34; 56,4; 58,100",
    ],
}


def written(shape, random):
    """The shape with a shaky hand, at a random size, width, slant, tilt and place on the pad."""
    strokes = [_curve(text, random) for text in shape.split("|")]
    slant, tilt = np.tan(np.radians(random.uniform(-12, 25))), np.radians(random.uniform(-6, 6))
    turn = np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]])
    matrix = turn @ np.array([[random.uniform(0.75, 1.3), -slant], [0, 1]])
    strokes = [stroke @ matrix.T for stroke in strokes]
    low, span = np.vstack(strokes).min(axis=0), np.ptp(np.vstack(strokes), axis=0)
    scale = random.uniform(0.25, 0.95) / span.max()
    corner = random.uniform(0, 1 - scale * span)
    # A mouse reports whole screen pixels, of which the pad has about 250 a side.
    strokes = [np.rint(((stroke - low) * scale + corner) * 250) / 250 for stroke in strokes]
    return tuple(tuple(map(tuple, stroke.tolist())) for stroke in strokes)


def drawings(shapes, each, seed=0):
    """(digit, strokes), so many for each digit."""
    random = np.random.default_rng(seed)
    return [
        (digit, written(forms[k % len(forms)], random))
        for digit, forms in shapes.items()
        for k in range(each)
    ]


def _curve(text, random):
    parts, last = [], np.empty((0, 2))
    for piece in text.split(";"):
        knots = np.array([pair.split(",") for pair in piece.split()], float)
        knots = np.vstack([last, knots + random.normal(0, 2.5, knots.shape)])
        along = np.append(0, np.linalg.norm(np.diff(knots, axis=0), axis=1).cumsum())
        spline = make_interp_spline(along, knots, k=min(3, len(knots) - 1))
        parts.append(spline(np.linspace(0, along[-1], 2 + int(along[-1] / 5))))
        last = knots[-1:]
    return np.vstack(parts)
