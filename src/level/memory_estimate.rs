//! Estimates the memory needed to draw a level, and checks it against the game's limit of 1 GB.
//!
//! A level with far too many props in one place is refused. One that is only too large as a whole
//! still opens, but fails `check`. No level that is meant to be driven comes near either limit.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::{IVec2, Vec2};

use super::{
    Appearance, Level, ModelMesh, PlacedProp, PropKind, PropKindId, Texture,
    loaded_file::LoadedFile,
    spec::{PropPart, Shape},
};
use crate::files::{Problem, Problems};
use crate::units::{Place, place};

/// Props are summed in square cells of this many metres.
const CELL_SIZE: f32 = 120.0;
/// The cells within this many of a camera's own hold everything that the view builds for that
/// camera, at the highest quality.
const CELLS_IN_SIGHT: i32 = 4;
/// How many chunks the view builds in one cell.
const CHUNKS_IN_CELL: usize = 9;
/// A duplicate room is taken to draw the props within this many times its mirror's width plus
/// reach, and [`ROOM_MARGIN`] metres more.
const ROOM_RADIUS_FACTOR: f32 = 1.5;
const ROOM_MARGIN: f32 = 10.0;

/// The limit for the whole process, at `low` and 1920×1080.
const MAX_PROCESS_MEGABYTES: f32 = 1000.0;
/// What the program uses before it has loaded any level.
const PROGRAM_MEGABYTES: f32 = 410.0;
/// The limits for the props that are in sight of any one place.
const MAX_MEGABYTES_IN_SIGHT: f32 = 300.0;
const MAX_TRIANGLES_IN_SIGHT: f32 = 200e6;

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
/// The `count` of boughs, twigs or blades that is assumed for a part that gives none.
const DEFAULT_PART_COUNT: usize = 6;

impl PropPart {
    /// An upper bound on the triangles that it is drawn with.
    fn max_triangles(&self) -> usize {
        let count = self.count.map_or(DEFAULT_PART_COUNT, |count| count as usize);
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
        let parts: usize = self.spec.part.iter().map(PropPart::max_triangles).sum();
        parts + self.car.as_ref().map_or(0, |_| TRIANGLES_PER_CAR)
    }

    /// A mesh with more vertices than triangles is counted by its vertices.
    fn model_triangles(&self) -> usize {
        let meshes = self.model.iter().flat_map(|model| &model.meshes);
        meshes.map(|mesh| (mesh.indices.len() / 3).max(mesh.positions.len())).sum()
    }
}

/// A mesh or texture that many copies of a prop share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SharedAsset<'a> {
    Parts(Appearance),
    Model(PropKindId),
    Sign(PropKindId, &'a str),
}

impl SharedAsset<'_> {
    fn bytes(self, level: &Level) -> f32 {
        match self {
            // Once for near and once for far.
            Self::Parts(appearance) => {
                2.0 * level.prop_kind(appearance.kind).part_triangles() as f32 * BYTES_PER_TRIANGLE
            }
            Self::Model(kind) => {
                level.prop_kind(kind).model_triangles() as f32 * BYTES_PER_TRIANGLE
            }
            Self::Sign(kind, _) => level
                .prop_kind(kind)
                .spec
                .sign
                .as_ref()
                .map_or(0.0, |sign| sign.pixels().element_product() as f32 * BYTES_PER_TEXEL),
        }
    }

    /// The entities that draw its copies in one chunk.
    fn entities(self, level: &Level) -> usize {
        match self {
            Self::Parts(_) => ENTITIES_PER_BATCH,
            Self::Model(kind) => {
                level.prop_kind(kind).model.as_ref().map_or(0, |it| it.textures.len() + 1)
            }
            Self::Sign(..) => 1,
        }
    }
}

/// The cost of drawing the props in one or more cells.
#[derive(Clone, Copy, Default)]
struct Cost {
    triangles: f32,
    /// For the copies themselves.
    own_bytes: f32,
    /// For what they share, counted once in each cell.
    shared_bytes: f32,
}

