"""Start Bayes Explorer from a checkout, or as a frozen executable."""

from bayes_gui.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
