//! The view with no window: draws one moment at a time into a picture.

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
    CarMirror, MainCamera, RenderFailure, RenderState, ViewOptions, Viewpoint, engine, readback,
    render_errors,
};
use crate::{
    level::spec::Beams,
    mirror::{Mirror, Picture},
};

/// Frames in which a new scene is built, its shaders are compiled and its targets find their size.
const SETTLING: u32 = 4;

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

#[derive(Debug, Serialize)]
pub struct MirrorGeometry {
    pub name: String,
    pub corners: [Vec3; 4],
    pub radius: Option<f32>,
    /// Zero while the mirror is not drawn.
    pub target: UVec2,
}

impl HeadlessRenderer {
    /// Pixels along either side of the largest picture.
    pub const LARGEST: u32 = 8192;

    pub fn new(size: UVec2, options: ViewOptions) -> Result<Self> {
        Self::with(size, options, engine::plugins(), engine::night_view)
    }

    /// With other plugins, and a `view` that adds [`super::plugin`] and some other shading.
    pub fn with(
        size: UVec2,
        options: ViewOptions,
        plugins: PluginGroupBuilder,
        view: fn(&mut App),
    ) -> Result<Self> {
        engine::Adapter::find()?;
        let mut app = App::new();
        app.add_plugins(engine::windowless(plugins)).insert_resource(options);
        app.add_plugins((render_errors::plugin, view));
        app.finish();
        app.cleanup();
        engine::single_threaded(&mut app);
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
            size.min_element() >= 1 && size.max_element() <= Self::LARGEST,
            "a picture's sides must be from 1 to {} pixels",
            Self::LARGEST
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

    /// Draws a moment until nothing is left from before it.
    pub fn settle(&mut self, render_state: &RenderState) -> Result<()> {
        (0..SETTLING).try_for_each(|_| self.draw(render_state.clone()))
    }

    /// The very next frame, as a game that had just moved on to `stage` would show it.
    pub fn next_frame(&mut self, render_state: RenderState) -> Result<RgbImage> {
        self.draw(render_state)?;
        let renderer =
            self.apps.sub_apps.get(&RenderApp.intern()).context("there is no renderer")?;
        let picture = readback::read(renderer.world(), &self.target);
        self.check()?;
        picture
    }

    pub fn screenshot(&mut self, render_state: RenderState) -> Result<RgbImage> {
        self.settle(&render_state)?;
        self.next_frame(render_state)
    }

    /// Of the frame that was drawn last.
    pub fn geometry(&mut self) -> Result<Geometry> {
        let world = self.apps.main.world_mut();
        let render_state =
            world.get_resource::<RenderState>().context("nothing has been drawn")?.clone();
        let (mut cameras, mut glass) = (
            world.query_filtered::<(&Camera, &GlobalTransform), With<MainCamera>>(),
            world.query::<(&CarMirror, &Mirror, &GlobalTransform, Option<&Picture>)>(),
        );
        let mut mirrors: Vec<_> = glass
            .iter(world)
            .filter(|it| render_state.snapshot.mirrors[it.0.0] != crate::sim::MirrorCondition::Gone)
            .collect();
        mirrors.sort_by_key(|it| it.0.0);
        let describe = |(index, mirror, pose, picture): (
            &CarMirror,
            &Mirror,
            &GlobalTransform,
            Option<&Picture>,
        )| MirrorGeometry {
            name: render_state.level().player.car.mirror[index.0].name.clone(),
            corners: mirror.glass.corners().map(|corner| pose.transform_point(corner)),
            radius: mirror.glass.radius,
            target: picture
                .filter(|it| world.get::<Camera>(it.camera).is_some_and(|camera| camera.is_active))
                .map_or(UVec2::ZERO, |it| it.size),
        };
        let lit = render_state.snapshot.pursuers().filter(|state| state.beams != Beams::Dark);
        let (camera, pose) = cameras.single(world)?;
        Ok(Geometry {
            size: camera.physical_target_size().unwrap_or_default(),
            eye: pose.translation(),
            clip_from_world: camera.clip_from_view() * pose.to_matrix().inverse(),
            mirrors: mirrors.into_iter().map(describe).collect(),
            headlights: lit
                .flat_map(|state| {
                    render_state.level().car(state.id).headlamps().map(|lamp| state.to_world(lamp))
                })
                .collect(),
        })
    }
}
