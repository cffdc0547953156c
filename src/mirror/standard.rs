//! Materials for all three kinds of mirror, for a game whose scene uses `StandardMaterial`.
//! Rearview itself has a material of its own, so only the example and the benchmark use these.

use bevy::{
    asset::embedded_asset,
    light::{NotShadowCaster, cluster::ClusterConfig},
    mesh::MeshVertexBufferLayoutRef,
    pbr::{ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline},
    prelude::*,
    render::render_resource::{
        AsBindGroup, FrontFace, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
};

use super::{
    GroundMirror, GroundPicture, Mirror, MirrorCamera, MirrorPlugin, MirrorSystems, Picture,
    RoomMirror, Twin, camera::replace_or_add,
};

/// [`MirrorPlugin`], with materials for a scene made of `StandardMaterial`.
///
/// Bevy finds point and spot lights by a fragment's position on screen, and a twin is not where its
/// original is. Give the viewer `ClusterConfig::Single` if such lights fall in a duplicate room.
pub struct StandardMirrorPlugin;

impl Plugin for StandardMirrorPlugin {
    fn build(&self, app: &mut App) {
        embedded_asset!(app, "ground.wgsl");
        embedded_asset!(app, "twin.wgsl");
        let update_surface_materials = (update_glass_material, update_ground_material)
            .after(MirrorSystems::Cameras)
            .before(bevy::asset::AssetEventSystems);
        app.add_plugins((
            MirrorPlugin,
            MaterialPlugin::<GroundMaterial>::default(),
            MaterialPlugin::<TwinMaterial>::default(),
        ))
        .add_systems(PostUpdate, update_surface_materials)
        .add_systems(Update, update_twin_material)
        .register_required_components_with::<MirrorCamera, _>(|| ClusterConfig::Single);
    }
}

/// Blends a ground reflection's picture over the opaque ground. See `ground.wgsl`.
#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
struct GroundMaterial {
    #[uniform(0)]
    crop: Vec4,
    #[uniform(0)]
    strength: f32,
    #[texture(1)]
    #[sampler(2)]
    picture: Option<Handle<Image>>,
}

impl Material for GroundMaterial {
    fn fragment_shader() -> ShaderRef {
        "embedded://rearview/mirror/ground.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }
}

type TwinMaterial = ExtendedMaterial<StandardMaterial, TwinExtension>;

/// Shows a twin only through its mirror, lit as its original is. See `twin.wgsl`.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct TwinExtension {
    /// The mirror, from [`RoomMirror::reflector`].
    #[uniform(100)]
    reflector: [Vec4; 3],
}

impl MaterialExtension for TwinExtension {
    fn fragment_shader() -> ShaderRef {
        "embedded://rearview/mirror/twin.wgsl".into()
    }

    fn enable_prepass() -> bool {
        false
    }

    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        // A twin's transform is a reflection, which reverses the winding of its triangles.
        descriptor.primitive.front_face = FrontFace::Cw;
        Ok(())
    }
}

/// Gives each [`Mirror`] an unlit material that shows its picture. A material keeps the texture
/// that it was made with, so a resized picture needs a new material.
fn update_glass_material(
    mut commands: Commands,
    mirrors: Query<(Entity, &Picture), (With<Mirror>, Changed<Picture>)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (entity, picture) in &mirrors {
        let glass = StandardMaterial {
            base_color_texture: Some(picture.image.clone()),
            unlit: true,
            fog_enabled: false,
            ..default()
        };
        commands.entity(entity).insert((MeshMaterial3d(materials.add(glass)), NotShadowCaster));
    }
}

/// Rebuilds a [`GroundMirror`]'s material whenever its picture moves on screen or fades.
fn update_ground_material(
    mut commands: Commands,
    surfaces: Query<
        (
            Entity,
            &GroundMirror,
            &GroundPicture,
            Option<&Picture>,
            Option<&MeshMaterial3d<GroundMaterial>>,
        ),
        Changed<GroundPicture>,
    >,
    mut materials: ResMut<Assets<GroundMaterial>>,
) {
    for (entity, surface, placement, picture, handle) in &surfaces {
        let material = GroundMaterial {
            crop: placement.crop,
            strength: surface.strength * placement.presence,
            picture: picture.map(|it| it.image.clone()),
        };
        commands.entity(entity).insert((
            MeshMaterial3d(replace_or_add(&mut materials, handle.map(|it| &it.0), material)),
            NotShadowCaster,
        ));
    }
}

/// Gives each twin a copy of its original's material, and refreshes the copy when that material or
/// the mirror changes.
fn update_twin_material(
    mut commands: Commands,
    twins: Query<(Entity, &Twin, Option<&MeshMaterial3d<TwinMaterial>>)>,
    originals: Query<Ref<MeshMaterial3d<StandardMaterial>>>,
    rooms: Query<(Ref<RoomMirror>, Ref<GlobalTransform>)>,
    standard_materials: Res<Assets<StandardMaterial>>,
    mut edits: MessageReader<AssetEvent<StandardMaterial>>,
    mut materials: ResMut<Assets<TwinMaterial>>,
) {
    let edits: Vec<_> = edits.read().collect();
    for (entity, twin, handle) in &twins {
        let Ok(original) = originals.get(twin.of) else { continue };
        let Ok((room, pose)) = rooms.get(twin.room) else { continue };
        let stale = original.is_changed()
            || room.is_changed()
            || pose.is_changed()
            || edits.iter().any(|edit| edit.is_modified(original.id()));
        let Some(base) =
            standard_materials.get(original.id()).filter(|_| stale || handle.is_none())
        else {
            continue;
        };
        let material = TwinMaterial {
            base: base.clone(),
            extension: TwinExtension { reflector: room.reflector(&pose) },
        };
        commands.entity(entity).insert((
            MeshMaterial3d(replace_or_add(&mut materials, handle.map(|it| &it.0), material)),
            NotShadowCaster,
        ));
    }
}
