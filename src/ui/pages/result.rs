//! Builds the page shown at the end of a run: what happened, why, and what to try next time.

use crate::{
    game::{BrowserCommand, Drive, GameCommand, LevelId, NIGHTS},
    level::spec::{AttackMove, Beams},
    sim::{EventKind, Outcome},
    ui::{
        page::{Page, Row},
        style::format_time,
    },
};

/// An attack that landed within this many seconds counts as what ended the run.
const RECENT_ATTACK_SECONDS: f32 = 6.0;
const KEEP_MOVING: &str = "Keep moving, in reverse if you must. \
    Or hide: get out of sight, then switch off with {lights} and {engine}.";
const BRAKE_EARLY: &str = "Brake before a bend, not in it. {main_beam} shows you more of the road.";

/// A ram that follows the player sideways at this many metres a second cannot be dodged.
const UNDODGEABLE_AIM: f32 = 1.5;

/// Advice on countering the last attack that landed, if it was recent.
fn attack_advice(drive: &Drive) -> Option<&'static str> {
    let now = drive.live.sim.snapshot().tick;
    let blow =
        drive.last_attack.filter(|blow| now.seconds_since(blow.tick) < RECENT_ATTACK_SECONDS)?;
    let kind = &drive.live.sim.level().pursuer(blow.pursuer).kind;
    Some(match (blow.attack, kind.beams) {
        (AttackMove::Ram, _) if kind.attack.aim >= UNDODGEABLE_AIM => {
            "Its ram follows your dodge. Hide: get out of sight, then switch off with {lights} and {engine}."
        }
        (AttackMove::Ram, _) if kind.attack.teaches => {
            "When the lamps behind you flash, it is about to ram. Move a car's width aside."
        }
        (AttackMove::Ram, Beams::Main) => {
            "Its lamps blind you to its signal. Dip the mirror with {dip}. When they flash, move away from the side that it is on."
        }
        (AttackMove::Ram, Beams::Dipped | Beams::Dark) => {
            "When it flashes, it is about to ram. Move away from the side that it is on. Keep watching: it may switch."
        }
        (AttackMove::Swipe, Beams::Main) => {
            "Its lamps blind you to its signal. Dip the mirror with {dip}, then block the side that it indicates."
        }
        (AttackMove::Swipe, Beams::Dark) => {
            "It shows only in your tail lights, and never in a dipped mirror. When it pulls out, block it or brake."
        }
        (AttackMove::Swipe, Beams::Dipped) => {
            "When it indicates and pulls out, move over to block it, or brake and let it by."
        }
    })
}

/// Describes how the run ended, with advice if it was lost.
fn summary(drive: &Drive) -> String {
    let snapshot = drive.live.sim.snapshot();
    let count = |kind| drive.events.iter().filter(|event| event.kind() == kind).count();
    let advice = attack_advice(drive);
    let tally = match (count(EventKind::Struck), count(EventKind::Foiled)) {
        (0, 0) => String::new(),
        (struck, foiled) => format!(" Attacks that landed: {struck}. That missed: {foiled}."),
    };
    let cause = match (snapshot.outcome, advice) {
        (Outcome::Caught, _) => "They held you still for too long.",
        (Outcome::Wrecked, _) if snapshot.player().damage.is_flooded => {
            return format!("The water was too deep.{tally}");
        }
        (Outcome::Wrecked, Some(_)) => "They wore the car down.",
        (Outcome::Wrecked, None) => "That crash was more than the car could take.",
        (Outcome::Escaped | Outcome::Driving, _) => return escape_summary(drive) + &tally,
    };
    let general_advice =
        if snapshot.outcome == Outcome::Caught { KEEP_MOVING } else { BRAKE_EARLY };
    format!("{cause}{tally}\n\n{}", advice.unwrap_or(general_advice))
}

/// The time that an escape took, and what it achieved.
fn escape_summary(drive: &Drive) -> String {
    let time = format_time(drive.live.sim.snapshot().tick.seconds());
    match &drive.level_id {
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
    }
}

pub fn page(drive: &Drive) -> Page {
    let escaped = drive.outcome() == Outcome::Escaped;
    let mut rows = Vec::new();
    if escaped && let Some(next) = drive.level_id.next() {
        rows.push(Row::command("Next", GameCommand::Play(next)));
    }
    let retry = Row::command("Retry", GameCommand::Retry);
    if !escaped && drive.checkpoint().is_some() {
        rows.push(retry.value("from the checkpoint"));
        rows.push(Row::command("Restart", GameCommand::Restart));
    } else {
        rows.push(retry);
    }
    if let Some(path) = &drive.recording_path {
        rows.push(Row::command("Watch", GameCommand::Watch(path.clone())));
        rows.extend(Row::in_browser(
            "Download the recording",
            BrowserCommand::Download(path.clone()),
        ));
    }
    rows.push(Row::command("Leave", GameCommand::ToTitle));
    rows.extend(Row::quit());
    let title = match drive.outcome() {
        Outcome::Caught => "Caught",
        Outcome::Wrecked => "Wrecked",
        _ => "Escaped",
    };
    Page { alert: !escaped, ..Page::new(title, summary(drive), rows) }
}
