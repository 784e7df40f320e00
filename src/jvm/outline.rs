//! What a Java source file declares and mentions, read without parsing it, so that broken code has
//! an outline too.

use std::collections::BTreeSet;
use std::mem::take;
use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

/// Classes that are nested deeper are left out, which keeps the work on any file linear.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Its package, or nothing.
    pub package: String,
    /// The bytes of its `package` statement.
    pub package_span: Range<usize>,
    /// Its classes, interfaces, enums and records, but for the local ones.
    pub classes: Vec<Class>,
    /// The classes with a `main` method. The name is empty for a bare method.
    pub mains: Vec<String>,
    /// Every keyword and name, and each part of a name that has dots.
    pub words: BTreeSet<String>,
}

/// The names in its lists are simple ones, and an annotation's begins with `@`.
#[derive(Clone, Debug)]
pub struct Class {
    /// As in `Outer$Inner`.
    pub name: String,
    /// Its annotations, its modifiers and its keyword.
    pub modifiers: Vec<String>,
    /// Its own name, and what follows that, such as the class that it extends.
    pub heading: Vec<String>,
    /// Each method's name, after its annotations, modifiers and type.
    pub methods: Vec<Vec<String>>,
    /// If it is at the top level, its bytes. There are none unless it is closed.
    pub span: Option<Range<usize>>,
}

/// The declaration that is being read.
#[derive(Default)]
struct Declaration {
    /// Its words, but for those in brackets.
    words: Vec<String>,
    brackets: usize,
    /// If it declares a class, where the name is among its words.
    name: Option<usize>,
}

impl Outline {
    pub fn of(source: &str) -> Self {
        let (tokens, ends): (Vec<&str>, Vec<usize>) = tokens(source).unzip();
        let (mut outline, mut now) = (Self::default(), Declaration::default());
        // For each open brace, the class whose body it opens, and the declaration that it is within.
        let mut open: Vec<(Option<usize>, Declaration)> = Vec::new();
        // Where the last top-level statement or class ended.
        let mut start = 0;
        for (at, &token) in tokens.iter().enumerate() {
            let within = open.last().and_then(|it| it.0);
            let outer = within.map(|it| outline.classes[it].name.as_str());
            let is_local = outer.is_none() && !open.is_empty() || open.len() > MAX_DEPTH;
            match tokens[at..] {
                ["package", name, _, ..] if outline.package.is_empty() && is_a_word(name) => {
                    outline.package = name.split_whitespace().collect();
                    outline.package_span = ends[at] - token.len()..ends[at + 2];
                }
                ["class" | "interface" | "@interface" | "enum", name, ..]
                | ["record", name, "(" | "<", ..]
                    if is_a_word(name) && !is_local =>
                {
                    (now.name, now.brackets) = (Some(now.words.len() + 1), 0);
                }
                ["void", "main", "(", ref rest @ ..] if !is_local && takes_arguments(rest) => {
                    outline.mains.push(outer.unwrap_or_default().to_owned());
                }
                ["(", ..] => {
                    let is_named = now.words.last().is_some_and(|it| !it.starts_with('@'));
                    if let (Some(class), 0, None, true) = (within, now.brackets, now.name, is_named)
                    {
                        outline.classes[class].methods.push(take(&mut now.words));
                    }
                    now.brackets += 1;
                }
                [")", ..] => now.brackets = now.brackets.saturating_sub(1),
                ["{", ..] if now.brackets > 0 => open.push((None, take(&mut now))),
                ["{", ..] => {
                    let Declaration { words: mut modifiers, name, .. } = take(&mut now);
                    open.push((name.map(|_| outline.classes.len()), Declaration::default()));
                    let Some(heading) = name.map(|at| modifiers.split_off(at)) else { continue };
                    let name =
                        outer.map_or(heading[0].clone(), |it| format!("{it}${}", heading[0]));
                    let span = outer.is_none().then_some(start..start);
                    outline.classes.push(Class {
                        name,
                        modifiers,
                        heading,
                        methods: Vec::new(),
                        span,
                    });
                }
                ["}", ..] => {
                    now = open.pop().unwrap_or_default().1;
                    if let Some(span) = within.and_then(|it| outline.classes[it].span.as_mut()) {
                        (span.end, start) = (ends[at], ends[at]);
                    }
                }
                [";", ..] => {
                    now = Declaration::default();
                    start = if open.is_empty() { ends[at] } else { start };
                }
                _ => {}
            }
            if is_a_word(token) {
                let parts = token.split(['@', '.']).map(str::trim).filter(|it| !it.is_empty());
                let sign = if token.starts_with('@') { "@" } else { "" };
                let simple = parts.clone().next_back().filter(|_| now.brackets == 0);
                now.words.extend(simple.map(|it| format!("{sign}{it}")));
                outline.words.extend(parts.chain([token]).map(str::to_owned));
            }
        }
        outline
    }

