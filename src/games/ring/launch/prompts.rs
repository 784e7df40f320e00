//! What to type when a program waits for input, chosen from the words of its prompt.

use std::sync::Arc;

use crate::run::Answers;

/// How often one question is answered. Some programs ask twice; a third time is a refusal.
const TIMES: usize = 2;
/// How many questions that the handout does not have are answered.
const ASIDES: u8 = 4;
/// How many lines back a prompt may begin.
const PROMPT_LINES: usize = 8;

const ABOUT_PLAYERS: &[&str] =
    &["players", "of player", "player count", "how many", "no. of", "num of"];
const ABOUT_THE_DECK: &[&str] = &["pack", "file", "path", "location", "deck"];
const YES_OR_NO: &[&str] = &["y/n", "yes/no", "y or n", "yes or no", "(y)", "[y]", "'y'"];
/// Offers to do something other than play the deck that we have, once.
const DIVERSIONS: &[&str] = &[
    "again", "another", "generat", "creat", "random", "default", "new ", "exit", "quit", "debug",
    "verbose", "test", "shuffl",
];
const WAYS_ON: &[&str] = &["load", "existing", "play", "start", "run", "file"];

/// Tells each fact when it is asked for. Unclear prompts are taken to want them in order.
#[derive(Clone, Debug)]
pub struct Dialogue {
    facts: [Fact; 2],
    asides: u8,
    /// What to say, once, where we would otherwise decline or have nothing to say.
    consent: Option<&'static str>,
}

/// Something that a program must be told, and the words that a prompt for it may hold.
#[derive(Clone, Debug)]
struct Fact {
    words: &'static [&'static str],
    /// What is said each time. The last is repeated.
    values: Vec<String>,
    given: usize,
    /// The prompt that first asked for it.
    asked_by: Option<String>,
}

impl Fact {
    fn is_owed(&self) -> bool {
        self.given < self.values.len()
    }

    fn give(&mut self, prompt: Option<&String>) -> Option<String> {
        self.asked_by = self.asked_by.take().or(prompt.cloned());
        self.given += 1;
        let value = self.values.get(self.given - 1).or(self.values.last());
        value.filter(|_| self.given < self.values.len() + TIMES).cloned()
    }
}

impl Answers for Dialogue {
    fn are_owed(&self) -> bool {
        self.facts.iter().any(|fact| fact.given == 0)
    }

    fn next(&self, console: &str) -> Option<(String, Arc<dyn Answers>)> {
        let mut rest = self.clone();
        Some((rest.answer(console)?, Arc::new(rest)))
    }
}

impl Dialogue {
    /// `decks` are the paths to give, each once the last has been refused.
    pub fn new(
        players: &str,
        decks: Vec<String>,
        is_deck_first: bool,
        consent: Option<&'static str>,
    ) -> Self {
        let fact = |words, values| Fact { words, values, given: 0, asked_by: None };
        let mut facts =
            [fact(ABOUT_PLAYERS, vec![players.to_owned()]), fact(ABOUT_THE_DECK, decks)];
        facts.rotate_left(is_deck_first.into());
        Self { facts, asides: 0, consent }
    }

    fn answer(&mut self, console: &str) -> Option<String> {
        let Self { facts, asides, consent } = self;
        let lines = console
            .lines()
            .rev()
            .map(str::trim)
            .filter(|line| line.contains(char::is_alphanumeric));
        let lines: Vec<String> = lines.take(PROMPT_LINES).map(str::to_lowercase).collect();
        let is_all_told = !facts.iter().any(Fact::is_owed);
        if let Some(answer) = aside(&lines, facts) {
            *asides += 1;
            let consent = consent.take_if(|_| answer.starts_with('n')).map(str::to_owned);
            return (*asides <= ASIDES).then(|| consent.unwrap_or(answer));
        }
        let last = lines.first();
        let again = facts.iter().position(|fact| last.is_some() && fact.asked_by.as_ref() == last);
        if let Some(word) = consent.take_if(|_| is_all_told && again.is_none()) {
            return Some(word.to_owned());
        }
        // Of two facts that a line names, it asks for one still owed, or else the one named first.
        let named = lines.iter().take(2).find_map(|line| {
            let place = |fact: &Fact| fact.words.iter().filter_map(|word| line.find(word)).min();
            let all = facts.iter().enumerate();
            let named =
                all.filter_map(|(at, it)| Some((it.given > 0, !it.is_owed(), place(it)?, at)));
            named.min().map(|(.., at)| at)
        });
        let untold = facts.iter().position(|fact| fact.given == 0);
        // One prompt, such as "enter a value", may serve for every fact.
        let at = again.filter(|_| untold.is_none()).or(named).or(untold);
        let at = at.or_else(|| facts.iter().position(Fact::is_owed))?;
        facts[at].give(last)
    }
}

/// The answer to a question that the handout does not have. `lines` run from the last one back.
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
    // As in "type 'start' to begin".
    let quoted = last.split(['\'', '"']).nth(1).filter(|it| it.chars().all(char::is_alphabetic));
    if let Some(word) = quoted.filter(|word| !is_a_question && WAYS_ON.contains(word)) {
        return Some(word.to_owned());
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
        let mut answers = Dialogue::new("4", vec!["pack.txt".into()], false, None);
        let typed =
            prompts.iter().map(|prompt| answers.answer(prompt).unwrap_or_else(|| "-".to_owned()));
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
    fn unclear_prompts_are_taken_in_the_handouts_order() {
        assert_eq!(dialogue(&["", "> ", "> "]), "4|pack.txt|-");
    }

    #[test]
    fn questions_that_the_handout_lacks_lead_to_one_game_on_our_deck() {
        let prompts = [
            "1. Generate a pack\n2) Load a pack\nChoice:",
            "Generate a pack? (y/n)",
            "Ready? yes/no",
            "Press Enter to begin",
        ];
        assert_eq!(dialogue(&prompts), "2|n|yes|");
    }

    #[test]
    fn consent_is_given_once_and_a_wrong_answer_is_followed_by_the_right_one() {
        let mut answers = Dialogue::new("4", vec!["bad".into(), "good".into()], false, Some("y"));
        let prompts = ["n:", "where?", "No good.\nn:", "where?", "New game? y/n", "New game? y/n"];
        assert_eq!(
            prompts.map(|it| answers.answer(it).unwrap()),
            ["4", "bad", "4", "good", "y", "n"]
        );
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
