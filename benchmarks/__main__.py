import argparse
import json
from importlib import import_module

import yaml

NAMES = [
    *("availability", "booking", "chaos", "checks", "embedded", "guards", "idle", "imports", "intake", "knowledge"),
    *("limits", "load", "message", "pages", "reader", "reminders", "safety", "speech", "trips", "turn", "voice"),
    *("waits", "wide"),
]

parser = argparse.ArgumentParser(prog="bin/bench", description="Run one benchmark.")
parser.add_argument("name", choices=NAMES)
parser.add_argument("--json", action="store_true", help="print one JSON object")
parser.add_argument("--short", action="store_true", help="for chaos: the short run that CI makes")
options = parser.parse_args()

figures = import_module(f"benchmarks.{options.name}").run(**{"short": True} if options.short else {})
print(json.dumps(figures) if options.json else yaml.safe_dump(figures, allow_unicode=True, sort_keys=False))
raise SystemExit(figures.get("passed") is False)
