// The fragment shader of `GroundMaterial`: blends a ground reflection's picture over the ground.

#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::view}
#import rearview::mirror::{ground_cover, ground_uv}
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif

struct Ground {
    crop: vec4<f32>,
    strength: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> ground: Ground;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var picture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var picture_sampler: sampler;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    if ground.strength == 0.0 {
        discard;
    }
    let clip = view.clip_from_world * in.world_position;
    var color = textureSampleLevel(picture, picture_sampler, ground_uv(ground.crop, clip.xy / clip.w), 0.0);
#ifdef TONEMAP_IN_SHADER
    color = tone_mapping(color, view.color_grading);
#endif
    let to_eye = normalize(view.world_position - in.world_position.xyz);
    return vec4(color.rgb, ground_cover(ground.strength, in.uv.x, in.world_normal, to_eye));
}
