//! The night material, which draws everything at every quality.
//!
//! It has a render pass of its own in place of `bevy_pbr`'s. Bevy still culls, keeps the meshes and
//! runs the cameras; this pass sorts what is left from front to back and draws it with one uniform
//! block and one instance buffer. A mirror then costs one pass, straight into its target, where
//! Bevy's own path adds light clustering, mesh preprocessing and a copy for each camera.

mod copies;
mod extract;
mod grain;
mod pass;
mod pipeline;
mod shader_warmup;
mod triangle_cull;

use bevy::{
    core_pipeline::upscaling::upscaling,
    ecs::schedule::{ScheduleBuildSettings, ScheduleLabel},
    post_process::bloom::bloom,
    prelude::*,
    render::{Render, RenderApp, RenderStartup, RenderSystems},
    ui_render::ui_pass,
};
use bytemuck::{Pod, Zeroable};

pub use copies::{Copies, Placement};
pub use grain::mipmapped;
pub use triangle_cull::Triangles;

use super::{Quality, ViewSystems};

/// How many lamps light the scene at once, at the most.
pub const MOST_LAMPS: usize = 8;

/// The ways in which the material can be drawn, in the order in which they are. Cheap surfaces
/// and near ones go first, so that the depth test spares the costly ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ShaderKind {
    Cabin,
    /// A mirror. `knobs.x` is 1 if it is cracked, and `knobs.zw` is its size.
    Glass,
    /// Trees, props and cars. `knobs` switch the four lamp channels.
    Solid,
    /// The same with a picture, cut out by its alpha.
    Textured,
    Road,
    Ground,
    Sky,
    /// `knobs` is the picture's crop; `tint` is strength and presence.
    Pool,
    /// A picture that is blended by its alpha, so that small letters stay smooth.
    Lettering,
    /// A lamp's glow, which faces each camera. `tint.w` is the lamp's radius; `knobs` are how
    /// narrow its beam is, its height above the ground, and the reach and strength of its halo.
    Glow,
    Rain,
    /// `knobs` are the wipers' reach, their sweep, and the rain.
    Windscreen,
    /// Dazzle in the eye: a glow that nothing hides.
    Glare,
}

impl ShaderKind {
    const ALL: [Self; Self::Glare as usize + 1] = {
        use ShaderKind::*;
        [
            Cabin, Glass, Solid, Textured, Road, Ground, Sky, Pool, Lettering, Glow, Rain,
            Windscreen, Glare,
        ]
    };

    pub fn is_opaque(self) -> bool {
        self < Self::Sky
    }

    /// Whether its triangles stand where its [`Triangles`] say: neither placed by its shader nor animated.
    fn is_rigid(self) -> bool {
        matches!(self, Self::Cabin | Self::Solid | Self::Road | Self::Ground)
    }

    /// Whether its shader can draw it in a duplicate room.
    fn has_twin(self) -> bool {
        (Self::Solid..=Self::Sky).contains(&self) || matches!(self, Self::Lettering | Self::Glow)
    }
}

/// Draws an entity's mesh with the night material.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct NightMaterial {
    pub kind: ShaderKind,
    pub tint: Vec4,
    pub knobs: Vec4,
    pub picture: Option<Handle<Image>>,
}

impl NightMaterial {
    /// Whether it can do without the costly part of its shader: a mirror's cracks, or the fallback
    /// of a pool that has all of its picture. A software renderer takes both sides of a branch.
    fn is_plain(&self, role: CameraRole) -> bool {
        match self.kind {
            ShaderKind::Glass => self.knobs.x == 0.0,
            ShaderKind::Pool => role == CameraRole::Screen && self.tint.y == 1.0,
            _ => false,
        }
    }
}

impl From<ShaderKind> for NightMaterial {
    fn from(kind: ShaderKind) -> Self {
        Self { kind, tint: Vec4::ONE, knobs: Vec4::ZERO, picture: None }
    }
}

