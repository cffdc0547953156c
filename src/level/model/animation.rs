//! Reads one channel of a glTF animation, and samples it to pose a node.

use std::sync::Arc;

use bevy::{
    math::{Quat, Vec3, Vec4},
    transform::components::Transform,
};
use gltf::{
    accessor::Dimensions,
    animation::{Interpolation, Property, util::ReadOutputs},
};

use super::gltf_data::{FLOAT, check_accessor};
use crate::level::portable_math;

/// The keyframes for one property of one node.
#[derive(Debug)]
pub struct AnimationChannel {
    pub node: usize,
    property: Property,
    /// Whether each value is held until the next keyframe, rather than interpolated.
    stepped: bool,
    /// Each keyframe's time in seconds, and its value: a quaternion, or a vector with `w` unused.
    pub keyframes: Vec<(f32, Vec4)>,
}

impl AnimationChannel {
    /// Returns `None` for a channel of morph target weights, which the game ignores.
    pub fn read(
        channel: &gltf::animation::Channel,
        buffers: &[Arc<[u8]>],
    ) -> Result<Option<Self>, String> {
        let sampler = channel.sampler();
        let property = channel.target().property();
        let dimensions = match property {
            Property::MorphTargetWeights => return Ok(None),
            Property::Rotation => Dimensions::Vec4,
            _ => Dimensions::Vec3,
        };
        check_accessor(Some(sampler.input()), &[Dimensions::Scalar], FLOAT, buffers)?;
        check_accessor(Some(sampler.output()), &[dimensions], FLOAT, buffers)?;
        let reader = channel.reader(|buffer| Some(&buffers[buffer.index()][..]));
        let values: Vec<Vec4> = match reader.read_outputs() {
            Some(ReadOutputs::Translations(vectors) | ReadOutputs::Scales(vectors)) => {
                vectors.map(|vector| Vec3::from(vector).extend(0.0)).collect()
            }
            Some(ReadOutputs::Rotations(rotations)) => {
                rotations.into_f32().map(Vec4::from).collect()
            }
            _ => Vec::new(),
        };
        // A cubic channel keeps a tangent on each side of each value; only the values are used.
        let stride = if sampler.interpolation() == Interpolation::CubicSpline { 3 } else { 1 };
        let keyframes: Vec<_> = reader
            .read_inputs()
            .into_iter()
            .flatten()
            .zip(values.into_iter().skip(stride / 2).step_by(stride))
            .collect();
        if keyframes.is_empty()
            || !keyframes.iter().all(|(time, value)| time.is_finite() && value.is_finite())
        {
            return Err("an animation has no keys, or keys that are not numbers".into());
        }
        Ok(Some(Self {
            node: channel.target().node().index(),
            property,
            stepped: sampler.interpolation() == Interpolation::Step,
            keyframes,
        }))
    }

    /// Sets the animated property of `node` to its value at `time` seconds.
    pub fn apply(&self, time: f32, node: &mut Transform) {
        let next = self.keyframes.partition_point(|(key_time, _)| *key_time <= time);
        let (from_time, from) = self.keyframes[next.saturating_sub(1)];
        let (to_time, to) = self.keyframes[next.min(self.keyframes.len() - 1)];
        let blend = if self.stepped || to_time <= from_time {
            0.0
        } else {
            (time - from_time) / (to_time - from_time)
        };
        match self.property {
            // A model's collider is made from its first keyframe, and `slerp` rounds differently on
            // each kind of processor.
            Property::Rotation if blend == 0.0 => {
                node.rotation = portable_math::normalize(Quat::from_vec4(from))
            }
            Property::Rotation => {
                node.rotation = Quat::from_vec4(from).slerp(Quat::from_vec4(to), blend)
            }
            Property::Scale => node.scale = from.lerp(to, blend).truncate(),
            _ => node.translation = from.lerp(to, blend).truncate(),
        }
    }
}
