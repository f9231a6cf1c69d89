"""What the random user types. Sizes are either small or past every limit, to keep a run quick."""

GOOD = "0", "1", "2", "3", "5", "12", "40", "0.5", "0,25", "2/3", "10%", "-1", "0.01", "1e-3", "−2"
EXTREME = "1e100", "-1e100", "1e-300", "5e-324", "1e-30", "1e15", "-0", "0.9999999999999999", "1e9"
# NaN and Inf have capitals, so that an echo of them is not taken for a number gone wrong.
BAD = "", " ", "1/0", "0/0", "NaN", "Inf", "1e999", "1e100/1e-300", "1.2.3", "--1", "?", "٣", "²"
WORDS = (
    *("salmon", "sea bass", "reject", "class 1", "yes", "x₁", "PC 1", "a, b", "鮭", "🐟", "שלום"),
    *(
        "x<b class",
        "R&D",
        "=1+1",
        "%s {0}",
        "[*]",
        "'\"\\",
        "$\\frac{",
        "$x^2$",
        "{error}",
        "w" * 90,
    ),
)
KEYS = (
    *("Esc", "Del", "Backspace", "Return", "Space", "Tab", "Shift+Tab", "F2", "Home", "End"),
    *("Left", "Right", "Up", "Down", "Shift+Left", "Shift+Down", "PgUp", "PgDown"),
    *("1", "2", "3", "9", "+", "-", "Ctrl+A", "Ctrl+C", "Ctrl+Z", "Ctrl+Y"),
)


def entry(random, *, is_number):
    weights = (12, 4, 3, 1) if is_number else (6, 2, 2, 8)
    return random.choice(random.choices((GOOD, EXTREME, BAD, WORDS), weights)[0])


def cells(random):
    """As a spreadsheet puts them on the clipboard."""
    width, names = random.randint(1, 4), random.sample(WORDS, random.randint(1, 3))

    def cell():
        return entry(random, is_number=True) if random.random() < 0.05 else f"{random.gauss():.2f}"

    return "\n".join(
        "\t".join([*(cell() for _ in range(width)), random.choice(names)])
        for _ in range(random.randint(1, 30))
    )
