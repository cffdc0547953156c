//! A glTF model as plain data: textured triangles, each vertex bound to the nodes that move it.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use bevy::{
    math::{Mat4, Quat, Vec2, Vec3, Vec4},
    transform::components::Transform,
};
use gltf::{
    Gltf, Semantic,
    accessor::{DataType, Dimensions},
    animation::{Interpolation, Property, util::ReadOutputs},
    mesh::Mode,
};
use image::RgbaImage;

use super::decode_picture;

const MOST_VERTICES: usize = 500_000;
const MOST_NODES: usize = 4096;
const MOST_TEXTURES: usize = 16;
/// Metres from its origin that a model may reach.
const LARGEST: f32 = 1000.0;

/// Triangles that share a material.
#[derive(Debug)]
pub struct Piece {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Vec3>,
    pub indices: Vec<u32>,
    /// Indexes [`Model::textures`].
    pub texture: Option<usize>,
    pub glow: f32,
    /// The nodes that move it, each with its inverse bind matrix.
    bones: Vec<(usize, Mat4)>,
    /// For each vertex, four of `bones` and their weights. Empty where the first bone has it all.
    skin: Vec<([u16; 4], [f32; 4])>,
}

#[derive(Debug)]
struct Channel {
    node: usize,
    property: Property,
    stepped: bool,
    keys: Vec<(f32, Vec4)>,
}

#[derive(Debug, Default)]
pub struct Model {
    pub pieces: Vec<Piece>,
    pub textures: Vec<RgbaImage>,
    /// The least and greatest corner of each piece at rest.
    pub boxes: Vec<[Vec3; 2]>,
    rest: Vec<Transform>,
    /// Each node of the scene after its parent.
    order: Vec<(usize, Option<usize>)>,
    channels: Vec<Channel>,
    duration: f32,
}

type Beside<'a> = &'a mut dyn FnMut(&str) -> Result<Arc<[u8]>, String>;

fn fetch(uri: &str, beside: Beside) -> Result<Arc<[u8]>, String> {
    match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        Some((_, data)) => {
            BASE64_STANDARD.decode(data).map(Arc::from).map_err(|error| error.to_string())
        }
        None => beside(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    }
}

/// The reader trusts an accessor's type and extent, so they are checked first.
fn sound(
    accessor: Option<gltf::Accessor>,
    shapes: &[Dimensions],
    types: &[DataType],
    buffers: &[Arc<[u8]>],
) -> Result<(), String> {
    let Some(accessor) = accessor else { return Ok(()) };
    let fits = accessor.view().is_some_and(|view| {
        let (stride, count) = (view.stride().unwrap_or(accessor.size()), accessor.count());
        (1..=3 * MOST_VERTICES).contains(&count)
            && stride >= accessor.size()
            && accessor.offset().saturating_add(stride * (count - 1) + accessor.size())
                <= view.length()
            && view.offset().saturating_add(view.length()) <= buffers[view.buffer().index()].len()
    });
    let usable = fits
        && accessor.sparse().is_none()
        && shapes.contains(&accessor.dimensions())
        && types.contains(&accessor.data_type());
    usable.then_some(()).ok_or_else(|| {
        format!("accessor {} is sparse, of the wrong type, or outside its buffer", accessor.index())
    })
}

const FLOAT: &[DataType] = &[DataType::F32];
const SMALL_OR_FLOAT: &[DataType] = &[DataType::U8, DataType::U16, DataType::F32];

