//! The end of a run: what happened, why, and what to do about it.

use crate::{
    game::{Choice, Drive, NIGHTS, Order},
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

/// How to answer the pursuer that struck last.
fn lesson(drive: &Drive) -> Option<&'static str> {
    let blow = drive.events.iter().rfind(|event| event.kind == EventKind::Struck)?;
    let kind = &drive.live.sim.level().pursuers.get(usize::from(blow.detail).checked_sub(1)?)?.kind;
    Some(match (kind.beams, kind.attack.moves[0]) {
        (Beams::Main, _) => {
            "Its lamps blind you to its signal. Dip the mirror with {dip}, then block the side that it indicates."
        }
        (Beams::Dark, _) => {
            "It shows only in your tail lights, and never in a dipped mirror. When it pulls out, block it or brake."
        }
        (_, Move::Ram) => {
            "When the lamps behind you flash, it is about to ram. Move a car's width aside."
        }
        (_, Move::Swipe) => {
            "When it indicates and pulls out, move over to block it, or brake and let it by."
        }
    })
}

fn story(drive: &Drive) -> String {
    let snapshot = drive.live.sim.snapshot();
    let count = |kind| drive.events.iter().filter(|event| event.kind == kind).count();
    let just_struck = drive.events.iter().any(|event| {
        event.kind == EventKind::Struck && snapshot.tick.seconds_since(event.tick) < RECENT
    });
    let lesson = lesson(drive).filter(|_| just_struck);
    let tally = match (count(EventKind::Struck), count(EventKind::Foiled)) {
        (0, 0) => String::new(),
        (struck, foiled) => format!(" Attacks that landed: {struck}. That missed: {foiled}."),
    };
    let time = clock(snapshot.tick.seconds());
    let escape = match &drive.choice {
        _ if drive.edited => {
            format!("{time}. The level was edited on the way, so this sets no record.")
        }
        Choice::Endless { seed, round } => format!("Road {} of seed {seed}, in {time}.", round + 1),
        Choice::BuiltIn(name) if NIGHTS.last() == Some(&name.as_str()) => format!(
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
        drive.choice.next().filter(|_| escaped).map(|next| Row::order("Next", Order::Play(next))),
        Some(Row::order("Retry", Order::Retry).value(if checkpoint.is_some() {
            "from the checkpoint"
        } else {
            ""
        })),
        checkpoint.map(|_| Row::order("Restart", Order::Restart)),
        drive.saved.clone().map(|path| Row::order("Watch", Order::Watch(path))),
        Some(Row::order("Leave", Order::ToTitle)),
        Some(Row::order("Quit", Order::Quit)),
    ];
    let title = match drive.outcome() {
        Outcome::Caught => "Caught",
        Outcome::Wrecked => "Wrecked",
        _ => "Escaped",
    };
    Page { alarming: !escaped, ..Page::new(title, story(drive), rows.into_iter().flatten()) }
}
