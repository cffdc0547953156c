//! What camera mirrors and ground reflections share: the viewer, the render target and the
//! off-axis projection.

use bevy::{
    camera::{CameraProjection, Hdr, RenderTarget, SubCameraView, visibility::RenderLayers},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    ecs::system::SystemParam,
    math::Vec3A,
    prelude::*,
    render::render_resource::TextureFormat,
    transform::helper::TransformHelper,
};

use super::{DIRECT_LAYER, REFLECTED_LAYER, SURFACE_LAYER};

/// Marks the main camera, which looks at the mirrors. There must be one, with a perspective
/// projection.
#[derive(Component, Default)]
#[require(RenderLayers::from_layers(&[DIRECT_LAYER, SURFACE_LAYER]))]
pub struct Viewer;

/// Marks the cameras that the plugin spawns, each a child of its mirror.
#[derive(Component)]
pub struct MirrorCamera;

/// The picture that a mirror's camera draws, in linear HDR. The plugin puts this on the mirror.
#[derive(Component, Clone, Debug)]
pub struct Picture {
    /// The render target.
    pub image: Handle<Image>,
    /// Its size in pixels.
    pub size: UVec2,
    /// The camera that draws it.
    pub camera: Entity,
}

impl Picture {
    /// Gives `mirror` a picture of this size, and returns its camera, which is spawned on first
    /// use.
    pub(super) fn create_or_resize(
        existing: Option<Mut<Self>>,
        commands: &mut Commands,
        images: &mut Assets<Image>,
        mirror: Entity,
        size: UVec2,
    ) -> Entity {
        if let Some(mut picture) = existing {
            if picture.size != size {
                replace_or_add(images, Some(&picture.image), new_render_target(size));
                picture.size = size;
            }
            return picture.camera;
        }
        let image = images.add(new_render_target(size));
        let output = (
            RenderTarget::Image(image.clone().into()),
            Hdr,
            Tonemapping::None,
            DebandDither::Disabled,
        );
        let camera = (
            MirrorCamera,
            Camera3d::default(),
            Camera { order: -1, ..default() },
            output,
            RenderLayers::layer(REFLECTED_LAYER),
        );
        let camera = commands.spawn((camera, ChildOf(mirror))).id();
        commands.entity(mirror).insert(Self { image, size, camera });
        camera
    }
}

/// An HDR render target with no copy of its pixels on the CPU.
fn new_render_target(size: UVec2) -> Image {
    Image {
        data: None,
        copy_on_resize: false,
        ..Image::new_target_texture(size.x, size.y, TextureFormat::Rgba16Float, None)
    }
}

/// Replaces the asset behind `old`, or adds a new asset if there is no handle yet.
pub(super) fn replace_or_add<A: Asset>(
    assets: &mut Assets<A>,
    old: Option<&Handle<A>>,
    asset: A,
) -> Handle<A> {
    let handle = old.cloned().unwrap_or_else(|| assets.reserve_handle());
    // This fails only if the handle's asset has been dropped, which holding the handle prevents.
    assets.insert(&handle, asset).ok();
    handle
}

/// An off-axis perspective projection with an oblique near plane and infinite reverse depth.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct OffAxisProjection {
    /// The edges of the picture in view space, at a distance of 1 from the camera.
    pub window: Rect,
    /// The near plane in view space, as normal and offset, positive on the side that is drawn.
    pub plane: Vec4,
    /// The far distance that is reported for culling. The matrix does not use it.
    pub far: f32,
}

impl CameraProjection for OffAxisProjection {
    fn get_clip_from_view(&self) -> Mat4 {
        let size = self.window.size();
        let middle = self.window.center();
        let w = Vec4::NEG_Z;
        // Depth is 1 on the plane and falls with distance beyond it. It is scaled so that it does
        // not pass 0 in the direction that leaves the plane fastest, which is through a corner.
        let corners = [
            self.window.min,
            self.window.max,
            vec2(self.window.min.x, self.window.max.y),
            vec2(self.window.max.x, self.window.min.y),
        ];
        let steepest = corners
            .map(|corner| self.plane.truncate().dot(corner.extend(-1.0)))
            .into_iter()
            .fold(1e-3, f32::max);
        let [x, y] =
            [(Vec4::X, 0), (Vec4::Y, 1)].map(|(axis, i)| (axis - w * middle[i]) * 2.0 / size[i]);
        Mat4::from_cols(x, y, w - self.plane / steepest, w).transpose()
    }

    fn get_clip_from_view_for_sub(&self, _: &SubCameraView) -> Mat4 {
        self.get_clip_from_view()
    }

    fn update(&mut self, _: f32, _: f32) {}

    fn far(&self) -> f32 {
        self.far
    }

    fn get_frustum_corners(&self, near: f32, far: f32) -> [Vec3A; 8] {
        let Rect { min, max } = self.window;
        let corners = [vec2(max.x, min.y), max, vec2(min.x, max.y), min];
        std::array::from_fn(|i| {
            let depth = [near, far][i / 4];
            (corners[i % 4] * depth.abs()).extend(depth).into()
        })
    }
}

/// The [`Viewer`]'s camera in this frame.
pub(super) struct ViewInfo {
    pub pose: GlobalTransform,
    pub clip_from_view: Mat4,
    pub clip_from_world: Mat4,
    /// The size of the viewport in physical pixels.
    pub pixels: Vec2,
    pub far: f32,
    pub layers: RenderLayers,
}

/// Reads the [`Viewer`], and entities' poses and visibility, before Bevy has propagated them.
#[derive(SystemParam)]
pub(super) struct ViewerParam<'w, 's> {
    viewer: Query<
        'w,
        's,
        (Entity, &'static Camera, &'static Projection, &'static RenderLayers),
        With<Viewer>,
    >,
    transforms: TransformHelper<'w, 's>,
    parents: Query<'w, 's, &'static ChildOf>,
    visibilities: Query<'w, 's, &'static Visibility>,
}

impl ViewerParam<'_, '_> {
    /// Computes an entity's global transform for this frame.
    pub fn pose(&self, entity: Entity) -> GlobalTransform {
        self.transforms.compute_global_transform(entity).unwrap_or_default()
    }

    /// Computes whether an entity is visible in this frame, from its own and its ancestors'
    /// settings.
    pub fn is_visible(&self, entity: Entity) -> bool {
        let lineage = [entity].into_iter().chain(self.parents.iter_ancestors(entity));
        let mut settings = lineage.filter_map(|it| self.visibilities.get(it).ok());
        settings.find(|it| **it != Visibility::Inherited) != Some(&Visibility::Hidden)
    }

    /// `None` unless there is exactly one viewer and its viewport has an area.
    pub fn view_info(&self) -> Option<ViewInfo> {
        let (entity, camera, projection, layers) = self.viewer.single().ok()?;
        let pixels =
            camera.physical_viewport_size().filter(|size| size.min_element() > 0)?.as_vec2();
        let pose = self.pose(entity);
        let mut projection = projection.clone();
        projection.update(pixels.x, pixels.y);
        let clip_from_view = projection.get_clip_from_view();
        let clip_from_world = clip_from_view * pose.to_matrix().inverse();
        Some(ViewInfo {
            pose,
            clip_from_view,
            clip_from_world,
            pixels,
            far: projection.far(),
            layers: layers.clone(),
        })
    }
}

impl ViewInfo {
    /// The tangents of half the horizontal and half the vertical field of view.
    pub fn half_field(&self) -> Vec2 {
        vec2(self.clip_from_view.x_axis.x, self.clip_from_view.y_axis.y).recip()
    }
}