/// What a camera draws with the night material.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CameraRole {
    /// The finished picture, tone-mapped.
    Screen,
    /// Linear HDR, for a mirror to show.
    Reflection,
    /// Distances from a lamp.
    Shadow,
}

/// One of the shaders that the material has at a given quality.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Variant {
    kind: ShaderKind,
    role: CameraRole,
    /// See [`NightMaterial::is_plain`].
    plain: bool,
    /// Whether it is drawn in a duplicate room.
    twin: bool,
}

impl Variant {
    /// Also those that are never used.
    fn all() -> impl Iterator<Item = Self> {
        let ways = [(false, false), (true, false), (false, true)];
        [CameraRole::Shadow, CameraRole::Reflection, CameraRole::Screen].into_iter().flat_map(
            move |role| {
                ShaderKind::ALL.into_iter().flat_map(move |kind| {
                    ways.map(|(plain, twin)| Self { kind, role, plain, twin })
                })
            },
        )
    }
}

/// The schedule of a [`CameraRole::Screen`] camera.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct ScreenPass;

/// The schedule of the other cameras.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct OffscreenPass;

/// `Lamp` in `night.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Lamp {
    /// Where it is, and how narrow its beam is from side to side.
    pub at: Vec4,
    /// Where it points, and how narrow its beam is from top to bottom.
    pub way: Vec4,
    /// Its own up, and how much light passes above the cut-off of a dipped beam.
    pub up: Vec4,
    /// Its light, and how much of that the fog shows.
    pub color: Vec4,
}

/// `Scene` in `night.wgsl`: what all cameras share in a frame.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Scene {
    /// The first two cast shadows, where the quality has them.
    pub lamps: [Lamp; MOST_LAMPS],
    /// Visibility, the distance at which the world is lost in the haze, rain, and seconds.
    pub air: Vec4,
    /// The player's velocity, which slants the rain, and the exposure.
    pub motion: Vec4,
    /// In the car's own space: the lamp that shines into the cabin, and the strength of the bar.
    pub intruder: Vec4,
    /// Its light.
    pub intruder_color: Vec4,
    /// The rear window's bottom right and top right corners.
    pub rear_window: [Vec4; 2],
    /// The middle of the mirror that throws the bar of light, and half its width.
    pub bar: Vec4,
    /// The middle of the dials, and how brightly the car's own lamps are lit.
    pub dash: Vec4,
    /// The light that street lamps let fall into the cabin.
    pub overhead: Vec4,
    /// The pose of the player's car.
    pub car: Mat4,
}

#[derive(Resource, Clone, Default)]
pub struct Night {
    pub scene: Scene,
    pub quality: Quality,
    pub shadows: [Option<Handle<Image>>; 2],
    warmup_draw: Option<shader_warmup::WarmupDraw>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Night>().init_resource::<shader_warmup::ShaderWarmup>().add_systems(
        Update,
        (
            shader_warmup::plan.in_set(ViewSystems::Build),
            shader_warmup::next_draw.in_set(ViewSystems::Light),
        ),
    );
    let shaders = pipeline::Shaders::load(&mut app.world_mut().resource_mut());
    let grain = grain::Grain(app.world_mut().resource_mut::<Assets<Image>>().add(grain::image()));
    let Some(render) = app.get_sub_app_mut(RenderApp) else { return };
    for mut schedule in [Schedule::new(ScreenPass), Schedule::new(OffscreenPass)] {
        schedule.set_build_settings(ScheduleBuildSettings {
            auto_insert_apply_deferred: false,
            ..default()
        });
        render.add_schedule(schedule);
    }
    render
        .insert_resource(shaders)
        .insert_resource(grain)
        .init_resource::<extract::Frame>()
        .add_systems(RenderStartup, pass::start)
        .add_systems(ExtractSchedule, extract::extract)
        .add_systems(Render, pass::prepare.in_set(RenderSystems::PrepareBindGroups))
        .add_systems(ScreenPass, (pass::draw, bloom, ui_pass, upscaling).chain())
        .add_systems(OffscreenPass, pass::draw);
}
