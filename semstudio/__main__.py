"""`python -m semstudio` is the same as `semstudio`."""

from semstudio.cli.main import main

if __name__ == "__main__":
    main()
