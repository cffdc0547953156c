//! Shades all three kinds of mirror in a scene made of `StandardMaterial`.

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
    RoomMirror, Twin, camera::renew,
};

/// [`MirrorPlugin`], with materials for a scene made of `StandardMaterial`.
///
/// Bevy finds point and spot lights by where a fragment is on screen, which for a twin is not where
/// its original is. Give the viewer `ClusterConfig::Single` if such lights fall in a duplicate room.
pub struct StandardMirrorPlugin;

impl Plugin for StandardMirrorPlugin {
    fn build(&self, app: &mut App) {
        embedded_asset!(app, "ground.wgsl");
        embedded_asset!(app, "twin.wgsl");
        let shade = (update_glass_material, wet)
            .after(MirrorSystems::Cameras)
            .before(bevy::asset::AssetEventSystems);
        app.add_plugins((
            MirrorPlugin,
            MaterialPlugin::<GroundMaterial>::default(),
            MaterialPlugin::<TwinMaterial>::default(),
        ))
        .add_systems(PostUpdate, shade)
        .add_systems(Update, update_materials)
        .register_required_components_with::<MirrorCamera, _>(|| ClusterConfig::Single);
    }
}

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

type TwinMaterial = ExtendedMaterial<StandardMaterial, Reflector>;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Reflector {
    #[uniform(100)]
    frame: [Vec4; 3],
}

impl MaterialExtension for Reflector {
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
        descriptor.primitive.front_face = FrontFace::Cw;
        Ok(())
    }
}

/// A material keeps the texture that it was made with, so a resized picture needs a new one.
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

fn wet(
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
    for (entity, surface, placing, picture, handle) in &surfaces {
        let fresh = GroundMaterial {
            crop: placing.crop,
            strength: surface.strength * placing.presence,
            picture: picture.map(|it| it.image.clone()),
        };
        commands.entity(entity).insert((
            MeshMaterial3d(renew(&mut materials, handle.map(|it| &it.0), fresh)),
            NotShadowCaster,
        ));
    }
}

fn update_materials(
    mut commands: Commands,
    twins: Query<(Entity, &Twin, Option<&MeshMaterial3d<TwinMaterial>>)>,
    originals: Query<Ref<MeshMaterial3d<StandardMaterial>>>,
    rooms: Query<(Ref<RoomMirror>, Ref<GlobalTransform>)>,
    plain: Res<Assets<StandardMaterial>>,
    mut edits: MessageReader<AssetEvent<StandardMaterial>>,
    mut materials: ResMut<Assets<TwinMaterial>>,
) {
    let edits: Vec<_> = edits.read().collect();
    for (entity, twin, handle) in &twins {
        let (Ok(original), Ok((room, pose))) = (originals.get(twin.of), rooms.get(twin.room))
        else {
            continue;
        };
        let stale = original.is_changed()
            || room.is_changed()
            || pose.is_changed()
            || edits.iter().any(|edit| edit.is_modified(original.id()));
        let Some(base) = plain.get(original.id()).filter(|_| stale || handle.is_none()) else {
            continue;
        };
        let fresh = TwinMaterial {
            base: base.clone(),
            extension: Reflector { frame: room.reflector(&pose) },
        };
        commands.entity(entity).insert((
            MeshMaterial3d(renew(&mut materials, handle.map(|it| &it.0), fresh)),
            NotShadowCaster,
        ));
    }
}
