#!/usr/bin/env python
from readerly.cli import main

if __name__ == "__main__":
    main()
