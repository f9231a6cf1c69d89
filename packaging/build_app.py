"""Build the standalone program into dist/bayes-explorer/."""

from pathlib import Path

import PyInstaller.__main__

HERE = Path(__file__).resolve().parent

if __name__ == "__main__":
    folders = f"--distpath={HERE.parent / 'dist'}", f"--workpath={HERE.parent / 'build'}"
    PyInstaller.__main__.run([str(HERE / "bayes-explorer.spec"), "--noconfirm", *folders])
