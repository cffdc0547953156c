//! Estimates the memory that drawing a level takes, and holds it to the gigabyte that the game promises.
//!
//! A level with far too many props in one place is refused. One that is only too large as a whole
//! still opens, but fails `check`. No level that is meant to be driven comes near either limit.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::{IVec2, Vec2, ivec2};

use super::{
    Appearance, Level, Piece, PlacedProp, PropKind, PropKindId, Texture,
    loaded_file::LoadedFile,
    spec::{Part, Shape},
};
use crate::files::{Problem, Problems};
use crate::units::{Place, place};

/// Props are summed in square cells of this many metres. The cells within `CELLS_IN_SIGHT` of one
/// hold all that the view has built for a camera in it, at the highest quality.
const CELL: f32 = 120.0;
const CELLS_IN_SIGHT: i32 = 4;
/// Chunks that the view builds in one cell, and metres by which a mirror's room takes in more.
const CHUNKS_IN_CELL: usize = 9;
const ROOM_MARGIN: f32 = 10.0;

/// For the whole process, at `low` and 1920×1080, and for the program before any level is in it.
const PROMISED_MEGABYTES: f32 = 1000.0;
const PROGRAM_MEGABYTES: f32 = 410.0;
/// For the props that are in sight of one place.
const MOST_MEGABYTES: f32 = 300.0;
const MOST_TRIANGLES: f32 = 200e6;

// Bytes that drawing takes at its peak, measured with a software renderer, which keeps the graphics
// memory in the process too.
const BYTES_PER_COPY: f32 = 800.0;
const BYTES_PER_TRIANGLE: f32 = 400.0;
const BYTES_PER_ENTITY: f32 = 2000.0;
const BYTES_PER_TEXEL: f32 = 16.0;
const BYTES_PER_GRID_POINT: f32 = 21.0;
const BYTES_PER_SOLID: f32 = 200.0;
/// Entities for each appearance in each chunk: near, far, and the mirrors' two.
const ENTITIES_PER_BATCH: usize = 4;
const TRIANGLES_PER_WIRE: usize = 30;
const TRIANGLES_PER_CAR: usize = 2500;

impl Part {
    /// No fewer than it is drawn with.
    fn most_triangles(&self) -> usize {
        let count = self.count.unwrap_or(6) as usize;
        match self.shape {
            Shape::Box | Shape::Roof => 12,
            Shape::Cylinder => 32,
            Shape::Ball => 120,
            Shape::Rock => 42,
            Shape::Boughs => 28 * count,
            Shape::Twigs => 6 * count,
            Shape::Tuft => 2 * count,
        }
    }
}

impl PropKind {
    fn part_triangles(&self) -> usize {
        let parts: usize = self.spec.part.iter().map(Part::most_triangles).sum();
        parts + self.car.as_ref().map_or(0, |_| TRIANGLES_PER_CAR)
    }

    fn model_triangles(&self) -> usize {
        let pieces = self.model.iter().flat_map(|model| &model.pieces);
        pieces.map(|piece| (piece.indices.len() / 3).max(piece.positions.len())).sum()
    }
}

/// A mesh or texture that all its copies share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shared<'a> {
    Parts(Appearance),
    Model(PropKindId),
    Sign(PropKindId, &'a str),
}

impl Shared<'_> {
    fn bytes(self, level: &Level) -> f32 {
        match self {
            // Once for near and once for far.
            Self::Parts(appearance) => {
                2.0 * level.kind(appearance.kind).part_triangles() as f32 * BYTES_PER_TRIANGLE
            }
            Self::Model(kind) => level.kind(kind).model_triangles() as f32 * BYTES_PER_TRIANGLE,
            Self::Sign(kind, _) => level
                .kind(kind)
                .spec
                .sign
                .as_ref()
                .map_or(0.0, |sign| sign.pixels().element_product() as f32 * BYTES_PER_TEXEL),
        }
    }

    fn entities(self, level: &Level) -> usize {
        match self {
            Self::Parts(_) => ENTITIES_PER_BATCH,
            Self::Model(kind) => {
                level.kind(kind).model.as_ref().map_or(0, |it| it.textures.len() + 1)
            }
            Self::Sign(..) => 1,
        }
    }
}

/// What the props in some of the level cost to draw.
#[derive(Clone, Copy, Default)]
struct Cost {
    triangles: f32,
    /// For the copies themselves.
    own_bytes: f32,
    /// For what they share, counted once in each cell.
    shared_bytes: f32,
}

fn cell_of(placed: &PlacedProp) -> [i32; 2] {
    (place(placed.at) / CELL).floor().as_ivec2().to_array()
}

fn shared_by<'a>(
    level: &'a Level,
    placed: &PlacedProp,
) -> impl Iterator<Item = Shared<'a>> + use<'a> {
    let text = level.entry(placed).and_then(|entry| entry.text.as_deref());
    let model = level.kind(placed.kind).model.as_ref().map(|_| Shared::Model(placed.kind));
    let sign = text.map(|text| Shared::Sign(placed.kind, text));
    [Some(Shared::Parts(level.appearance(placed))), model, sign].into_iter().flatten()
}

/// How many duplicate rooms draw a prop at this place again.
fn rooms_at(level: &Level, at: Place) -> usize {
    let rooms = level.file.mirror.iter();
    rooms.filter(|it| it.at.distance(at) < (it.size.x + it.reach) * 1.5 + ROOM_MARGIN).count()
}

