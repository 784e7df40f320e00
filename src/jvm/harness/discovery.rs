//! The JUnit tests that source files declare. A rubric names them, so they must be known before
//! there is any work to compile them with.

use std::collections::BTreeSet;

use crate::jvm::outline::{Class, Outline, says};
use crate::jvm::sources::Source;

const TESTS: &[&str] =
    &["@Test", "@RepeatedTest", "@ParameterizedTest", "@TestFactory", "@TestTemplate", "@Theory"];
const DISABLED: &[&str] = &["@Disabled", "@Ignore"];

/// The harness's class that has JUnit run a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runner {
    /// JUnit 3 or 4.
    Vintage,
    /// JUnit 5.
    Jupiter,
}

/// One test method, with all its repetitions and parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// The full name of its class, as in `bank.BankTest$Transfers`.
    pub class: String,
    pub method: String,
    pub runner: Runner,
}

impl Test {
    /// The top-level class that it is in.
    pub fn outer(&self) -> &str {
        self.class.split('$').next().unwrap_or_default()
    }
}

/// The tests of every class in `sources` that can be run, inherited ones too, in their order.
pub fn tests_in(sources: &[Source]) -> Vec<Test> {
    let all = sources.iter().flat_map(|it| it.outline.classes.iter().map(move |class| (it, class)));
    let all = Vec::from_iter(all);
    let extends = |heir: &Class, parent: &Class| heir.heading[1..].contains(&parent.heading[0]);
    let mut tests: Vec<Test> = Vec::new();
    for &(source, class) in &all {
        let disables = |it: &Class| {
            says(&it.modifiers, DISABLED)
                && format!("{}$", class.name).starts_with(&format!("{}$", it.name))
        };
        // JUnit runs a static nested class only if it is asked for by name.
        if says(&class.modifiers, &["static"]) && all.iter().any(|it| extends(it.1, class))
            || says(&class.modifiers, &["abstract", "interface"])
            || source.outline.classes.iter().any(disables)
        {
            continue;
        }
        let mut lineage = vec![(source, class)];
        let is_next = |parent: &Class, lineage: &[(&Source, &Class)]| {
            lineage.iter().any(|it| extends(it.1, parent))
                && lineage.iter().all(|it| !std::ptr::eq(it.1, parent))
        };
        while let Some(&parent) = all.iter().find(|it| is_next(it.1, &lineage)) {
            lineage.push(parent);
        }
        let goes_by_names = lineage.iter().any(|it| says(&it.1.heading, &["TestCase"]));
        let mut seen = BTreeSet::new();
        for (Source { outline, .. }, ancestor) in lineage {
            for (name, words) in ancestor.methods.iter().filter_map(|it| it.split_last()) {
                let is_a_test = match goes_by_names {
                    true => {
                        name.starts_with("test")
                            && says(words, &["void"])
                            && says(words, &["public"])
                    }
                    false => says(words, TESTS) && outline.words.contains("junit"),
                };
                if is_a_test && seen.insert(name) && !says(words, DISABLED) {
                    let (class, method) = (source.qualify(&class.name), name.clone());
                    let test = Test { class, method, runner: runner(outline) };
                    tests.extend(Some(test).filter(|it| !tests.contains(it)));
                }
            }
        }
    }
    tests
}

/// A test of JUnit 4 may borrow JUnit 5's assertions, and the other way round.
fn runner(Outline { words, .. }: &Outline) -> Runner {
    let is_jupiters = |name: &String| {
        name.contains(".jupiter.")
            && !name.contains(".Assertions")
            && !name.contains(".Assumptions")
    };
    match words.iter().any(is_jupiters) && !words.iter().any(|it| it.ends_with("junit.Test")) {
        true => Runner::Jupiter,
        false => Runner::Vintage,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<String> {
        let tests = tests_in(&[Source::new("T.java".to_owned(), text.as_bytes(), true)]);
        tests.iter().map(|it| format!("{} {} {:?}", it.class, it.method, it.runner)).collect()
    }

    #[test]
    fn tests_are_found_wherever_junit_would_run_them() {
        let jupiter = r#"package p; import org.junit.jupiter.api.*;
            abstract class Base { @Test void shared() {} }
            class T extends Base {
                @BeforeEach void setUp() { new Object() { @Test void inner() {} }; }
                // @Test void commented() {}
                @ParameterizedTest(name = "{0})") @ValueSource(ints = {1, 2}) void each(int n) {}
                @Disabled("later") @Test void off() {}
                @Nested class In { @org.junit.jupiter.api.RepeatedTest(3) void again() {} }
                @Disabled @Nested class Off { @Test void never() {} }
            }"#;
        assert_eq!(
            found(jupiter),
            ["p.T each Jupiter", "p.T shared Jupiter", "p.T$In again Jupiter"]
        );
        let four =
            "import org.junit.*; public class T { @Test(expected = E.class) public void a() {} }";
        assert_eq!(found(four), ["T a Vintage"]);
        let mixed = format!("import static org.junit.jupiter.api.Assertions.*; {four}");
        assert_eq!(found(&mixed), ["T a Vintage"]);
        let three = "public class T extends junit.framework.TestCase {
            public void testA() {} void testHelper() {} public void other() {} }";
        assert_eq!(found(three), ["T testA Vintage"]);
        assert_eq!(found("class T { @Test void ofAnotherFramework() {} }"), [""; 0]);
    }
}