fn cell_of(placed: &PlacedProp) -> [i32; 2] {
    (place(placed.at) / CELL_SIZE).floor().as_ivec2().to_array()
}

fn assets_of<'a>(
    level: &'a Level,
    placed: &PlacedProp,
) -> impl Iterator<Item = SharedAsset<'a>> + use<'a> {
    let text = level.prop_entry(placed).and_then(|entry| entry.text.as_deref());
    let model =
        level.prop_kind(placed.kind).model.as_ref().map(|_| SharedAsset::Model(placed.kind));
    let sign = text.map(|text| SharedAsset::Sign(placed.kind, text));
    [Some(SharedAsset::Parts(level.appearance(placed))), model, sign].into_iter().flatten()
}

/// How many duplicate rooms draw a prop at this place again.
fn rooms_at(level: &Level, at: Place) -> usize {
    let rooms = level.file.mirror.iter();
    rooms
        .filter(|room| {
            room.at.distance(at) < (room.size.x + room.reach) * ROOM_RADIUS_FACTOR + ROOM_MARGIN
        })
        .count()
}

/// Each cell's cost, and the bytes for all the level's shared assets, counting each only once.
fn cell_costs(level: &Level) -> (BTreeMap<[i32; 2], Cost>, f32) {
    let triangles: Vec<_> = level
        .prop_kinds
        .iter()
        .map(|kind| kind.part_triangles() + kind.model_triangles())
        .collect();
    let mut cells = BTreeMap::<_, Cost>::new();
    let mut batches = BTreeMap::<_, usize>::new();
    // Neighbours in the list are mostly in one cell, which saves looking it up for each.
    for run in level.scenery.chunk_by(|a, b| cell_of(a) == cell_of(b)) {
        let cell = cell_of(&run[0]);
        let cost = cells.entry(cell).or_default();
        for placed in run {
            let spec = &level.prop_kind(placed.kind).spec;
            let copies = (1 + rooms_at(level, place(placed.at))) as f32;
            let wires =
                if placed.continues_row { spec.wires.len() * TRIANGLES_PER_WIRE } else { 0 };
            cost.triangles += copies * triangles[usize::from(placed.kind.0)] as f32;
            cost.own_bytes += copies * BYTES_PER_COPY + wires as f32 * BYTES_PER_TRIANGLE;
            cost.own_bytes += spec.lamp.as_ref().map_or(0.0, |_| copies * BYTES_PER_ENTITY);
            for asset in assets_of(level, placed) {
                *batches.entry((cell, asset, level.group(placed))).or_default() += 1;
            }
        }
    }
    let mut all_assets = BTreeSet::new();
    for ((cell, asset, _), copies) in batches {
        let cost = cells.entry(cell).or_default();
        let entities = copies.min(CHUNKS_IN_CELL) * asset.entities(level);
        cost.own_bytes += entities as f32 * BYTES_PER_ENTITY;
        cost.shared_bytes += asset.bytes(level);
        all_assets.insert(asset);
    }
    (cells, all_assets.into_iter().map(|asset| asset.bytes(level)).sum())
}

/// The memory that is in use wherever the camera is: ground, scenery, colliders and models.
fn resident_megabytes(level: &Level) -> f32 {
    let models = || level.prop_kinds.iter().filter_map(|kind| kind.model.as_ref());
    let meshes: usize = models().flat_map(|model| &model.meshes).map(ModelMesh::bytes).sum();
    let textures = models().flat_map(|model| &model.textures);
    let texels: u64 = textures.map(|texture| u64::from(texture.size.element_product())).sum();
    let grid_points = (level.ground.half_cells * 2 + 1).element_product();
    let bytes = grid_points as f32 * BYTES_PER_GRID_POINT
        + size_of_val(level.scenery.as_slice()) as f32
        + level.obstacles.all.len() as f32 * BYTES_PER_SOLID
        + meshes as f32
        + texels.min(Texture::MAX_TEXELS) as f32 * BYTES_PER_TEXEL;
    bytes / 1e6
}

