//! JUnit XML, for CI: a suite for each student and a case for each check.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::feedback::Feedback;
use super::style::plain;
use crate::finding::{Check, Status};
use crate::marks::Standing;
use crate::util::text::{clip, printable, printable_lines};

/// The longest text that one case holds.
const MAX_CHARACTERS: usize = 20_000;

pub struct Junit(Report);

impl Junit {
    pub fn new(title: &str) -> Self {
        Self(Report::new(printable(title).into_owned()))
    }

    pub fn add(&mut self, feedback: &Feedback<'_>) {
        let id = printable(&feedback.marked.student.id).into_owned();
        let shown = |text: &str| printable_lines(&clip(text, MAX_CHARACTERS));
        let findings = |wanted: &dyn Fn(Check) -> bool| plain(&feedback.findings(wanted));
        let case = |name: &str, mut status: TestCaseStatus, message: &str, body: &str| {
            let passes = matches!(status, TestCaseStatus::Success { .. });
            if !passes {
                status.set_message(printable(message).into_owned()).set_description(shown(body));
            }
            // GitLab keeps only one case of each name, whatever its suite.
            let mut case = TestCase::new(format!("{id}: {name}"), status);
            case.set_classname(id.clone());
            // A case that passes has no body, so its warnings go into its output.
            case.system_out = (passes && !body.trim().is_empty()).then(|| shown(body).into());
            case
        };
        // CI shows an error as a failed test, so what is undecided is skipped.
        let failure = || match feedback.marked.doubts_losses {
            true => TestCaseStatus::skipped(),
            false => TestCaseStatus::non_success(NonSuccessKind::Failure),
        };
        let mut suite = TestSuite::new(id.clone());
        if let Some((heading, details)) = feedback.problem() {
            let ours = feedback.marked.result.status == Status::GraderError;
            let status = if ours { TestCaseStatus::skipped() } else { failure() };
            suite.add_test_case(case("graded", status, heading, &format!("{heading}\n{details}")));
        }
        for mark in feedback.marked.checks().filter(|_| feedback.problem().is_none()) {
            let status = match mark.result {
                Standing::Passed => TestCaseStatus::success(),
                Standing::Overridden if mark.score == mark.max_score => TestCaseStatus::success(),
                Standing::Failed | Standing::Overridden => failure(),
                Standing::Blocked
                | Standing::NotApplicable
                | Standing::Undecided
                | Standing::Settled => TestCaseStatus::skipped(),
            };
            let why = mark.why.as_deref().unwrap_or_default();
            let body = format!("{why}\n{}", findings(&|check| check == mark.check));
            suite.add_test_case(case(mark.check.name(), status, why, &body));
        }
        let unpriced = findings(&|check| feedback.marked.checks().all(|mark| mark.check != check));
        suite.system_out = (!unpriced.is_empty()).then(|| shown(&unpriced).into());
        self.0.add_test_suite(suite);
    }

    pub fn xml(&self) -> Result<String, quick_junit::SerializeError> {
        self.0.to_string()
    }
}
