//! The JUnit tests that source files declare. A rubric names them, so they must be known before
//! there is any work to compile them with.

use std::collections::BTreeSet;

use crate::jvm::outline::{Token, tokens};
use crate::jvm::sources::Source;

const TESTS: &[&str] =
    &["Test", "RepeatedTest", "ParameterizedTest", "TestFactory", "TestTemplate", "Theory"];
const DISABLED: &[&str] = &["Disabled", "Ignore"];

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

struct Class<'a> {
    full_name: String,
    /// Its own name, and each other word of its heading.
    heading: Vec<&'a str>,
    can_run: bool,
    /// JUnit runs such a nested class only if it is asked for by name.
    is_static: bool,
    is_disabled: bool,
    runner: Runner,
    /// Each method's name, after its annotations and modifiers.
    methods: Vec<Vec<&'a str>>,
}

/// The tests of every class in `sources` that can be run, inherited ones too, in their order.
pub fn tests_in(sources: &[Source]) -> Vec<Test> {
    let classes = Vec::from_iter(sources.iter().flat_map(classes_in));
    let mut tests: Vec<Test> = Vec::new();
    let is_a_base = |class: &Class<'_>| {
        class.is_static && classes.iter().any(|it| it.heading[1..].contains(&class.heading[0]))
    };
    for class in classes.iter().filter(|it| it.can_run && !it.is_disabled && !is_a_base(it)) {
        let (mut lineage, mut next) = (vec![class], 0);
        while let Some(&heir) = lineage.get(next) {
            let is_new = |it: &&Class<'_>| lineage.iter().all(|known| !std::ptr::eq(*known, *it));
            let parents = classes.iter().filter(|it| heir.heading[1..].contains(&it.heading[0]));
            lineage.extend(parents.filter(is_new).collect::<Vec<_>>());
            next += 1;
        }
        let goes_by_names = lineage.iter().any(|it| it.heading.contains(&"TestCase"));
        let mut seen = BTreeSet::new();
        for (runner, method) in
            lineage.iter().flat_map(|it| it.methods.iter().map(|m| (it.runner, m)))
        {
            let Some((name, words)) = method.split_last() else { continue };
            let says = |any: &[&str]| words.iter().any(|word| any.contains(word));
            let is_a_test = match goes_by_names {
                true => name.starts_with("test") && words.ends_with(&["void"]) && says(&["public"]),
                false => says(TESTS) && says(&["@"]),
            };
            if is_a_test && seen.insert(name) && !says(DISABLED) {
                let test = Test { class: class.full_name.clone(), method: (*name).into(), runner };
                tests.extend(Some(test).filter(|it| !tests.contains(it)));
            }
        }
    }
    tests
}

fn classes_in(source: &Source) -> Vec<Class<'_>> {
    use Token::{Mark, Word};
    let (tokens, _) = tokens(&source.text);
    // A test of JUnit 4 may borrow JUnit 5's assertions, and the other way round.
    let names = |is_it: fn(&[Token<'_>]) -> bool| (0..tokens.len()).any(|at| is_it(&tokens[at..]));
    let is_jupiter = !names(|it| matches!(it, [Word("junit"), Mark('.'), Word("Test"), ..]))
        && names(|it| match it {
            [Word("jupiter"), _, _, _, name, ..] => {
                !matches!(name, Word("Assertions" | "Assumptions"))
            }
            _ => false,
        });
    let runner = if is_jupiter { Runner::Jupiter } else { Runner::Vintage };
    let mut classes: Vec<Class<'_>> = Vec::new();
    // The class that each open brace is the body of, and the declaration so far, less its brackets.
    let (mut open, mut words, mut depth) = (Vec::<Option<usize>>::new(), Vec::new(), 0_usize);
    let mut is_annotation = false;
    for (at, &token) in tokens.iter().enumerate() {
        let within = open.last().copied().flatten();
        match token {
            Mark('(') => {
                if let (Some(class), 0, false) = (within, depth, is_annotation) {
                    classes[class].methods.push(words.clone());
                }
                depth += 1;
            }
            Mark(')') => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            Mark('@') => words.extend(source.outline.words.contains("junit").then_some("@")),
            Word(word) => {
                let before = at.checked_sub(1).map(|it| tokens[it]);
                is_annotation =
                    before == Some(Mark('@')) || is_annotation && before == Some(Mark('.'));
                words.push(word);
            }
            Mark('{') => {
                let keyword = words.iter().position(|it| ["class", "interface"].contains(it));
                let keyword =
                    keyword.filter(|&it| it + 1 < words.len() && open.iter().all(Option::is_some));
                open.push(keyword.map(|keyword| {
                    let (before, heading) = words.split_at(keyword + 1);
                    let outer = within.map(|it| &classes[it]);
                    let nested = outer.map(|it| format!("{}${}", it.full_name, heading[0]));
                    classes.push(Class {
                        full_name: nested.unwrap_or_else(|| source.qualify(heading[0])),
                        heading: heading.to_vec(),
                        can_run: !before.contains(&"abstract") && !before.contains(&"interface"),
                        is_static: before.contains(&"static"),
                        is_disabled: before.iter().any(|it| DISABLED.contains(it))
                            || outer.is_some_and(|it| it.is_disabled),
                        runner,
                        methods: Vec::new(),
                    });
                    classes.len() - 1
                }));
                words.clear();
            }
            Mark(mark @ ('}' | ';')) => {
                open.truncate(open.len().saturating_sub(usize::from(mark == '}')));
                words.clear();
            }
            Mark(_) => {}
        }
    }
    classes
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
