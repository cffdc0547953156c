//! Runs the view without a window, drawing one frame at a time into an image. Screenshots, films,
//! benchmarks and tests use it.

use anyhow::{Context, Result, ensure};
use bevy::{
    app::{AppLabel, PluginGroupBuilder, SubApps},
    camera::RenderTarget,
    prelude::*,
    render::{
        RenderApp,
        render_resource::{PollType, TextureFormat, TextureUsages},
        renderer::RenderDevice,
    },
};
use image::RgbImage;
use serde::Serialize;

use super::{
    Adapter, CarMirror, MainCamera, RenderFailure, RenderState, ViewOptions, Viewpoint, bevy_setup,
    readback, render_errors,
};
use crate::{
    level::spec::Beams,
    mirror::{Mirror, Picture},
    sim::MirrorCondition,
};

/// The number of frames needed to build a new scene, compile its shaders and size its render
/// targets.
const SETTLING_FRAMES: u32 = 4;

/// A Bevy app with no window, which draws only when it is asked to.
pub struct HeadlessRenderer {
    apps: SubApps,
    target: Handle<Image>,
}

/// A frame's geometry in world space, as `shot --json` prints it.
#[derive(Debug, Serialize)]
pub struct Geometry {
    pub size: UVec2,
    pub eye: Vec3,
    pub clip_from_world: Mat4,
    pub mirrors: Vec<MirrorGeometry>,
    pub headlights: Vec<Vec3>,
}

/// One mirror's part of a [`Geometry`].
#[derive(Debug, Serialize)]
pub struct MirrorGeometry {
    pub name: String,
    pub corners: [Vec3; 4],
    pub radius: Option<f32>,
    /// The size of its render target in pixels, or zero while the mirror is not drawn.
    pub target: UVec2,
}

impl HeadlessRenderer {
    /// The greatest width or height of the image, in pixels.
    pub const MAX_SIDE: u32 = 8192;

    pub fn new(size: UVec2, options: ViewOptions) -> Result<Self> {
        Self::with(size, options, bevy_setup::plugins(), bevy_setup::night_view)
    }

    /// Like [`Self::new`], but with custom plugins. `view` must add [`super::plugin()`] and its own
    /// shading.
    pub fn with(
        size: UVec2,
        options: ViewOptions,
        plugins: PluginGroupBuilder,
        view: fn(&mut App),
    ) -> Result<Self> {
        Adapter::find()?;
        let mut app = App::new();
        app.add_plugins(bevy_setup::windowless(plugins)).insert_resource(options);
        app.add_plugins((render_errors::plugin, view));
        app.finish();
        app.cleanup();
        bevy_setup::single_threaded(&mut app);
        let mut renderer = Self { apps: std::mem::take(app.sub_apps_mut()), target: default() };
        renderer.resize(size)?;
        Ok(renderer)
    }

    pub fn world(&mut self) -> &mut World {
        self.apps.main.world_mut()
    }

    pub fn options(&mut self) -> Mut<'_, ViewOptions> {
        self.world().resource_mut()
    }

    pub fn look_from(&mut self, viewpoint: Viewpoint) {
        self.world().insert_resource(viewpoint);
    }

    pub fn resize(&mut self, size: UVec2) -> Result<()> {
        ensure!(
            size.min_element() >= 1 && size.max_element() <= Self::MAX_SIDE,
            "an image's width and height must be from 1 to {} pixels",
            Self::MAX_SIDE
        );
        let world = self.apps.main.world_mut();
        let mut target =
            Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        self.target = world.resource_mut::<Assets<Image>>().add(target);
        let camera = world.query_filtered::<Entity, With<MainCamera>>().single(world)?;
        world.entity_mut(camera).insert(RenderTarget::Image(self.target.clone().into()));
        Ok(())
    }

    /// Draws one frame, and waits until it is done.
    pub fn draw(&mut self, render_state: RenderState) -> Result<()> {
        self.world().insert_resource(render_state);
        self.redraw()
    }

    fn redraw(&mut self) -> Result<()> {
        self.apps.update();
        self.world().resource::<RenderDevice>().wgpu_device().poll(PollType::wait_indefinitely())?;
        self.check()
    }

    fn check(&self) -> Result<()> {
        self.apps.main.world().resource::<RenderFailure>().check()
    }

    /// Draws the same state repeatedly, until nothing from earlier frames affects the image.
    pub fn settle(&mut self, render_state: &RenderState) -> Result<()> {
        (0..SETTLING_FRAMES).try_for_each(|_| self.draw(render_state.clone()))
    }

    /// Draws one frame without settling and returns it: what the game would show just after moving
    /// on to `render_state`.
    pub fn next_frame(&mut self, render_state: RenderState) -> Result<RgbImage> {
        self.draw(render_state)?;
        let renderer =
            self.apps.sub_apps.get(&RenderApp.intern()).context("there is no renderer")?;
        let image = readback::read(renderer.world(), &self.target);
        self.check()?;
        image
    }

    /// Settles on `render_state`, and returns its image.
    pub fn screenshot(&mut self, render_state: RenderState) -> Result<RgbImage> {
        self.settle(&render_state)?;
        self.next_frame(render_state)
    }

    /// The geometry of the frame that was drawn last.
    pub fn geometry(&mut self) -> Result<Geometry> {
        let world = self.apps.main.world_mut();
        let render_state =
            world.get_resource::<RenderState>().context("nothing has been drawn")?.clone();
        let mut cameras = world.query_filtered::<(&Camera, &GlobalTransform), With<MainCamera>>();
        let mirrors = mirror_geometry(world, &render_state);
        let lit = render_state.snapshot.pursuers().filter(|state| state.beams != Beams::Dark);
        let (camera, pose) = cameras.single(world)?;
        Ok(Geometry {
            size: camera.physical_target_size().unwrap_or_default(),
            eye: pose.translation(),
            clip_from_world: camera.clip_from_view() * pose.to_matrix().inverse(),
            mirrors,
            headlights: lit
                .flat_map(|state| {
                    state
                        .working_headlamps(render_state.level().car(state.id))
                        .map(|lamp| state.to_world(lamp))
                })
                .collect(),
        })
    }
}

/// Describes each mirror that the player's car still has, in the order of the car's file.
fn mirror_geometry(world: &mut World, render_state: &RenderState) -> Vec<MirrorGeometry> {
    let mut query = world.query::<(&CarMirror, &Mirror, &GlobalTransform, Option<&Picture>)>();
    let mut mirrors: Vec<_> = query
        .iter(world)
        .filter(|(index, ..)| render_state.snapshot.mirrors[index.0] != MirrorCondition::Gone)
        .collect();
    mirrors.sort_by_key(|(index, ..)| index.0);
    mirrors
        .into_iter()
        .map(|(index, mirror, pose, picture)| MirrorGeometry {
            name: render_state.level().player.car.mirror[index.0].name.clone(),
            corners: mirror.glass.corners().map(|corner| pose.transform_point(corner)),
            radius: mirror.glass.radius,
            target: picture
                .filter(|it| world.get::<Camera>(it.camera).is_some_and(|camera| camera.is_active))
                .map_or(UVec2::ZERO, |it| it.size),
        })
        .collect()
}
