//! What a Java source file declares and mentions, read without parsing it, so that broken code has
//! an outline too.

use std::collections::BTreeSet;
use std::ops::Range;

/// The outline of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// Its package, or nothing.
    pub package: String,
    /// The bytes of its `package` statement.
    pub package_span: Range<usize>,
    /// Its top-level types.
    pub types: Vec<String>,
    /// The bytes of each of them that is closed.
    pub spans: Vec<(String, Range<usize>)>,
    /// The one of them that is public, after which the file must be named.
    pub public: Option<String>,
    /// The types with a `main` method, as `Outer$Inner`. The name is empty for a bare method.
    pub mains: Vec<String>,
    /// Every identifier and keyword.
    pub words: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a str),
    Mark(char),
}

impl Outline {
    pub fn of(source: &str) -> Self {
        use Token::{Mark, Word};
        let mut outline = Self::default();
        let (tokens, ends) = tokens(source);
        // For each open brace, the type whose body it opens, if any.
        let mut open: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut is_public) = (None, false);
        // Where the last top-level statement or type ended.
        let mut start = 0;
        for at in 0..tokens.len() {
            let after_dot = at > 0 && tokens[at - 1] == Mark('.');
            match tokens[at..] {
                [Word("package"), ref name @ ..] if outline.package.is_empty() => {
                    let parts = name.iter().map_while(|token| match *token {
                        Word(part) => Some(part),
                        Mark(mark) => (mark == '.').then_some("."),
                    });
                    outline.package = parts.clone().collect();
                    let end = ends.get(at + parts.count() + 1).unwrap_or(&ends[at]);
                    outline.package_span = ends[at] - "package".len()..*end;
                }
                [Word("public"), ..] => is_public = true,
                [Word("class" | "interface" | "enum"), Word(name), ..]
                | [Word("record"), Word(name), Mark('(' | '<'), ..]
                    if !after_dot =>
                {
                    declared = Some(name);
                    if open.is_empty() {
                        outline.types.push(name.to_owned());
                        if is_public {
                            outline.public.get_or_insert_with(|| name.to_owned());
                        }
                    }
                }
                [Word("void"), Word("main"), Mark('('), ref parameters @ ..]
                    if outline.mains.len() < MAX_MAINS && takes_arguments(parameters) =>
                {
                    let names = open.iter().copied().collect::<Option<Vec<_>>>();
                    outline.mains.extend(names.map(|names| names.join("$")));
                }
                [Mark('{'), ..] => open.push(declared.take()),
                [Mark('}'), ..] => {
                    if let (Some(Some(name)), []) = (open.pop(), &open[..]) {
                        outline.spans.push((name.to_owned(), start..ends[at]));
                        start = ends[at];
                    }
                    is_public = false;
                }
                [Mark(';'), ..] if open.is_empty() => start = ends[at],
                _ => {}
            }
            if let Word(word) = tokens[at]
                && !outline.words.contains(word)
            {
                outline.words.insert(word.to_owned());
            }
        }
        outline
    }
}

/// Keeps the work on a hostile file linear.
const MAX_MAINS: usize = 8;

/// Whether a parameter list is one that the launcher accepts: strings, or nothing.
fn takes_arguments(parameters: &[Token]) -> bool {
    let list = || parameters.iter().take(16).take_while(|&&token| token != Token::Mark(')'));
    list().next().is_none()
        || list().any(|&token| token == Token::Word("String"))
            && list().all(|&token| token != Token::Mark(','))
}

/// The words and marks of `source`, and where each ends. Comments and strings are dropped.
pub fn tokens<'a>(source: &'a str) -> (Vec<Token<'a>>, Vec<usize>) {
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let past = |text: &'a str, end: &str| text.split_once(end).map_or("", |(_, rest)| rest);
    let (mut tokens, mut ends, mut rest) = (Vec::new(), Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        rest = if rest.starts_with("//") {
            rest.find(['\n', '\r']).map_or("", |end| &rest[end..])
        } else if let Some(comment) = rest.strip_prefix("/*") {
            past(comment, "*/")
        } else if let Some(block) = rest.strip_prefix(r#"""""#) {
            past(block, r#"""""#)
        } else if first == '"' || first == '\'' {
            let mut chars = rest[1..].chars();
            while let Some(c) = chars.next().filter(|&c| c != first && c != '\n') {
                if c == '\\' {
                    chars.next();
                }
            }
            chars.as_str()
        } else if in_word(first) {
            let (word, rest) = rest.split_at(rest.find(|c| !in_word(c)).unwrap_or(rest.len()));
            tokens.push(Token::Word(word));
            rest
        } else {
            tokens.push(Token::Mark(first));
            &rest[first.len_utf8()..]
        };
        ends.resize(tokens.len(), source.len() - rest.len());
        rest = rest.trim_start();
    }
    (tokens, ends)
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
        assert_eq!(outline.types, ["Suit", "Game", "Pair"]);
        assert_eq!(outline.public.as_deref(), Some("Game"));
        assert_eq!(outline.mains, ["Game$Cli"]);
        assert!(!outline.words.contains("Old"));
    }

    #[test]
    fn every_prefix_of_a_file_has_an_outline() {
        let source =
            "package é; /* ü */ class A { char c = '\\''; String s = \"\"\"\n\"\"\"; }}} \"\\";
        let declares = |(end, _)| !Outline::of(&source[..end]).types.is_empty();
        assert!(source.char_indices().map(declares).is_sorted());
    }
}