impl Model {
    /// `beside` reads a file by its path from the model.
    pub(super) fn load(bytes: &[u8], beside: Beside) -> Result<Self, String> {
        let Gltf { document, blob } = parse(bytes)?;
        let buffer = |buffer: gltf::Buffer| match buffer.source() {
            gltf::buffer::Source::Bin => {
                blob.as_deref().map(Arc::from).ok_or("it has no binary chunk".to_owned())
            }
            gltf::buffer::Source::Uri(uri) => fetch(uri, beside),
        };
        let buffers = document.buffers().map(buffer).collect::<Result<Vec<_>, _>>()?;
        if document.nodes().len() > MOST_NODES || document.images().len() > MOST_TEXTURES {
            return Err(format!("it has over {MOST_NODES} nodes or {MOST_TEXTURES} images"));
        }
        let mut model = Self::default();
        for image in &document.as_json().images {
            let view = image.buffer_view.and_then(|view| document.views().nth(view.value()));
            let bytes = match (&image.uri, view) {
                (Some(uri), _) => fetch(uri, beside)?,
                (None, view) => view
                    .and_then(|view| {
                        buffers[view.buffer().index()].get(view.offset()..)?.get(..view.length())
                    })
                    .ok_or("an image lies outside its buffer")?
                    .into(),
            };
            model.textures.push(decode_picture(&bytes)?.into_rgba8());
        }
        model.rest = (document.nodes().map(|node| node.transform().decomposed()))
            .map(|(at, turn, scale)| Transform {
                translation: at.into(),
                rotation: Quat::from_array(turn),
                scale: scale.into(),
            })
            .collect();
        let scene =
            document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?;
        let mut waiting: Vec<_> = scene.nodes().map(|node| (node, None)).collect();
        while let Some((node, parent)) = waiting.pop() {
            if model.order.len() == model.rest.len() {
                return Err("its nodes do not form a tree".into());
            }
            model.order.push((node.index(), parent));
            waiting.extend(node.children().map(|child| (child, Some(node.index()))));
            for primitive in node
                .mesh()
                .iter()
                .flat_map(|mesh| mesh.primitives())
                .filter(|it| it.mode() == Mode::Triangles)
            {
                model.pieces.push(Piece::read(&node, &primitive, &buffers)?);
                if model
                    .pieces
                    .iter()
                    .map(|piece| piece.positions.len().max(piece.indices.len() / 3))
                    .sum::<usize>()
                    > MOST_VERTICES
                {
                    return Err(format!("it has over {MOST_VERTICES} vertices or triangles"));
                }
            }
        }
        if let Some(animation) = document.animations().next() {
            model.channels = animation
                .channels()
                .filter_map(|channel| Channel::read(&channel, &buffers).transpose())
                .collect::<Result<_, _>>()?;
            model.duration = model
                .channels
                .iter()
                .filter_map(|channel| channel.keys.last())
                .fold(0.0, |end, key| key.0.max(end));
        }
        let pose = model.pose(0.0);
        for piece in &model.pieces {
            let points: Vec<_> = piece.posed(&pose).map(|(at, _)| at).collect();
            if !points.iter().all(|at| at.length() <= LARGEST) {
                return Err(format!("it reaches over {LARGEST} m from its origin"));
            }
            model.boxes.push(
                points
                    .iter()
                    .fold([Vec3::MAX, Vec3::MIN], |[min, max], at| [min.min(*at), max.max(*at)]),
            );
        }
        Ok(model)
    }

    pub fn is_animated(&self) -> bool {
        self.duration > 0.0
    }

    /// Each node's matrix this many seconds into the looping animation. glTF faces +z and props
    /// face -z, so the model is turned round.
    pub fn pose(&self, seconds: f32) -> Vec<Mat4> {
        let mut local = self.rest.clone();
        let time = if self.is_animated() { seconds % self.duration } else { 0.0 };
        self.channels.iter().for_each(|channel| channel.apply(time, &mut local[channel.node]));
        let mut pose = vec![Mat4::IDENTITY; local.len()];
        let turned = Mat4::from_scale(Vec3::new(-1.0, 1.0, -1.0));
        for &(node, parent) in &self.order {
            pose[node] = parent.map_or(turned, |parent| pose[parent]) * local[node].to_matrix();
        }
        pose
    }
}

