//! Loads a glTF model as plain data: textured triangles, with each vertex bound to the nodes that
//! move it. The catalog loads models, the level takes collision boxes from them, and `view` draws
//! them. A model may come from a stranger, so all sizes and indices are checked.

mod animation;
mod gltf_data;
mod limits;
mod mesh;
mod texture;

use std::sync::Arc;

use bevy::{
    math::{Mat4, Quat, Vec3},
    transform::components::Transform,
};
use gltf::{Document, Gltf, mesh::Mode};

use animation::AnimationChannel;
use gltf_data::{ReadRelative, parse, read_buffers, read_uri};
pub use limits::MemoryBudget;
use limits::{MAX_MESHES, MAX_NODES, MAX_RADIUS, MAX_TEXTURES, MAX_VERTICES};
pub use mesh::ModelMesh;
pub use texture::Texture;

/// A glTF file's default scene and first animation.
#[derive(Debug, Default)]
pub struct Model {
    pub meshes: Vec<ModelMesh>,
    pub textures: Vec<Texture>,
    /// The minimum and maximum corner of each mesh at the start of the animation.
    pub boxes: Vec<[Vec3; 2]>,
    /// Each node's local transform when no animation moves it.
    rest_transforms: Vec<Transform>,
    /// The scene's nodes as `(node, parent)`, with parents before their children.
    hierarchy: Vec<(usize, Option<usize>)>,
    channels: Vec<AnimationChannel>,
    /// The animation's length in seconds, or 0 if there is none.
    duration: f32,
}

impl Model {
    /// Loads a `.gltf` or `.glb` file, and charges the memory that it takes to `budget`.
    pub(super) fn load(
        bytes: &[u8],
        read_relative: ReadRelative,
        budget: &mut MemoryBudget,
    ) -> Result<Self, String> {
        // Stop at once if earlier models have already exceeded the budget.
        budget.charge(0)?;
        let Gltf { document, blob } = parse(bytes)?;
        if document.nodes().len() > MAX_NODES || document.images().len() > MAX_TEXTURES {
            return Err(format!("it has over {MAX_NODES} nodes or {MAX_TEXTURES} images"));
        }
        let buffers = read_buffers(&document, blob, read_relative)?;
        let mut model = Self::default();
        model.read_textures(&document, &buffers, read_relative, budget)?;
        model.read_scene(&document, &buffers, budget)?;
        model.read_animation(&document, &buffers, budget)?;
        model.measure_bounds()?;
        Ok(model)
    }

    fn read_textures(
        &mut self,
        document: &Document,
        buffers: &[Arc<[u8]>],
        read_relative: ReadRelative,
        budget: &mut MemoryBudget,
    ) -> Result<(), String> {
        const BYTES_PER_PIXEL: usize = 4;
        for image in &document.as_json().images {
            let view = image.buffer_view.and_then(|view| document.views().nth(view.value()));
            let bytes = match (&image.uri, view) {
                (Some(uri), _) => read_uri(uri, read_relative)?,
                (None, view) => view
                    .and_then(|view| {
                        buffers[view.buffer().index()].get(view.offset()..)?.get(..view.length())
                    })
                    .ok_or("an image lies outside its buffer")?
                    .into(),
            };
            let texture =
                Texture::new(bytes).map_err(|error| format!("an image is unusable: {error}"))?;
            budget.charge(texture.size.element_product() as usize * BYTES_PER_PIXEL)?;
            self.textures.push(texture);
        }
        Ok(())
    }

    /// Reads the node hierarchy and the triangle meshes on it.
    fn read_scene(
        &mut self,
        document: &Document,
        buffers: &[Arc<[u8]>],
        budget: &mut MemoryBudget,
    ) -> Result<(), String> {
        self.rest_transforms = (document.nodes().map(|node| node.transform().decomposed()))
            .map(|(translation, rotation, scale)| Transform {
                translation: translation.into(),
                rotation: Quat::from_array(rotation),
                scale: scale.into(),
            })
            .collect();
        let scene =
            document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?;
        let mut stack: Vec<_> = scene.nodes().map(|node| (node, None)).collect();
        let mut vertices = 0;
        let mut visited = vec![false; self.rest_transforms.len()];
        while let Some((node, parent)) = stack.pop() {
            if std::mem::replace(&mut visited[node.index()], true) {
                return Err("its nodes do not form a tree".into());
            }
            self.hierarchy.push((node.index(), parent));
            stack.extend(node.children().map(|child| (child, Some(node.index()))));
            let primitives = node.mesh().into_iter().flat_map(|mesh| mesh.primitives());
            for primitive in primitives.filter(|it| it.mode() == Mode::Triangles) {
                let mesh = ModelMesh::read(&node, &primitive, buffers)?;
                budget.charge(mesh.bytes())?;
                vertices += mesh.positions.len().max(mesh.indices.len() / 3);
                if vertices > MAX_VERTICES || self.meshes.len() == MAX_MESHES {
                    return Err(format!(
                        "it has over {MAX_VERTICES} vertices or triangles, or over {MAX_MESHES} meshes"
                    ));
                }
                self.meshes.push(mesh);
            }
        }
        if vertices == 0 {
            return Err("its scene has no triangles".into());
        }
        Ok(())
    }

    /// Reads the file's first animation, if it has any.
    fn read_animation(
        &mut self,
        document: &Document,
        buffers: &[Arc<[u8]>],
        budget: &mut MemoryBudget,
    ) -> Result<(), String> {
        let Some(animation) = document.animations().next() else { return Ok(()) };
        for channel in animation.channels() {
            let Some(channel) = AnimationChannel::read(&channel, buffers)? else { continue };
            budget.charge(size_of_val(&channel.keyframes[..]))?;
            self.duration =
                channel.keyframes.iter().fold(self.duration, |end, (time, _)| time.max(end));
            self.channels.push(channel);
        }
        Ok(())
    }

    /// Finds each mesh's bounding box at the start of the animation.
    fn measure_bounds(&mut self) -> Result<(), String> {
        let pose = self.pose(0.0);
        for mesh in &self.meshes {
            let mut min = Vec3::MAX;
            let mut max = Vec3::MIN;
            for (position, _) in mesh.posed(&pose) {
                if !position.is_finite() || position.length() > MAX_RADIUS {
                    return Err(format!("it reaches over {MAX_RADIUS} m from its origin"));
                }
                min = min.min(position);
                max = max.max(position);
            }
            self.boxes.push([min, max]);
        }
        Ok(())
    }

    pub fn is_animated(&self) -> bool {
        self.duration > 0.0
    }

    /// Each node's model-space matrix, `seconds` into the looping animation. glTF models face +z
    /// and props face -z, so the pose includes a half turn.
    pub fn pose(&self, seconds: f32) -> Vec<Mat4> {
        let mut local = self.rest_transforms.clone();
        let time = if self.is_animated() { seconds % self.duration } else { 0.0 };
        for channel in &self.channels {
            channel.apply(time, &mut local[channel.node]);
        }
        let mut pose = vec![Mat4::IDENTITY; local.len()];
        let half_turn = Mat4::from_scale(Vec3::new(-1.0, 1.0, -1.0));
        for &(node, parent) in &self.hierarchy {
            pose[node] = parent.map_or(half_turn, |parent| pose[parent]) * local[node].to_matrix();
        }
        pose
    }
}
