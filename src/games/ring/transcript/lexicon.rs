//! A line in our own few words: its *gloss*.
//!
//! `Player #2 has drawn a 7 from deck 2` is glossed as `player0 DRAWS 1 from pile2`, with each
//! number's slot in its place. A word in capitals is a *cue*, which says what the numbers after it
//! are. A word that we do not know is `?`.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::shape::{self, Token};

/// Our words, and what students write for each. `TAKES` and `GIVES` may well tell of no move, `not`
/// says that a thing has not happened, and `_` makes no difference.
const WORDS: &str = "
    player: player players p;
    pile: deck decks pile piles;
    DRAWS: draws drew drawn;
    DISCARDS: discards discarded;
    TAKES: draw drawing picks picked pick picking takes took taken take taking gets got pulls pulled
        receives received grabs;
    GIVES: discard discarding drops dropped puts put places placed passes passed throws threw gives
        gave sends sent disposes deposits removes removed adds added;
    HAND: hand hands holds holding;
    cards: cards;
    initial: initial starting starts start first opening dealt original;
    CONTENTS: contents content contains contain containing drawpile drawdeck;
    WINS: wins win won winner victory victorious;
    LOSES: loses lost lose loser;
    INFORMS: informed informs inform informing told tells notified notifies notifying know announces
        announced;
    EXITS: exits exit exited exiting leaves leaving stops stopped stopping quits terminates
        terminated;
    yes: yes true y;
    no: no false n;
    not: not cannot cant t unable failed fails waiting waits wait trying tries tried attempts
        attempting attempted will about wants needs checks checking skips if yet chooses chose
        decides selects selected next;
    none: empty none nothing;
    null: null;
    from: from off;
    to: to into onto on in;
    with: with;
    by: by for;
    been: been was;
    that: that;
    _: a an the is are now of and card value values valued denomination number face up s has have
        currently current final new as follows their its his her bottom top left right remaining
        after before turn move end game at";

/// Patterns and what replaces each, in order. `…` is any words but a cue, and `~` any but a cue or
/// a player.
type Rewrites = LazyLock<Vec<(Regex, &'static str)>>;

fn rewrites(rules: &[(&str, &'static str)]) -> Vec<(Regex, &'static str)> {
    let regex =
        |it: &str| Regex::new(&it.replace('…', "[^A-Z]*").replace('~', "(?:[^A-Zp]|pile)*"));
    rules.iter().map(|&(from, to)| (regex(from).expect("the pattern is valid"), to)).collect()
}

fn rewrite(text: &str, rules: &Rewrites) -> String {
    rules.iter().fold(text.to_owned(), |text, (from, to)| from.replace_all(&text, *to).into_owned())
}

/// Parts `currentHand` and `exitsplayer`, and keeps only the `-` of `-1` and the `@` of `Card@1b6d`.
static SPELLINGS: Rewrites = LazyLock::new(|| {
    rewrites(&[
        ("([a-z])([A-Z])", "$1 $2"),
        ("(?i)player", " player"),
        (r"(^|[ \[,])-0", " null 0"),
        ("(^|[^a-zA-Z;])@", "$1 "),
    ])
});

/// Brings each way of saying a thing to the one that the grammar reads.
static IDIOMS: Rewrites = LazyLock::new(|| {
    rewrites(&[
        // "player: 2", "to the discard pile", "draw pile:", "from deck no. 2", "draws a 7 from 2".
        (r"player(?: null)?(?:(?: :)? (\d+))?", "player$1"),
        ("(from|to) (?:_ )?(?:TAKES|GIVES) pile", "$1 pile"),
        ("TAKES pile", "CONTENTS"),
        ("GIVES pile", "not"),
        (r"((?:DRAWS|TAKES|DISCARDS|GIVES)…(?:from|to) )pile (?::|_|no) (\d+)", "${1}pile$2"),
        (r"(from|to) pile (?:_|no) (\d+) :", "$1 pile$2 :"),
        (r"pile (\d+)", "pile$1"),
        (r"((?:DRAWS|TAKES)…from|(?:DISCARDS|GIVES)…to) (\d+)", "$1 pile$2"),
        // "from their hand" and "has 4 cards" list no hand, but "cards:" and "starts with" do.
        ("(from|to) (?:_ )?HAND", "$1 _"),
        (r" \d+ cards", " ?"),
        ("cards", "HAND"),
        (r"initial (?:with )?(?:_ )*(\d+ (?:_ )*\d)", "initial HAND $1"),
        // "won by player 3", "has won: false".
        (r"WINS (?:(?:by|:|_) )+(player\d+)", "$1 WINS"),
        (" _", ""),
        ("WINS (?:: )?yes", "WON"),
        ("WINS (?:: )?no ", "LOST "),
        // What did not happen. A plain verb after a player starts afresh, as in two glued lines.
        ("(not~)(?:DRAWS|DISCARDS)", "${1}NOTHING"),
        ("(not…)(?:TAKES|GIVES|INFORMS|EXITS|LOSES|WINS)|(no …)WINS", "$1${2}NOTHING"),
        ("(?:been|:) WINS", "WINS"),
        // "the winner is 3".
        (r"(^ |\D )WINS (?:: |by )?(?:player)?(\d+) (…)$", "${1}player$2 WINS $3"),
        // "1 has been told", "3 has let 1 know", "1 notified that", "3 informs 1".
        (r"(player\d+) ~been ~INFORMS", "$1 HEARS"),
        (r"(player\d+) ~(player\d+) ~INFORMS", "$2 HEARS $1"),
        (r"(player\d+) ~INFORMS (?:by|that)", "$1 HEARS"),
        (r"(player\d+ )?~INFORMS (?:(?:to )?(?:player)?(\d+) )?", " player$2 HEARS $1"),
        // "… that player 3 has won with hand 3 3 3 3" is all one notice.
        ("(HEARS…)WINS(?:~HAND)?", "${1}NOTHING"),
    ])
});

/// A typo is forgiven only in a word this long, which one typo cannot turn into another word.
const LONG_WORD: usize = 7;

fn ours(text: &str) -> &'static str {
    static PAIRS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        let rows = WORDS.split(';').filter_map(|row| row.trim().split_once(':'));
        rows.flat_map(|(ours, all)| all.split_whitespace().map(move |it| (it, ours))).collect()
    });
    let known = |matches: &dyn Fn(&str) -> bool| Some(PAIRS.iter().find(|it| matches(it.0))?.1);
    let misspelt = |known: &str| {
        known.len() >= LONG_WORD
            && known.len().abs_diff(text.len()) <= 1
            && strsim::osa_distance(known, text) <= 1
    };
    known(&|known| known == text)
        .or_else(|| text.starts_with("draw").then_some("TAKES"))
        .or_else(|| known(&misspelt).filter(|&it| it != "player"))
        .unwrap_or("?")
}

pub fn gloss(shape: &str) -> String {
    let spelt = rewrite(shape, &SPELLINGS).to_lowercase();
    let words = shape::tokens(&spelt).into_iter().filter_map(|token| match token {
        // Beside a player's name, a thread's is only a logger's tag.
        Token::Word("thread") if !spelt.contains("player") => Some("player".to_owned()),
        Token::Word(text) => Some(ours(text).to_owned()),
        Token::Number(slot) => Some(slot.to_string()),
        Token::Mark(':' | '=') => Some(":".to_owned()),
        Token::Mark(mark) => (mark == '@').then(|| mark.to_string()),
    });
    rewrite(&format!(" {} ", Vec::from_iter(words).join(" ")), &IDIOMS)
}
