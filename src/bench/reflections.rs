//! `rearview bench --reflections`: measures what each of a level's pools and mirror walls adds to
//! the frame time, at the moment of the run when it fills the most of the view ahead.

use std::fmt;

use anyhow::{Result, ensure};
use bevy::prelude::*;
use serde::Serialize;

use super::timing::{median, milliseconds, time_frame};
use crate::{
    mirror::{
        GroundMirror, RoomMirror,
        optics::{Glass, covered},
    },
    replay::Run,
    sim::Snapshot,
    units::{Place, place},
    view::{Adapter, HeadlessRenderer, Quality, RenderState, ViewOptions},
};

/// Each round times this many frames with the reflector, and then as many without it.
const FRAMES_PER_ROUND: u32 = 4;
const ROUNDS: u32 = 8;

// The camera with which a reflector's share of the view is estimated.
const VERTICAL_FOV_RADIANS: f32 = 1.0;
const ASPECT_RATIO: f32 = 16.0 / 9.0;
const NEAR_PLANE_METRES: f32 = 0.05;

/// How a reflection is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Technique {
    /// A [`GroundMirror`], which a pool uses.
    Ground,
    /// A [`RoomMirror`], which a mirror wall uses.
    Room,
}

/// A pool or a mirror wall in the renderer's world.
struct Reflector {
    entity: Entity,
    technique: Technique,
    pose: Transform,
    /// The corners, in the reflector's local x and y.
    outline: Vec<Vec2>,
}

/// The result for one reflector. The times are medians, and the field names are the JSON keys.
#[derive(Debug, Serialize)]
struct ReflectorCost {
    technique: Technique,
    at: Place,
    /// The moment of the run that was drawn.
    seconds: f32,
    frame_ms: f64,
    /// The frame time with every reflector of this technique hidden.
    without_ms: f64,
    /// The extra time, as a fraction of `without_ms`.
    adds: f64,
}

#[derive(Debug, Serialize)]
pub struct Report {
    /// The name of the graphics adapter.
    adapter: String,
    quality: Quality,
    size: UVec2,
    reflectors: Vec<ReflectorCost>,
}

/// How many times [`measure`] reports progress: once for each reflector.
pub fn progress_steps(run: &Run) -> u64 {
    (run.level().pools.len() + run.level().file.mirror.len()) as u64
}

/// Measures each reflector that comes into view during `run`, and lists them in order of time.
pub fn measure(
    run: &Run,
    quality: Quality,
    size: UVec2,
    mut progress: impl FnMut(),
) -> Result<Report> {
    ensure!(
        progress_steps(run) > 0,
        "the level has no [[pool]] and no [[mirror]]; \"showcase\" has both"
    );
    let mut renderer =
        HeadlessRenderer::new(size, ViewOptions { quality, ..ViewOptions::default() })?;
    renderer.settle(&RenderState::new(run.prepared.clone(), run.play().snapshot().clone()))?;
    let reflectors = find_reflectors(renderer.world());
    let mut costs = Vec::new();
    for reflector in &reflectors {
        progress();
        let Some(snapshot) = most_visible_moment(run, reflector) else { continue };
        let render_state = RenderState::new(run.prepared.clone(), snapshot);
        costs.push(measure_reflector(&mut renderer, &render_state, reflector, &reflectors)?);
    }
    costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(Report { adapter: Adapter::find()?.name, quality, size, reflectors: costs })
}

fn find_reflectors(world: &mut World) -> Vec<Reflector> {
    let mut query = world.query::<(Entity, AnyOf<(&GroundMirror, &RoomMirror)>, &Transform)>();
    let mut reflectors = Vec::new();
    for (entity, mirrors, pose) in query.iter(world) {
        let (technique, outline) = match mirrors {
            (Some(ground), _) => (Technique::Ground, ground.outline.clone()),
            (None, Some(room)) => (Technique::Room, Glass::flat(room.size).outline),
            (None, None) => continue,
        };
        reflectors.push(Reflector { entity, technique, pose: *pose, outline });
    }
    reflectors
}

