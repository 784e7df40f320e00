#!/bin/sh
# Grades one submission. Gradescope runs this from /autograder; a copy of that layout works too.
set -u

root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
results=$root/results/results.json

# Where the system has no Landlock, this is what keeps hidden decks and results from students.
mkdir -p "$root/results"
chmod go-rwx "$root/source" "$root/results"
chmod +x "$root/source/cardring"

# This stands only if cardring does not finish, well within the default of ten minutes.
cat >"$results" <<'JSON'
{"output_format": "text", "extra_data": {"status": "grader-error"},
 "output": "cardring could not grade this work. That is not the student's fault, and there is no mark yet. Please tell the course staff."}
JSON

timeout 540 "$root/source/cardring" grade --single "$root/submission" --memory 768 --fresh \
    -a "$root/source/assignment" --out "$root/results/cardring" --gradescope "$results"
exit 0
