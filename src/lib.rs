//! A deterministic test harness and grader for threaded card-game assignments.
