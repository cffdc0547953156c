//! A glTF model as plain data: textured triangles, each vertex bound to the nodes that move it.

mod animation;
mod data;
mod piece;
mod texture;

use std::sync::Arc;

use bevy::{
    math::{Mat4, Quat, Vec3},
    transform::components::Transform,
};
use gltf::{Document, Gltf, mesh::Mode};

use animation::AnimationChannel;
use data::{Beside, fetch, parse};
pub use piece::Piece;
pub use texture::Texture;

const MOST_VERTICES: usize = 500_000;
const MOST_NODES: usize = 4096;
const MOST_PIECES: usize = 4096;
const MOST_TEXTURES: usize = 16;
/// Metres from its origin that a model may reach.
const LARGEST: f32 = 1000.0;

#[derive(Debug, Default)]
pub struct Model {
    pub pieces: Vec<Piece>,
    pub textures: Vec<Texture>,
    /// The least and greatest corner of each piece at rest.
    pub boxes: Vec<[Vec3; 2]>,
    rest: Vec<Transform>,
    /// Each node of the scene after its parent.
    order: Vec<(usize, Option<usize>)>,
    channels: Vec<AnimationChannel>,
    duration: f32,
}

/// The memory that a level's models have taken. A small file can unpack to a great deal.
#[derive(Default)]
pub struct MemoryBudget(usize);

impl MemoryBudget {
    const MEGABYTES: usize = 512;

    fn take(&mut self, bytes: usize) -> Result<(), String> {
        self.0 += bytes;
        let over = || format!("the level's models unpack to over {} MB", Self::MEGABYTES);
        (self.0 <= Self::MEGABYTES << 20).then_some(()).ok_or_else(over)
    }
}

impl Model {
    /// `beside` reads a file by its path from the model.
    pub(super) fn load(
        bytes: &[u8],
        beside: Beside,
        budget: &mut MemoryBudget,
    ) -> Result<Self, String> {
        budget.take(0)?;
        let Gltf { document, blob } = parse(bytes)?;
        if document.nodes().len() > MOST_NODES || document.images().len() > MOST_TEXTURES {
            return Err(format!("it has over {MOST_NODES} nodes or {MOST_TEXTURES} images"));
        }
        let blob: Option<Arc<[u8]>> = blob.map(Arc::from);
        let buffer = |buffer: gltf::Buffer| match buffer.source() {
            gltf::buffer::Source::Bin => blob.clone().ok_or("it has no binary chunk".to_owned()),
            gltf::buffer::Source::Uri(uri) => fetch(uri, beside),
        };
        let buffers = document.buffers().map(buffer).collect::<Result<Vec<_>, _>>()?;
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
            let texture =
                Texture::new(bytes).map_err(|error| format!("an image is unusable: {error}"))?;
            budget.take(texture.size.element_product() as usize * 4)?;
            model.textures.push(texture);
        }
        model.read_scene(&document, &buffers, budget)?;
        for channel in document.animations().take(1).flat_map(|it| it.channels()) {
            let Some(channel) = AnimationChannel::read(&channel, &buffers)? else { continue };
            budget.take(size_of_val(&channel.keys[..]))?;
            model.duration = channel.keys.iter().fold(model.duration, |end, key| key.0.max(end));
            model.channels.push(channel);
        }
        let pose = model.pose(0.0);
        for piece in &model.pieces {
            let mut corners = [Vec3::MAX, Vec3::MIN];
            for (at, _) in piece.posed(&pose) {
                if !at.is_finite() || at.length() > LARGEST {
                    return Err(format!("it reaches over {LARGEST} m from its origin"));
                }
                corners = [corners[0].min(at), corners[1].max(at)];
            }
            model.boxes.push(corners);
        }
        Ok(model)
    }

    fn read_scene(
        &mut self,
        document: &Document,
        buffers: &[Arc<[u8]>],
        budget: &mut MemoryBudget,
    ) -> Result<(), String> {
        self.rest = (document.nodes().map(|node| node.transform().decomposed()))
            .map(|(at, turn, scale)| Transform {
                translation: at.into(),
                rotation: Quat::from_array(turn),
                scale: scale.into(),
            })
            .collect();
        let scene =
            document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?;
        let mut waiting: Vec<_> = scene.nodes().map(|node| (node, None)).collect();
        let (mut vertices, mut met) = (0, vec![false; self.rest.len()]);
        while let Some((node, parent)) = waiting.pop() {
            if std::mem::replace(&mut met[node.index()], true) {
                return Err("its nodes do not form a tree".into());
            }
            self.order.push((node.index(), parent));
            waiting.extend(node.children().map(|child| (child, Some(node.index()))));
            let primitives = node.mesh().into_iter().flat_map(|mesh| mesh.primitives());
            for primitive in primitives.filter(|it| it.mode() == Mode::Triangles) {
                let piece = Piece::read(&node, &primitive, buffers)?;
                budget.take(piece.bytes())?;
                vertices += piece.positions.len().max(piece.indices.len() / 3);
                if vertices > MOST_VERTICES || self.pieces.len() == MOST_PIECES {
                    return Err(format!(
                        "it has over {MOST_VERTICES} vertices or triangles, or over {MOST_PIECES} meshes"
                    ));
                }
                self.pieces.push(piece);
            }
        }
        (vertices > 0).then_some(()).ok_or("its scene has no triangles".into())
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
