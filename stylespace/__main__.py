"""Lets `python -m stylespace` stand for the `stylespace` script."""

from stylespace.cli import main

main()
