//! Where in a game each finding lies, so that the report's picture can open on it.

use serde::Serialize;

use super::play::Play;
use super::playback::{self, Playback};
use super::table::{Player, Step, Table};
use crate::finding::{Check, Finding};
use crate::games::ring::rules::Card;
use crate::games::ring::transcript::MoveKind;

/// A whole game, and its findings' places in it. Seats are counted from 0.
#[derive(Debug, Serialize)]
pub struct Picture {
    #[serde(flatten)]
    game: Playback,
    /// Each player who claims the win.
    claims: Vec<usize>,
    scenes: Vec<Scene>,
}

#[derive(Debug, Serialize)]
struct Scene {
    /// These three tell which finding it shows.
    check: Check,
    file: String,
    line: u32,
    #[serde(flatten)]
    moment: Moment,
    /// The player at fault, if one is.
    player: Option<usize>,
    /// The pile at fault, and the cards that its listing gives it.
    pile: Option<(usize, Vec<Card>)>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "at", rename_all = "kebab-case")]
enum Moment {
    /// Before any turn. A hand that cannot be known is `None`, as such a card is.
    Deal {
        hands: Vec<Option<Vec<Card>>>,
        piles: Vec<Vec<Option<Card>>>,
    },
    /// At a turn: the game as far as that.
    Move {
        game: Playback,
    },
    /// After the last whole turn, the player draws this card from this pile and stops.
    LoneDraw {
        from: usize,
        card: Card,
    },
    End,
}

pub fn picture(table: &Table<'_>, play: &Play, findings: &[Finding]) -> Option<Picture> {
    let scene = |finding: &Finding| {
        let (file, line) = (finding.file.clone()?, finding.line?);
        let pile = table.listed.iter().enumerate().find_map(|(seat, listed)| {
            let listed = listed.filter(|it| it.facts.file == file && it.listing.line == line)?;
            Some((seat, listed.cards().to_vec()))
        });
        let wrote_it =
            |player: &&Player<'_>| player.history.is_some_and(|it| it.facts.file == file);
        let player = table.players.iter().find(wrote_it).filter(|_| pile.is_none());
        let moment = player.and_then(|player| moment(table, play, player, finding));
        let (moment, player) = (moment.unwrap_or(Moment::End), player.map(|it| it.seat.0));
        Some(Scene { check: finding.check, file, line, moment, player, pile })
    };
    let of_play = findings.iter().filter(|finding| finding.check != Check::Format);
    Some(Picture {
        game: playback::draw(table, &play.setup, None)?,
        claims: table.seats().map(|seat| seat.0).filter(|&seat| play.claimed[seat]).collect(),
        scenes: of_play.filter_map(scene).collect(),
    })
}

/// When, before the end, the player wrote the finding's line.
fn moment(
    table: &Table<'_>,
    play: &Play,
    player: &Player<'_>,
    finding: &Finding,
) -> Option<Moment> {
    let line = finding.line?;
    let lone = player.steps().find_map(|step| match step {
        Step::Unpaired(moved, _) if moved.line == line && moved.half == MoveKind::Draw => {
            Some(moved)
        }
        _ => None,
    });
    if let Some(draw) = lone {
        let from = table.step(player.seat, play.setup.wiring.draws).0;
        return Some(Moment::LoneDraw { from, card: draw.card });
    }
    let first = player.turns().next().map(|turn| turn.draw.line.min(turn.discard.line));
    if first.map_or(finding.check == Check::Deal, |first| line < first) {
        return Some(Moment::Deal {
            hands: play.setup.hands.clone(),
            piles: play.setup.piles.clone(),
        });
    }
    let game = playback::draw(table, &play.setup, Some(finding))?;
    game.stops_at_fault.then_some(Moment::Move { game })
}
