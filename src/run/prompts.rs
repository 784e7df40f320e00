//! What to type when a program waits for input, chosen from the words of its prompt.

use std::collections::VecDeque;

/// How often one question is answered. Some programs ask twice; a third time is a refusal.
const TIMES: u8 = 2;
/// How many questions that the sheet does not have are answered.
const ASIDES: u8 = 4;
/// How many lines back a prompt may begin.
const PROMPT_LINES: usize = 8;

const YES_OR_NO: &[&str] = &["y/n", "yes/no", "y or n", "yes or no", "(y)", "[y]", "'y'"];
/// Offers to do something other than play the deck that we have, once.
const DIVERSIONS: &[&str] = &[
    "again", "another", "generat", "creat", "random", "default", "new ", "exit", "quit", "debug",
    "verbose", "test", "shuffl",
];
const WAYS_ON: &[&str] = &["load", "existing", "play", "start", "run", "file"];

/// One run's side of the dialogue. It needs no process: give it what was printed, and type what
/// it says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answers(Dialogue);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Dialogue {
    Scripted(VecDeque<String>),
    Prompted { facts: Vec<Fact>, asides: u8 },
}

/// Something that a program must be told, and the words that a prompt for it may hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    words: &'static [&'static str],
    value: String,
    given: u8,
}

impl Fact {
    pub fn new(words: &'static [&'static str], value: &str) -> Self {
        Self { words, value: value.to_owned(), given: 0 }
    }
}

impl Answers {
    /// Tells each fact when it is asked for. Unclear prompts are taken to want them in this order.
    pub fn prompted(facts: Vec<Fact>) -> Self {
        Self(Dialogue::Prompted { facts, asides: 0 })
    }

    /// Types these lines in order, whatever is asked.
    pub fn scripted(lines: Vec<String>) -> Self {
        Self(Dialogue::Scripted(lines.into()))
    }

    /// Whether there is something that the program has not yet been told.
    pub(super) fn are_owed(&self) -> bool {
        match &self.0 {
            Dialogue::Scripted(lines) => !lines.is_empty(),
            Dialogue::Prompted { facts, .. } => facts.iter().any(|fact| fact.given == 0),
        }
    }

    /// The line to type, without its end, now that the program waits after printing `console`
    /// since the last answer. `None` means that it has had every answer and asks on.
    pub fn next(&mut self, console: &str) -> Option<String> {
        let (facts, asides) = match &mut self.0 {
            Dialogue::Scripted(lines) => return lines.pop_front(),
            Dialogue::Prompted { facts, asides } => (facts, asides),
        };
        let lines = console
            .lines()
            .rev()
            .map(str::trim)
            .filter(|line| line.contains(char::is_alphanumeric));
        let lines: Vec<String> = lines.take(PROMPT_LINES).map(str::to_lowercase).collect();
        if let Some(answer) = aside(&lines, facts) {
            *asides += 1;
            return (*asides <= ASIDES).then_some(answer);
        }
        // Of two facts that a line names, it asks for the one still owed, or else the one named first.
        let asked = lines.iter().take(2).find_map(|line| {
            let place = |fact: &Fact| fact.words.iter().filter_map(|word| line.find(word)).min();
            let named = facts
                .iter()
                .enumerate()
                .filter_map(|(at, fact)| Some((fact.given > 0, place(fact)?, at)));
            named.min().map(|(_, _, at)| at)
        });
        let owed = || facts.iter().position(|fact| fact.given == 0);
        let at = asked.or_else(owed)?;
        let fact = &mut facts[at];
        fact.given = fact.given.saturating_add(1);
        (fact.given <= TIMES).then(|| fact.value.clone())
    }
}

/// The answer to a question that the sheet does not have. `lines` run from the last one back.
fn aside(lines: &[String], facts: &[Fact]) -> Option<String> {
    let has = |line: &str, words: &[&str]| words.iter().any(|word| line.contains(word));
    let last = lines.first()?;
    if has(last, YES_OR_NO) {
        let question =
            if last.len() < 24 { lines[..lines.len().min(2)].join(" ") } else { last.clone() };
        let word = if has(&question, DIVERSIONS) { "no" } else { "yes" };
        return Some(if last.contains("yes") { word } else { &word[..1] }.to_owned());
    }
    let is_a_question = facts.iter().any(|fact| has(last, fact.words));
    if has(last, &["press enter", "press any", "press return", "hit enter"]) && !is_a_question {
        return Some(String::new());
    }
    let options: Vec<(&str, &str)> =
        lines.iter().rev().filter_map(|line| menu_option(line)).collect();
    let is_a_menu = options.len() > 1 && (!is_a_question || menu_option(last).is_some());
    let choice = options.iter().find(|(_, text)| has(text, WAYS_ON) && !has(text, DIVERSIONS));
    choice.filter(|_| is_a_menu).map(|(key, _)| (*key).to_owned())
}

/// The key and text of a line such as `1. Play` or `[2] Quit`.
fn menu_option(line: &str) -> Option<(&str, &str)> {
    let (key, text) = line.trim_start_matches(['(', '[']).split_at_checked(1)?;
    (key.as_bytes()[0].is_ascii_digit() && text.trim_start().starts_with(['.', ')', ']', ':', '-']))
        .then_some((key, text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dialogue(prompts: &[&str]) -> String {
        let mut answers = Answers::prompted(vec![
            Fact::new(&["of player", "how many"], "4"),
            Fact::new(&["pack"], "pack.txt"),
        ]);
        let typed =
            prompts.iter().map(|prompt| answers.next(prompt).unwrap_or_else(|| "-".to_owned()));
        typed.collect::<Vec<_>>().join("|")
    }

    #[test]
    fn each_answer_follows_the_words_of_its_prompt() {
        assert_eq!(
            dialogue(&["Number of players:\n", "Pack for this number of players:"]),
            "4|pack.txt"
        );
        assert_eq!(
            dialogue(&[
                "A game for any number of players\nWhere is the pack?\n> ",
                "How many play?"
            ]),
            "pack.txt|4"
        );
        assert_eq!(
            dialogue(&["Number of players (the pack has 8 cards each)", "Name:"]),
            "4|pack.txt"
        );
    }

    #[test]
    fn unclear_prompts_are_taken_in_the_sheets_order() {
        assert_eq!(dialogue(&["", "> ", "> "]), "4|pack.txt|-");
    }

    #[test]
    fn questions_that_the_sheet_lacks_lead_to_one_game_on_our_deck() {
        let prompts = [
            "1. Generate a pack\n2) Load a pack\nChoice:",
            "Generate a pack? (y/n)",
            "Ready? yes/no",
            "Press Enter to begin",
        ];
        assert_eq!(dialogue(&prompts), "2|n|yes|");
    }

    #[test]
    fn a_program_that_keeps_asking_is_not_answered_for_ever() {
        assert_eq!(
            dialogue(&["players?", "pack?", "Bad pack.\npack?", "Bad pack.\npack?"]),
            "4|pack.txt|pack.txt|-"
        );
        assert_eq!(dialogue(&["Sure? y/n"; 5]), "y|y|y|y|-");
    }
}
