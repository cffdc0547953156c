//! What a level's pools and mirror walls add to the frame, each at the moment of a run at which it
//! fills most of the view ahead.

use std::fmt;

use anyhow::{Result, ensure};
use bevy::prelude::*;
use serde::Serialize;

use super::{frames::timed, tick::median};
use crate::{
    mirror::{
        GroundMirror, RoomMirror,
        optics::{Glass, covered},
    },
    replay::Run,
    sim::Snapshot,
    units::{Place, place},
    view::{HeadlessRenderer, Quality, RenderState, ViewOptions, engine::Adapter},
};

/// A round times this many frames with a reflector, and then as many without.
const FRAMES: u32 = 4;
const ROUNDS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Technique {
    Ground,
    Room,
}

/// Times are medians.
#[derive(Debug, Serialize)]
struct Cost {
    technique: Technique,
    at: Place,
    seconds: f32,
    frame_ms: f64,
    /// With every reflector of this technique taken away.
    without_ms: f64,
    adds: f64,
}

#[derive(Debug, Serialize)]
pub struct Report {
    adapter: String,
    quality: Quality,
    size: UVec2,
    reflectors: Vec<Cost>,
}

/// How many times [`measure`] reports progress.
pub fn steps(run: &Run) -> u64 {
    (run.level().pools.len() + run.level().file.mirror.len()) as u64
}

/// Each reflector in the scene, with its pose and its outline in its own x and y.
fn reflectors(world: &mut World) -> Vec<(Entity, Technique, Transform, Vec<Vec2>)> {
    let mut each = world.query::<(Entity, AnyOf<(&GroundMirror, &RoomMirror)>, &Transform)>();
    each.iter(world)
        .filter_map(|(entity, (ground, room), pose)| {
            let (technique, outline) = ground
                .map(|it| (Technique::Ground, it.outline.clone()))
                .or(room.map(|it| (Technique::Room, Glass::flat(it.size).outline)))?;
            Some((entity, technique, *pose, outline))
        })
        .collect()
}

/// The moment at which an outline covers most of the view ahead, if it is ever in it.
fn fullest(run: &Run, pose: Transform, outline: &[Vec2]) -> Option<Snapshot> {
    let (mut playback, mut best) = (run.play(), (0.0, None));
    let lens = Mat4::perspective_infinite_reverse_rh(1.0, 16.0 / 9.0, 0.05);
    while playback.advance() {
        let player = playback.snapshot().player();
        let eye = player.to_world(run.level().player.car.body.eye);
        let area = covered(
            lens * Mat4::from_rotation_translation(player.rotation, eye).inverse(),
            outline.iter().map(|corner| pose * corner.extend(0.0)),
        )
        .filter(|_| (eye - pose.translation).dot(*pose.back()) > 0.0)
        .map_or(0.0, |rect| rect.size().element_product());
        if area > best.0 {
            best = (area, Some(playback.snapshot().clone()));
        }
    }
    best.1
}

pub fn measure(
    run: &Run,
    quality: Quality,
    size: UVec2,
    mut progress: impl FnMut(),
) -> Result<Report> {
    ensure!(steps(run) > 0, "the level has no [[pool]] and no [[mirror]]; \"showcase\" has both");
    let mut renderer =
        HeadlessRenderer::new(size, ViewOptions { quality, ..ViewOptions::default() })?;
    renderer.settle(&RenderState::new(run.prepared.clone(), run.play().snapshot().clone()))?;
    let (all, mut costs) = (reflectors(renderer.world()), Vec::new());
    for &(_, technique, pose, ref outline) in &all {
        progress();
        let Some(snapshot) = fullest(run, pose, outline) else { continue };
        let (render_state, mut times) =
            (RenderState::new(run.prepared.clone(), snapshot), [vec![], vec![]]);
        for _ in 0..ROUNDS {
            for (times, shown) in times.iter_mut().zip([Visibility::Inherited, Visibility::Hidden])
            {
                for (entity, its, ..) in &all {
                    let shown = if *its == technique { shown } else { Visibility::Inherited };
                    renderer.world().entity_mut(*entity).insert(shown);
                }
                renderer.settle(&render_state)?;
                for _ in 0..FRAMES {
                    times.push(timed(&mut renderer, &render_state)?);
                }
            }
        }
        let [frame_ms, without_ms] = times.map(|times| median(times).as_secs_f64() * 1e3);
        let (at, adds) = (place(pose.translation), frame_ms / without_ms - 1.0);
        costs.push(Cost {
            technique,
            at,
            seconds: render_state.seconds,
            frame_ms,
            without_ms,
            adds,
        });
    }
    costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(Report { adapter: Adapter::find()?.name, quality, size, reflectors: costs })
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let quality = format!("{:?}", self.quality).to_lowercase();
        write!(out, "{}, {quality}, {}x{}", self.adapter, self.size.x, self.size.y)?;
        self.reflectors.iter().try_for_each(|cost| {
            let Cost { technique, at, seconds, frame_ms, without_ms, adds } = cost;
            let table = if *technique == Technique::Ground { "pool" } else { "mirror" };
            let name = format!("{table} at [{:.0}, {:.0}]", at.x, at.y);
            write!(out, "\n{name:24}{:+4.0}%", adds * 100.0)?;
            write!(out, "   {frame_ms:.2} ms against {without_ms:.2} ms, at {seconds:.1} s")
        })
    }
}