/// Reports a level that would need too much memory, in one place or as a whole.
pub(super) fn check(level: &Level, file: &LoadedFile, problems: &mut Problems) {
    let in_sight = match peak_megabytes_in_sight(level, file) {
        Ok(megabytes) => megabytes,
        Err(problem) => return problems.push(problem),
    };
    let total = PROGRAM_MEGABYTES + resident_megabytes(level) + in_sight;
    if total > MAX_PROCESS_MEGABYTES {
        let message = format!(
            "this level would take about {total:.0} MB to draw; the limit is {MAX_PROCESS_MEGABYTES}"
        );
        let help = "use less terrain, fewer solid parts or simpler models, or split it in two";
        problems.push(file.at("").problem(message).help(help).tolerated());
    }
}

/// The cells that are in sight of a cell, itself included.
fn cells_in_sight([x, y]: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    let offsets = || -CELLS_IN_SIGHT..=CELLS_IN_SIGHT;
    offsets().flat_map(move |north| offsets().map(move |east| [x + east, y + north]))
}

/// The total cost of what is in sight of each cell, including cells that are empty themselves.
fn costs_in_sight(cells: &BTreeMap<[i32; 2], Cost>) -> BTreeMap<[i32; 2], Cost> {
    let mut totals = BTreeMap::<[i32; 2], Cost>::new();
    for (cell, cost) in cells {
        for viewpoint in cells_in_sight(*cell) {
            let total = totals.entry(viewpoint).or_default();
            total.triangles += cost.triangles;
            total.own_bytes += cost.own_bytes;
            total.shared_bytes += cost.shared_bytes;
        }
    }
    totals
}

/// The centre of the cell that takes most memory, of those in sight of `viewpoint`.
fn densest_place(cells: &BTreeMap<[i32; 2], Cost>, viewpoint: [i32; 2]) -> Place {
    let bytes = |cell: &[i32; 2]| cells.get(cell).map_or(0.0, |it| it.own_bytes + it.shared_bytes);
    let densest = cells_in_sight(viewpoint).max_by(|a, b| bytes(a).total_cmp(&bytes(b)));
    (IVec2::from(densest.unwrap_or(viewpoint)).as_vec2() + 0.5) * CELL_SIZE
}

/// The most megabytes that the props in sight of any one place take, or an error if some place is
/// over a limit.
fn peak_megabytes_in_sight(level: &Level, file: &LoadedFile) -> Result<f32, Problem> {
    let (cells, all_shared_bytes) = cell_costs(level);
    let mut peak = 0.0_f32;
    for (viewpoint, cost) in costs_in_sight(&cells) {
        let megabytes = (cost.own_bytes + cost.shared_bytes.min(all_shared_bytes)) / 1e6;
        let excess = if megabytes > MAX_MEGABYTES_IN_SIGHT {
            format!(
                "would take about {megabytes:.0} MB to draw; the limit is {MAX_MEGABYTES_IN_SIGHT}"
            )
        } else if cost.triangles > MAX_TRIANGLES_IN_SIGHT {
            let millions = cost.triangles / 1e6;
            let limit = MAX_TRIANGLES_IN_SIGHT / 1e6;
            format!("have about {millions:.0} million triangles; the limit is {limit}")
        } else {
            peak = peak.max(megabytes);
            continue;
        };
        let Vec2 { x, y } = densest_place(&cells, viewpoint);
        let message = format!("the trees and props in sight of [{x}, {y}] {excess}");
        let help = "use fewer or simpler ones there, or spread them out";
        let table = if level.file.prop.is_empty() { "/forest" } else { "/prop" };
        return Err(file.at(table).problem(message).help(help));
    }
    Ok(peak)
}