    /// The names of its top-level classes.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        self.classes.iter().filter(|it| it.span.is_some()).map(|it| it.name.as_str())
    }

    /// The one of those that is public, after which the file must be named.
    pub fn public(&self) -> Option<&str> {
        let is_public = |it: &&Class| it.span.is_some() && says(&it.modifiers, &["public"]);
        Some(&self.classes.iter().find(is_public)?.name)
    }
}

/// Whether `any` is among the `words`.
pub fn says(words: &[String], any: &[&str]) -> bool {
    words.iter().any(|word| any.contains(&word.as_str()))
}

/// Whether a parameter list is one that the launcher accepts: strings, or nothing.
fn takes_arguments(parameters: &[&str]) -> bool {
    let list = || parameters.iter().take(16).take_while(|&&it| it != ")");
    list().next().is_none()
        || list().any(|it| it.ends_with("String")) && list().all(|&it| it != ",")
}

fn is_a_word(token: &str) -> bool {
    token.ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '$')
}

/// The names and marks of `source`, and where each ends. Comments and strings are dropped.
fn tokens(source: &str) -> impl Iterator<Item = (&str, usize)> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let comment = r"//[^\r\n]*|/\*.*?(?:\*/|$)";
        let text = r#"""".*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"#;
        let word = r"[\w$\u{c0}-\u{10ffff}]+";
        Regex::new(&format!(r"(?s){comment}|{text}|@?{word}(?:\s*\.\s*{word})*|\S"))
            .expect("it is a pattern")
    });
    let all = TOKEN.find_iter(source).map(|it| (it.as_str(), it.end()));
    all.filter(|(token, _)| !token.starts_with(['/', '"', '\'']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declarations_are_told_from_comments_strings_and_uses() {
        let outline = Outline::of(
            r#"/* class Old { */ package uk.ac . cards; // public class Wrong
            enum Suit { A } @SuppressWarnings({"x"})
            public final class Game { char q = '"'; String s = "out\\ \" class No {";
                Object c = Game.class; void main(int n) {}
                static class Cli { public static void main(final String... args) {} } }
            record Pair(int a) {}"#,
        );
        assert_eq!(outline.package, "uk.ac.cards");
        assert_eq!(Vec::from_iter(outline.types()), ["Suit", "Game", "Pair"]);
        assert_eq!(outline.public(), Some("Game"));
        assert_eq!(outline.mains, ["Game$Cli"]);
        assert!(!outline.words.contains("Old"));
    }

    #[test]
    fn every_prefix_of_a_file_has_an_outline() {
        let source =
            "package é; /* ü */ class A { char c = '\\''; String s = \"\"\"\n\"\"\"; }}} \"\\";
        let declares = |(end, _)| !Outline::of(&source[..end]).classes.is_empty();
        assert!(source.char_indices().map(declares).is_sorted());
    }
}