/// The snapshot in which the reflector covers the most of the view ahead, if it is ever in view.
fn most_visible_moment(run: &Run, reflector: &Reflector) -> Option<Snapshot> {
    let mut playback = run.play();
    let mut largest_area = 0.0;
    let mut best = None;
    while playback.advance() {
        let player = playback.snapshot().player();
        let eye = player.to_world(run.level().player.car.body.eye);
        let area = area_in_view(reflector, eye, player.rotation);
        if area > largest_area {
            largest_area = area;
            best = Some(playback.snapshot().clone());
        }
    }
    best
}

/// The area of the reflector's bounding rectangle on the screen, in normalised device coordinates.
/// It is 0 when the reflector is seen from behind.
fn area_in_view(reflector: &Reflector, eye: Vec3, rotation: Quat) -> f32 {
    let pose = reflector.pose;
    let faces_eye = (eye - pose.translation).dot(*pose.back()) > 0.0;
    if !faces_eye {
        return 0.0;
    }
    let projection = Mat4::perspective_infinite_reverse_rh(
        VERTICAL_FOV_RADIANS,
        ASPECT_RATIO,
        NEAR_PLANE_METRES,
    );
    let clip_from_world = projection * Mat4::from_rotation_translation(rotation, eye).inverse();
    let corners = reflector.outline.iter().map(|corner| pose * corner.extend(0.0));
    covered(clip_from_world, corners).map_or(0.0, |rect| rect.size().element_product())
}

/// Times `render_state` alternately with and without the reflectors of `measured`'s technique.
fn measure_reflector(
    renderer: &mut HeadlessRenderer,
    render_state: &RenderState,
    measured: &Reflector,
    reflectors: &[Reflector],
) -> Result<ReflectorCost> {
    let mut time_round = |hidden: Option<Technique>, times: &mut Vec<_>| -> Result<()> {
        show_all_except(renderer.world(), reflectors, hidden);
        renderer.settle(render_state)?;
        for _ in 0..FRAMES_PER_ROUND {
            times.push(time_frame(renderer, render_state)?);
        }
        Ok(())
    };
    let mut times_with = Vec::new();
    let mut times_without = Vec::new();
    for _ in 0..ROUNDS {
        time_round(None, &mut times_with)?;
        time_round(Some(measured.technique), &mut times_without)?;
    }
    let frame_ms = milliseconds(median(times_with));
    let without_ms = milliseconds(median(times_without));
    Ok(ReflectorCost {
        technique: measured.technique,
        at: place(measured.pose.translation),
        seconds: render_state.seconds,
        frame_ms,
        without_ms,
        adds: frame_ms / without_ms - 1.0,
    })
}

fn show_all_except(world: &mut World, reflectors: &[Reflector], hidden: Option<Technique>) {
    for reflector in reflectors {
        let is_hidden = hidden == Some(reflector.technique);
        let visibility = if is_hidden { Visibility::Hidden } else { Visibility::Inherited };
        world.entity_mut(reflector.entity).insert(visibility);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let quality = format!("{:?}", self.quality).to_lowercase();
        write!(out, "{}, {quality}, {}x{}", self.adapter, self.size.x, self.size.y)?;
        for cost in &self.reflectors {
            let ReflectorCost { technique, at, seconds, frame_ms, without_ms, adds } = cost;
            // A reflector is named after its table in the level file.
            let table = if *technique == Technique::Ground { "pool" } else { "mirror" };
            let name = format!("{table} at [{:.0}, {:.0}]", at.x, at.y);
            write!(out, "\n{name:24}{:+4.0}%", adds * 100.0)?;
            write!(out, "   {frame_ms:.2} ms against {without_ms:.2} ms, at {seconds:.1} s")?;
        }
        Ok(())
    }
}
