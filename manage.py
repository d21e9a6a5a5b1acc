#!/usr/bin/env python
from barpoint.cli import main

if __name__ == "__main__":
    main()
