//! What the report's picture shows of a game: the whole of it, and for each finding the game as far
//! as the line at fault. Seats are counted from 0.

use serde::Serialize;

use super::play::Play;
use super::playback::{PicturedTurn, Playback, Script};
use super::table::{Player, Step, Table};
use crate::finding::{Check, Finding};
use crate::games::ring::rules::{Card, Seat};
use crate::games::ring::transcript::{Move, MoveKind};

/// A larger ring cannot be drawn.
const MAX_PLAYERS: usize = 12;

#[derive(Debug, Serialize)]
pub struct Picture {
    #[serde(flatten)]
    pub whole: Scene,
    faults: Vec<(Spot, Scene)>,
}

/// The check, the file and the line of a finding.
type Spot = (Check, Option<String>, Option<u32>);

#[derive(Clone, Debug, Serialize)]
pub struct Scene {
    #[serde(flatten)]
    game: Playback,
    /// The numbers by which findings call the first player and the first pile.
    first: [u64; 2],
    /// Each player who has claimed the win by the last turn.
    claims: Vec<usize>,
    /// A sentence on what comes after the last turn.
    pub after: &'static str,
    blame: Blame,
    pub waits: Vec<Wait>,
    /// How many seats on from a player its pile is.
    #[serde(skip)]
    draws: isize,
}

#[derive(Clone, Debug, Default, Serialize)]
struct Blame {
    player: Option<usize>,
    pile: Option<usize>,
    /// The half of the last turn that is at fault.
    half: Option<&'static str>,
    /// The pile that the line at fault names for that half, which need not be the one that was used.
    named: Option<u64>,
    /// The cards that the line at fault gives that player or pile.
    written: Option<Vec<Card>>,
}

/// A thread that will never go on.
#[derive(Clone, Debug, Serialize)]
pub struct Wait {
    pub player: Option<usize>,
    /// A few words to stand by the player's cards.
    pub note: String,
    /// Such as "player 2 is waiting to be notified, at Pile.java:31".
    pub words: String,
}

impl Picture {
    pub fn add(&mut self, finding: &Finding, scene: Scene) {
        self.faults.push(((finding.check, finding.file.clone(), finding.line), scene));
    }
}

impl Scene {
    pub fn size(&self) -> usize {
        self.game.end.piles.len()
    }

    /// The seat of the thread with this name, if that is a player's.
    pub fn seat(&self, thread: &str) -> Option<usize> {
        let number: u64 = thread.strip_prefix("player ")?.parse().ok()?;
        let seat = usize::try_from(number.checked_sub(self.first[0])?).ok()?;
        (seat < self.size()).then_some(seat)
    }

    /// The draw that `player` would make next, unless its pile is empty.
    pub fn next_draw(&self, player: usize) -> Option<PicturedTurn> {
        let piles = &self.game.end.piles;
        let from = (player as isize + self.draws).rem_euclid(piles.len() as isize) as usize;
        let drawn = *piles[from].first()?;
        Some(PicturedTurn { player, from, drawn, to: from, discarded: None, lines: [None; 2] })
    }

    /// Adds a draw that was made and not logged. It cannot follow a draw that has no discard.
    pub fn add_draw(&mut self, player: usize) -> Option<()> {
        let last = self.game.turns.iter().rfind(|turn| turn.player == player);
        let may_draw = last.is_none_or(|turn| turn.discarded.is_some());
        self.game.push(self.next_draw(player).filter(|draw| may_draw && draw.drawn.is_some())?);
        Some(())
    }

    /// For a game that was not read from the student's files.
    pub fn forget_lines(&mut self) {
        self.game.turns.iter_mut().for_each(|turn| turn.lines = [None; 2]);
    }
}

pub fn picture(table: &Table<'_>, play: &Play, findings: &[Finding]) -> Option<Picture> {
    if table.size() > MAX_PLAYERS || table.players.iter().all(|it| it.history.is_none()) {
        return None;
    }
    let painter = Painter { table, play };
    let mut picture =
        Picture { whole: painter.scene(painter.scripts(), None)?, faults: Vec::new() };
    for finding in findings.iter().filter(|finding| finding.check != Check::Format) {
        if let Some(scene) = painter.at(finding, &picture.whole) {
            picture.add(finding, scene);
        }
    }
    Some(picture)
}

#[derive(Clone, Copy)]
struct Painter<'a> {
    table: &'a Table<'a>,
    play: &'a Play,
}

/// A player's draws and discards in pairs, with any last one that lacks its other half.
fn moves<'a>(player: &Player<'a>) -> impl Iterator<Item = [Option<Move>; 2]> + use<'a> {
    let mut player = *player;
    player.complete = true;
    player.steps().filter_map(|step| match step {
        Step::Turn(turn) => Some([Some(turn.draw), Some(turn.discard)]),
        Step::Unpaired(moved, _) if moved.half == MoveKind::Draw => Some([Some(moved), None]),
        Step::Unpaired(moved, _) => Some([None, Some(moved)]),
        Step::Hand(..) => None,
    })
}