/// Parses and validates, first checking the two things on which the validator itself would panic.
fn parse(bytes: &[u8]) -> Result<Gltf, String> {
    let declared = bytes
        .strip_prefix(b"glTF")
        .and_then(|header| header.get(4..8)?.try_into().ok())
        .map(u32::from_le_bytes);
    if declared.is_some_and(|length| length < 12 || length as usize > bytes.len()) {
        return Err("it is cut short".into());
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let Gltf { document, blob } =
        Gltf::from_slice_without_validation(text).map_err(|error| error.to_string())?;
    let json = document.into_json();
    let mut attributes = json
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .flat_map(|primitive| primitive.attributes.values());
    let mut targets = json
        .animations
        .iter()
        .flat_map(|animation| &animation.channels)
        .map(|channel| &channel.target);
    if attributes.any(|accessor| accessor.value() >= json.accessors.len())
        || targets.any(|target| {
            target.node.value() >= json.nodes.len()
                || target.path == gltf::json::validation::Checked::Invalid
        })
    {
        return Err("it refers to an accessor, node or property that it does not have".into());
    }
    Ok(Gltf { document: gltf::Document::from_json(json).map_err(|error| error.to_string())?, blob })
}

impl Piece {
    fn read(
        node: &gltf::Node,
        primitive: &gltf::Primitive,
        buffers: &[Arc<[u8]>],
    ) -> Result<Self, String> {
        use Dimensions as D;
        sound(primitive.get(&Semantic::Positions), &[D::Vec3], FLOAT, buffers)?;
        sound(primitive.get(&Semantic::Normals), &[D::Vec3], FLOAT, buffers)?;
        sound(primitive.get(&Semantic::TexCoords(0)), &[D::Vec2], SMALL_OR_FLOAT, buffers)?;
        sound(primitive.get(&Semantic::Colors(0)), &[D::Vec3, D::Vec4], SMALL_OR_FLOAT, buffers)?;
        sound(
            primitive.get(&Semantic::Joints(0)),
            &[D::Vec4],
            &[DataType::U8, DataType::U16],
            buffers,
        )?;
        sound(primitive.get(&Semantic::Weights(0)), &[D::Vec4], SMALL_OR_FLOAT, buffers)?;
        sound(
            primitive.indices(),
            &[D::Scalar],
            &[DataType::U8, DataType::U16, DataType::U32],
            buffers,
        )?;
        let data = |buffer: gltf::Buffer| Some(&buffers[buffer.index()][..]);
        let reader = primitive.reader(data);
        let positions: Vec<_> =
            reader.read_positions().ok_or("a mesh has no positions")?.map(Vec3::from).collect();
        let count = positions.len();
        let mut indices: Vec<u32> = reader
            .read_indices()
            .map_or_else(|| (0..count as u32).collect(), |it| it.into_u32().collect());
        indices.truncate(indices.len() / 3 * 3);
        if indices.iter().any(|index| *index as usize >= count) {
            return Err("a mesh's index is past its last vertex".into());
        }
        let normals =
            reader.read_normals().map(|it| it.map(Vec3::from).collect()).unwrap_or_else(|| {
                let mut normals = vec![Vec3::ZERO; count];
                for triangle in indices.chunks_exact(3) {
                    let [a, b, c] = [0, 1, 2].map(|corner| positions[triangle[corner] as usize]);
                    triangle
                        .iter()
                        .for_each(|index| normals[*index as usize] += (b - a).cross(c - a));
                }
                normals
            });
        let material = primitive.material();
        let paint = material.pbr_metallic_roughness();
        let base = Vec3::from_slice(&paint.base_color_factor());
        let colors = reader.read_colors(0).map_or_else(
            || vec![base; count],
            |it| it.into_rgb_f32().map(|color| Vec3::from(color) * base).collect(),
        );
        let uvs = reader
            .read_tex_coords(0)
            .map_or_else(|| vec![Vec2::ZERO; count], |it| it.into_f32().map(Vec2::from).collect());
        let (mut bones, mut skin) = (vec![(node.index(), Mat4::IDENTITY)], Vec::new());
        if let (Some(rig), Some(joints), Some(weights)) =
            (node.skin(), reader.read_joints(0), reader.read_weights(0))
        {
            sound(rig.inverse_bind_matrices(), &[D::Mat4], FLOAT, buffers)?;
            let binds = rig
                .reader(data)
                .read_inverse_bind_matrices()
                .into_iter()
                .flatten()
                .map(|it| Mat4::from_cols_array_2d(&it));
            bones = rig
                .joints()
                .map(|joint| joint.index())
                .zip(binds.chain(std::iter::repeat(Mat4::IDENTITY)))
                .collect();
            skin = joints.into_u16().zip(weights.into_f32()).collect();
        }
        let bound = skin
            .iter()
            .all(|(joints, _)| joints.iter().all(|joint| usize::from(*joint) < bones.len()));
        if !bound
            || [normals.len(), colors.len(), uvs.len()] != [count; 3]
            || !(skin.is_empty() || skin.len() == count)
        {
            return Err("a mesh's attributes do not agree with each other".into());
        }
        let texture = paint.base_color_texture().map(|info| info.texture().source().index());
        Ok(Self {
            positions,
            normals,
            uvs,
            colors,
            indices,
            texture,
            glow: Vec3::from(material.emissive_factor()).max_element(),
            bones,
            skin,
        })
    }

    /// Each vertex's position and normal in a [`Model::pose`].
    pub fn posed(&self, pose: &[Mat4]) -> impl Iterator<Item = (Vec3, Vec3)> {
        let bones: Vec<_> = self.bones.iter().map(|(node, bind)| pose[*node] * *bind).collect();
        self.positions.iter().zip(&self.normals).enumerate().map(
            move |(index, (position, normal))| {
                let matrix = match self.skin.get(index) {
                    Some((joints, weights)) => joints
                        .iter()
                        .zip(weights)
                        .map(|(joint, weight)| bones[usize::from(*joint)] * *weight)
                        .sum(),
                    None => bones[0],
                };
                (
                    matrix.transform_point3(*position),
                    matrix.transform_vector3(*normal).normalize_or(Vec3::Y),
                )
            },
        )
    }
}

impl Channel {
    fn read(
        channel: &gltf::animation::Channel,
        buffers: &[Arc<[u8]>],
    ) -> Result<Option<Self>, String> {
        let (sampler, property) = (channel.sampler(), channel.target().property());
        let shape = match property {
            Property::MorphTargetWeights => return Ok(None),
            Property::Rotation => Dimensions::Vec4,
            _ => Dimensions::Vec3,
        };
        sound(Some(sampler.input()), &[Dimensions::Scalar], FLOAT, buffers)?;
        sound(Some(sampler.output()), &[shape], FLOAT, buffers)?;
        let reader = channel.reader(|buffer| Some(&buffers[buffer.index()][..]));
        let values: Vec<Vec4> = match reader.read_outputs() {
            Some(ReadOutputs::Translations(it) | ReadOutputs::Scales(it)) => {
                it.map(|it| Vec3::from(it).extend(0.0)).collect()
            }
            Some(ReadOutputs::Rotations(it)) => it.into_f32().map(Vec4::from).collect(),
            _ => Vec::new(),
        };
        // A cubic channel keeps a tangent on each side of each value; only the values are used.
        let stride = if sampler.interpolation() == Interpolation::CubicSpline { 3 } else { 1 };
        let keys: Vec<_> = reader
            .read_inputs()
            .into_iter()
            .flatten()
            .zip(values.into_iter().skip(stride / 2).step_by(stride))
            .collect();
        if keys.is_empty()
            || !keys.iter().all(|(time, value)| time.is_finite() && value.is_finite())
        {
            return Err("an animation has no keys, or keys that are not numbers".into());
        }
        Ok(Some(Self {
            node: channel.target().node().index(),
            property,
            stepped: sampler.interpolation() == Interpolation::Step,
            keys,
        }))
    }

    fn apply(&self, time: f32, node: &mut Transform) {
        let next = self.keys.partition_point(|key| key.0 <= time);
        let (from, to) =
            (self.keys[next.saturating_sub(1)], self.keys[next.min(self.keys.len() - 1)]);
        let share =
            if self.stepped || to.0 <= from.0 { 0.0 } else { (time - from.0) / (to.0 - from.0) };
        match self.property {
            Property::Rotation => {
                node.rotation = Quat::from_vec4(from.1).slerp(Quat::from_vec4(to.1), share)
            }
            Property::Scale => node.scale = from.1.lerp(to.1, share).truncate(),
            _ => node.translation = from.1.lerp(to.1, share).truncate(),
        }
    }
}
