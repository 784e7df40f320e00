//! `check` on a 100 MB game, against `wc -w` on the same files and against a tenth of the game.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, iter};

use anyhow::{Context, Result, ensure};

const PLAYERS: usize = 4;
/// The only denomination of which there are four. Nobody prefers it, nor any other card here.
const WINNING: u32 = 9;

/// Writes a legal game of about `bytes` to `folder`, and its deck beside it.
///
/// Everyone discards their oldest card until the files are large enough. Then player 1 starts to
/// keep the winning denomination.
fn write_game(folder: &Path, classic: bool, bytes: usize) -> Result<PathBuf> {
    let deck: Vec<u32> =
        (0..32).map(|place| if place % 9 == 0 { WINNING } else { 10 + place / 2 }).collect();
    let share = |from: usize| -> VecDeque<u32> {
        deck[from..].iter().step_by(PLAYERS).take(4).copied().collect()
    };
    let mut hands: Vec<_> = (0..PLAYERS).map(share).collect();
    let mut piles: Vec<_> = (16..16 + PLAYERS).map(share).collect();
    let show =
        |cards: &VecDeque<u32>| cards.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    fs::create_dir_all(folder)?;
    let mut files = Vec::new();
    for (p, hand) in iter::zip(1.., &hands) {
        let mut file = BufWriter::new(File::create(folder.join(format!("player{p}_output.txt")))?);
        if !classic {
            writeln!(file, "player {p} initial hand {}", show(hand))?;
        }
        files.push(file);
    }
    let (mut written, mut seat) = (0, 0);
    while hands[0] != [WINNING; 4] {
        let (next, hand) = ((seat + 1) % PLAYERS, &mut hands[seat]);
        let drawn = piles[seat].pop_front().context("in strict turns no pile runs dry")?;
        hand.push_back(drawn);
        let collects = seat == 0 && written > bytes;
        let place = hand.iter().position(|&card| !collects || card != WINNING);
        let gone =
            place.and_then(|place| hand.remove(place)).context("five cards are never alike")?;
        piles[next].push_back(gone);
        let (p, q, hand) = (seat + 1, next + 1, show(hand));
        let turn = if classic {
            format!(
                "player {p} draws a {drawn}\nplayer {p} discards a {gone}\nplayer {p} hand: {hand}\n"
            )
        } else {
            format!(
                "player {p} draws a {drawn} from deck {p}\nplayer {p} discards a {gone} to deck {q}\nplayer {p} current hand is {hand}\n"
            )
        };
        files[seat].write_all(turn.as_bytes())?;
        (written, seat) = (written + turn.len(), next);
    }
    for (p, mut file) in iter::zip(1.., files) {
        let (hand, pile) = (show(&hands[p - 1]), show(&piles[p - 1]));
        match (classic, p) {
            (true, 1) => {
                writeln!(file, "player 1 wins and exits\nWIN yes\nHAND {hand}\nDRAWPILE {pile}")
            }
            (true, _) => writeln!(file, "player {p} exits\nWIN no\nHAND {hand}\nDRAWPILE {pile}"),
            (false, 1) => {
                writeln!(file, "player 1 wins\nplayer 1 exits\nplayer 1 final hand: {hand}")
            }
            (false, _) => writeln!(
                file,
                "player 1 has informed player {p} that player 1 has won\nplayer {p} exits\nplayer {p} hand: {hand}"
            ),
        }?;
        file.flush()?;
        if !classic {
            fs::write(
                folder.join(format!("deck{p}_output.txt")),
                format!("deck{p} contents: {pile}\n"),
            )?;
        }
    }
    let deck_file = folder.with_extension("deck");
    fs::write(&deck_file, show(&deck.into()))?;
    Ok(deck_file)
}

/// The best of five times for each command, which take turns so that any load falls on all alike.
fn best_times<const N: usize>(mut commands: [Command; N]) -> Result<[f64; N]> {
    let mut best = [Duration::MAX; N];
    for _ in 0..5 {
        for (command, best) in iter::zip(&mut commands, &mut best) {
            let start = Instant::now();
            ensure!(command.stdout(Stdio::null()).status()?.success(), "{command:?} failed");
            *best = start.elapsed().min(*best);
        }
    }
    Ok(best.map(|time| time.as_secs_f64()))
}

/// In a child of the benchmark: runs the command line, then reports its own peak memory in KiB.
fn report_peak() -> Result<ExitCode> {
    let exit = cardring::cli::main();
    let status =
        fs::read_to_string("/proc/self/status").context("peak memory is read from /proc")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
    eprint!("{}", peak.trim().trim_end_matches(" kB"));
    Ok(exit)
}

fn main() -> Result<ExitCode> {
    if env::args().nth(1).is_some_and(|command| command == "check") {
        return report_peak();
    }
    let (scratch, mut met) = (tempfile::tempdir()?, true);
    for assignment in ["classic", "n-player"] {
        let [small, large] =
            ["small", "large"].map(|size| scratch.path().join(assignment).join(size));
        write_game(&small, assignment == "classic", 10_000_000)?;
        let deck = write_game(&large, assignment == "classic", 100_000_000)?;
        let check = |program: &Path, game: &Path| {
            let mut command = Command::new(program);
            command.arg("check").arg(game).arg("--deck").arg(&deck).args(["-a", assignment]);
            command
        };
        let files: Vec<PathBuf> =
            fs::read_dir(&large)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        let mut count_words = Command::new("wc");
        count_words.arg("-w").args(&files).env("LC_ALL", "C");
        let cardring = Path::new(env!("CARGO_BIN_EXE_cardring"));
        let [words, whole, tenth] =
            best_times([count_words, check(cardring, &large), check(cardring, &small)])?;
        let peak: f64 =
            String::from_utf8(check(&env::current_exe()?, &large).output()?.stderr)?.parse()?;

        println!("{assignment}: check {whole:.2} s, wc -w {words:.2} s, peak {:.0} MB", peak / 1e3);
        for (what, ratio, most) in [
            ("time against wc -w", whole / words, 3.0),
            ("peak memory against the files' size", peak * 1024.0 / 1e8, 0.5),
            ("time against a tenth of the game", whole / tenth, 12.0),
        ] {
            println!("  {what}: {ratio:.2} (at most {most})");
            met &= ratio <= most;
        }
    }
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
