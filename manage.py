#!/usr/bin/env python3
"""The `stylespace` command, for a checkout."""

from stylespace.cli import main

if __name__ == "__main__":
    main()
