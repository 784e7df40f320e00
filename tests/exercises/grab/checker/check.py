"""Every card of the pile must be taken, and none twice."""

import json
import sys

run = json.load(sys.stdin)
left: set[str] = set(run["case"]["files"]["cards.txt"].split())
findings: list[dict[str, object]] = []
for number, line in enumerate(run["stdout"].splitlines(), 1):
    card: str = line.split()[-1]
    if card not in left:
        message = f"card {card} is taken twice"
        findings.append({"check": "one-each", "message": message, "file": "stdout", "line": number})
    left.discard(card)
if left and not findings and run["ending"] == "finished":
    findings.append({"check": "deal", "message": "some cards were never taken"})
json.dump({"findings": findings[:1]}, sys.stdout)
