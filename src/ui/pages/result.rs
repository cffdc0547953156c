//! The end of a run: what happened, why, and what to do about it.

use crate::{
    game::{Drive, GameCommand, LevelId, NIGHTS},
    level::spec::{Beams, Move},
    sim::{EventKind, Outcome},
    ui::{
        page::{Page, Row},
        style::clock,
    },
};

/// Seconds within which the last blow counts as what ended the run.
const RECENT: f32 = 6.0;
const KEEP_MOVING: &str = "Keep moving, in reverse if you must. \
    Or hide: get out of sight, then switch off with {lights} and {engine}.";
const BRAKE_EARLY: &str = "Brake before a bend, not in it. {main_beam} shows you more of the road.";

/// Metres a second: a ram that follows the player sideways as quickly as this cannot be dodged.
const UNDODGEABLE_AIM: f32 = 1.5;

/// How to answer the attack that landed last, if that was lately.
fn lesson(drive: &Drive) -> Option<&'static str> {
    let now = drive.live.sim.snapshot().tick;
    let blow = drive.last_blow.filter(|blow| now.seconds_since(blow.tick) < RECENT)?;
    let kind = &drive.live.sim.level().pursuer(blow.pursuer).kind;
    Some(match (blow.attack, kind.beams) {
        (Move::Ram, _) if kind.attack.aim >= UNDODGEABLE_AIM => {
            "Its ram follows your dodge. Hide: get out of sight, then switch off with {lights} and {engine}."
        }
        (Move::Ram, Beams::Main) => {
            "Its lamps blind you to its signal. Dip the mirror with {dip}. When they flash, it is about to ram: move aside."
        }
        (Move::Ram, Beams::Dipped | Beams::Dark) => {
            "When the lamps behind you flash, it is about to ram. Move a car's width aside."
        }
        (Move::Swipe, Beams::Main) => {
            "Its lamps blind you to its signal. Dip the mirror with {dip}, then block the side that it indicates."
        }
        (Move::Swipe, Beams::Dark) => {
            "It shows only in your tail lights, and never in a dipped mirror. When it pulls out, block it or brake."
        }
        (Move::Swipe, Beams::Dipped) => {
            "When it indicates and pulls out, move over to block it, or brake and let it by."
        }
    })
}

fn story(drive: &Drive) -> String {
    let snapshot = drive.live.sim.snapshot();
    let count = |kind| drive.events.iter().filter(|event| event.kind() == kind).count();
    let lesson = lesson(drive);
    let tally = match (count(EventKind::Struck), count(EventKind::Foiled)) {
        (0, 0) => String::new(),
        (struck, foiled) => format!(" Attacks that landed: {struck}. That missed: {foiled}."),
    };
    let time = clock(snapshot.tick.seconds());
    let escape = match &drive.level_id {
        _ if drive.edited => {
            format!("{time}. The level was edited on the way, so this sets no record.")
        }
        LevelId::Endless { seed, round } => {
            format!("Road {} of seed {seed}, in {time}.", round + 1)
        }
        LevelId::BuiltIn(name) if NIGHTS.last() == Some(&name.as_str()) => format!(
            "{time}. It is getting light, and the mirror is empty. The endless road is still out there."
        ),
        _ => format!("{time}{}", if drive.is_best { ": your best yet." } else { "." }),
    };
    let (what, advice) = match (snapshot.outcome, lesson) {
        (Outcome::Caught, _) => {
            ("They held you still for too long.", lesson.unwrap_or(KEEP_MOVING))
        }
        (Outcome::Wrecked, Some(lesson)) => ("They wore the car down.", lesson),
        (Outcome::Wrecked, None) => ("That crash was more than the car could take.", BRAKE_EARLY),
        (Outcome::Escaped | Outcome::Driving, _) => return escape + &tally,
    };
    format!("{what}{tally}\n\n{advice}")
}

pub fn page(drive: &Drive) -> Page {
    let escaped = drive.outcome() == Outcome::Escaped;
    let checkpoint = drive.checkpoint().filter(|_| !escaped);
    let rows = [
        drive
            .level_id
            .next()
            .filter(|_| escaped)
            .map(|next| Row::order("Next", GameCommand::Play(next))),
        Some(Row::order("Retry", GameCommand::Retry).value(if checkpoint.is_some() {
            "from the checkpoint"
        } else {
            ""
        })),
        checkpoint.map(|_| Row::order("Restart", GameCommand::Restart)),
        drive.saved.clone().map(|path| Row::order("Watch", GameCommand::Watch(path))),
        Some(Row::order("Leave", GameCommand::ToTitle)),
        Some(Row::order("Quit", GameCommand::Quit)),
    ];
    let title = match drive.outcome() {
        Outcome::Caught => "Caught",
        Outcome::Wrecked => "Wrecked",
        _ => "Escaped",
    };
    Page { alarming: !escaped, ..Page::new(title, story(drive), rows.into_iter().flatten()) }
}
