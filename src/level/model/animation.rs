//! One animated property of one node.

use std::sync::Arc;

use bevy::{
    math::{Quat, Vec3, Vec4},
    transform::components::Transform,
};
use gltf::{
    accessor::Dimensions,
    animation::{Interpolation, Property, util::ReadOutputs},
};

use super::data::{FLOAT, sound};

#[derive(Debug)]
pub struct AnimationChannel {
    pub node: usize,
    property: Property,
    stepped: bool,
    pub keys: Vec<(f32, Vec4)>,
}

impl AnimationChannel {
    pub fn read(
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

    pub fn apply(&self, time: f32, node: &mut Transform) {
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
