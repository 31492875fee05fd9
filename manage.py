#!/usr/bin/env python
import os
from pathlib import Path

from config.cli import main

if __name__ == "__main__":
    os.environ.setdefault("BALCAO_DATA_DIR", str(Path(__file__).resolve().parent / "data"))
    main()