impl<'a> Painter<'a> {
    fn script(
        &self,
        seat: Seat,
        moves: impl Iterator<Item = [Option<Move>; 2]> + 'a,
        is_whole: bool,
    ) -> Script<'a> {
        let wiring = self.play.setup.wiring;
        let [from, to] = [wiring.draws, wiring.discards].map(|by| self.table.step(seat, by).0);
        let turns = moves.map(move |halves| {
            let [drawn, discarded] = halves.map(|half| Some(half?.card));
            let lines = halves.map(|half| Some(half?.line));
            PicturedTurn { player: seat.0, from, drawn, to, discarded, lines }
        });
        Script::new(turns, is_whole)
    }

    fn scripts(&self) -> Vec<Script<'a>> {
        let players = self.table.players.iter().zip(&self.play.played);
        players
            .map(|(it, played)| self.script(it.seat, moves(it), it.complete && played.paired))
            .collect()
    }

    /// The game as far as `scripts` go, or that of `last` does. `None` if it cannot get that far.
    fn scene(&self, mut scripts: Vec<Script<'a>>, last: Option<usize>) -> Option<Scene> {
        let Self { table, play } = *self;
        let game = Playback::new(table, &play.setup, &mut scripts, last);
        let done = Vec::from_iter(scripts.iter().map(|script| script.next.is_none()));
        let is_whole = |it: &Player<'_>| done[it.seat.0] && it.complete;
        let after = match last {
            Some(last) => done[last].then_some("")?,
            None if table.players.iter().all(is_whole) => "The game ends here.",
            None => "The record cannot be followed further.",
        };
        let claims = (0..table.size()).filter(|&it| last.is_none() && done[it] && play.claimed[it]);
        Some(Scene {
            game,
            first: [table.name(Seat(0)), table.pile_name(Seat(0))],
            claims: claims.collect(),
            after,
            blame: Blame::default(),
            waits: Vec::new(),
            draws: play.setup.wiring.draws,
        })
    }

    /// The game as the judge saw it at the finding's first label.
    fn at(&self, finding: &Finding, whole: &Scene) -> Option<Scene> {
        let (Self { table, play }, label) = (*self, finding.labels.first()?);
        let line = label.line;
        for (seat, listed) in table.listed.iter().enumerate() {
            if let Some(it) =
                listed.filter(|it| it.facts.file == label.file && it.listing.line == line)
            {
                let pile = Some(
                    table.step(Seat(seat), play.setup.wiring.draws - play.setup.wiring.listed).0,
                );
                let blame = Blame { pile, written: Some(it.cards().to_vec()), ..Blame::default() };
                return Some(Scene { blame, ..whole.clone() });
            }
        }
        let player = table
            .players
            .iter()
            .find(|it| it.history.is_some_and(|it| it.facts.file == label.file))?;
        let (seat, mut scripts) = (player.seat, self.scripts());
        let mut blame = Blame { player: Some(seat.0), ..Blame::default() };
        if finding.check == Check::Deal {
            scripts[seat.0] = self.script(seat, std::iter::empty(), false);
            return Some(Scene { blame, ..self.scene(scripts, Some(seat.0))? });
        }

        // A draw and its discard may share a line. The label then underlines the one that is meant.
        let is_meant = |it: &Move| match finding.check {
            // These point at a file's last line, whatever that is.
            Check::Files | Check::OneWinner => false,
            Check::Hoarding => it.half == MoveKind::Discard,
            _ => {
                let mut slots = it.pile.map(|(_, slot)| slot).into_iter().chain([it.card_slot]);
                label.numbers.is_empty() || slots.any(|slot| label.numbers.contains(&slot))
            }
        };
        let wrong = moves(player).flatten().flatten().find(|it| it.line == line && is_meant(it));
        blame.half = wrong.map(|it| if it.half == MoveKind::Draw { "draw" } else { "discard" });
        blame.named =
            wrong.and_then(|it| Some(it.pile?.0)).filter(|_| finding.check == Check::Ring);
        let begun =
            moves(player).take_while(move |it| it.iter().flatten().any(|it| it.line <= line));
        let made = begun.map(move |[draw, discard]| {
            [draw, discard.filter(|it| it.line <= line && (wrong.is_none() || wrong != draw))]
        });
        scripts[seat.0] = self.script(seat, made, false);
        blame.written = player.steps().find_map(|step| match step {
            Step::Hand(hand, _) if hand.line == line && finding.check == Check::Hand => {
                Some(hand.cards().collect()).filter(|_| wrong.is_none())
            }
            _ => None,
        });
        let finds_no_card = player.empty_move() == Some((MoveKind::Draw, line));
        if finds_no_card {
            // So the feeder had discarded no more than this player had drawn.
            let pile = play.setup.pile(table, seat);
            let drawn = player.turns().take_while(|turn| turn.draw.line < line).count();
            if pile.feeder.seat != seat {
                let fed = moves(pile.feeder).take(drawn.saturating_sub(pile.dealt.len()));
                scripts[pile.feeder.seat.0] = self.script(pile.feeder.seat, fed, false);
            }
        }
        // Any other line tells of the game's end, so the others play on as far as they can.
        let is_in_play = wrong.is_some() || finding.check == Check::Hand || finds_no_card;
        let mut scene = self.scene(scripts, is_in_play.then_some(seat.0))?;
        if moves(player).flatten().flatten().any(|it| it.line > line) {
            scene.after = "";
        }
        Some(Scene { blame, ..scene })
    }
}