/// Each cell's cost, and the bytes for all that the level's props share.
fn costs(level: &Level) -> (BTreeMap<[i32; 2], Cost>, f32) {
    let triangles: Vec<_> =
        level.kinds.iter().map(|kind| kind.part_triangles() + kind.model_triangles()).collect();
    let mut cells = BTreeMap::<_, Cost>::new();
    let mut batches = BTreeMap::<_, usize>::new();
    // Neighbours in the list are mostly in one cell, which saves looking it up for each.
    for run in level.scenery.chunk_by(|a, b| cell_of(a) == cell_of(b)) {
        let cell = cell_of(&run[0]);
        let cost = cells.entry(cell).or_default();
        for placed in run {
            let spec = &level.kind(placed.kind).spec;
            let copies = (1 + rooms_at(level, place(placed.at))) as f32;
            let wires = if placed.follows { spec.wires.len() * TRIANGLES_PER_WIRE } else { 0 };
            cost.triangles += copies * triangles[usize::from(placed.kind.0)] as f32;
            cost.own_bytes += copies * BYTES_PER_COPY + wires as f32 * BYTES_PER_TRIANGLE;
            cost.own_bytes += spec.lamp.as_ref().map_or(0.0, |_| copies * BYTES_PER_ENTITY);
            for shared in shared_by(level, placed) {
                *batches.entry((cell, shared, level.group(placed))).or_default() += 1;
            }
        }
    }
    let mut all_shared = BTreeSet::new();
    for ((cell, shared, _), copies) in batches {
        let cost = cells.entry(cell).or_default();
        let entities = copies.min(CHUNKS_IN_CELL) * shared.entities(level);
        cost.own_bytes += entities as f32 * BYTES_PER_ENTITY;
        cost.shared_bytes += shared.bytes(level);
        all_shared.insert(shared);
    }
    (cells, all_shared.into_iter().map(|shared| shared.bytes(level)).sum())
}

/// For all that is kept wherever the camera is: ground, scenery, colliders and models.
fn resident_megabytes(level: &Level) -> f32 {
    let models = || level.kinds.iter().filter_map(|kind| kind.model.as_ref());
    let pieces: usize = models().flat_map(|model| &model.pieces).map(Piece::bytes).sum();
    let textures = models().flat_map(|model| &model.textures);
    let texels: u64 = textures.map(|texture| u64::from(texture.size.element_product())).sum();
    let grid_points = (level.ground.reach * 2 + 1).element_product();
    let bytes = grid_points as f32 * BYTES_PER_GRID_POINT
        + size_of_val(level.scenery.as_slice()) as f32
        + level.obstacles.all.len() as f32 * BYTES_PER_SOLID
        + pieces as f32
        + texels.min(Texture::MOST_TEXELS) as f32 * BYTES_PER_TEXEL;
    bytes / 1e6
}

pub(super) fn check(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    let in_sight = match most_in_sight(level, file) {
        Ok(megabytes) => megabytes,
        Err(problem) => return problems.push(problem),
    };
    let total = PROGRAM_MEGABYTES + resident_megabytes(level) + in_sight;
    if total > PROMISED_MEGABYTES {
        let message = format!(
            "this level would take about {total:.0} MB to draw; the limit is {PROMISED_MEGABYTES}"
        );
        let help = "use less terrain, fewer solid parts or simpler models, or split it in two";
        problems.push(file.at("").problem(message).help(help).tolerated());
    }
}

/// The most megabytes that the props in sight of any one place take.
fn most_in_sight(level: &Level, file: &LoadedFile) -> Result<f32, Problem> {
    let (cells, all_shared_bytes) = costs(level);
    let span = -CELLS_IN_SIGHT..=CELLS_IN_SIGHT;
    let steps: Vec<_> = span.clone().flat_map(|y| span.clone().map(move |x| ivec2(x, y))).collect();
    // What can be seen from each cell, empty ones included.
    let mut in_sight = BTreeMap::<[i32; 2], Cost>::new();
    for (cell, cost) in &cells {
        for step in &steps {
            let sum = in_sight.entry((IVec2::from(*cell) + *step).to_array()).or_default();
            sum.triangles += cost.triangles;
            sum.own_bytes += cost.own_bytes;
            sum.shared_bytes += cost.shared_bytes;
        }
    }
    let mut most = 0.0_f32;
    for (cell, sum) in in_sight {
        let megabytes = (sum.own_bytes + sum.shared_bytes.min(all_shared_bytes)) / 1e6;
        let excess = if megabytes > MOST_MEGABYTES {
            format!("would take about {megabytes:.0} MB to draw; the limit is {MOST_MEGABYTES}")
        } else if sum.triangles > MOST_TRIANGLES {
            let [millions, limit] = [sum.triangles, MOST_TRIANGLES].map(|it| it / 1e6);
            format!("have about {millions:.0} million triangles; the limit is {limit}")
        } else {
            most = most.max(megabytes);
            continue;
        };
        let near = steps.iter().map(|step| (IVec2::from(cell) + *step).to_array());
        let load =
            |cell: &[i32; 2]| cells.get(cell).map_or(0.0, |it| it.own_bytes + it.shared_bytes);
        let worst = near.max_by(|a, b| load(a).total_cmp(&load(b))).unwrap_or(cell);
        let Vec2 { x, y } = (IVec2::from(worst).as_vec2() + 0.5) * CELL;
        let message = format!("the trees and props in sight of [{x}, {y}] {excess}");
        let help = "use fewer or simpler ones there, or spread them out";
        let table = if level.file.prop.is_empty() { "/forest" } else { "/prop" };
        return Err(file.at(table).problem(message).help(help));
    }
    Ok(most)
}
