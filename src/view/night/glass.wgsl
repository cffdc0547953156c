// Shades a car mirror's glass with its reflection texture, and cracks it. The reflection stays HDR until
// the last step, so that lamps remain visible when the mirror is dipped.

#import rearview::night::{
    Instance, FragmentOutput, Vertex, material_texture, material_sampler, tone_map_dithered, hash, to_clip,
    to_world,
}

// Where the cracks start, as a fraction of the glass's size from its centre.
const IMPACT: vec2<f32> = vec2(0.17, -0.12);
// The number of shards in each quarter turn around that point.
const SHARDS: f32 = 3.0;

struct VertexOutput {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    // The offset from the point of impact, in metres.
    @location(1) from_impact: vec2<f32>,
    // rgb is the reflectance, and w is 1 if the glass is cracked.
    @location(2) @interpolate(flat) state: vec4<f32>,
}

// `GlassParams` in params.rs, which describes the fields.
struct GlassParams {
    is_cracked: f32,
    size: vec2<f32>,
}

fn glass_params(instance: Instance) -> GlassParams {
    return GlassParams(instance.params.x, instance.params.zw);
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> VertexOutput {
    let glass = glass_params(instance);
    let clip = to_clip(instance, to_world(instance, vec4(in.position, 1.0)));
    return VertexOutput(clip, in.uv, in.position.xy - IMPACT * glass.size, vec4(instance.tint.rgb, glass.is_cracked));
}

// A triangle wave from -1 to 1, with a period of 1.
fn zigzag(along: f32) -> f32 {
    return abs(fract(along) - 0.5) * 4.0 - 1.0;
}

// The light from cracked glass. `pixel` is a pixel's width in metres.
fn cracked(in: VertexOutput, pixel: f32) -> vec3<f32> {
    // Cracks radiate from the impact, unevenly spaced and never quite straight.
    let radius = length(in.from_impact) + 1e-5;
    // A cheap substitute for atan2, in quarter turns.
    let quarters = (1.0 - in.from_impact.x / (abs(in.from_impact.x) + abs(in.from_impact.y) + 1e-5))
        * sign(in.from_impact.y);
    let kinks = zigzag(radius * 23.0 + quarters * 0.75) * 0.07 + zigzag(radius * 61.0 + quarters * 1.25) * 0.025;
    let uneven = quarters * 1.25 + 0.2;
    let crowding = SHARDS + sign(fract(uneven) - 0.5) * 1.5;
    let shard = (quarters + 2.0) * SHARDS + zigzag(uneven) * 0.3 + kinks * crowding * 0.25;
    let across_shard = fract(shard);
    let random = hash(vec2(floor(shard + 4.0 * SHARDS) % (4.0 * SHARDS), 3.0) * 7.3);
    // Two rings of cracks cross between them, one near the impact and one further out.
    let rings = radius * (1.0 + (across_shard - 0.5) * (random.x - 0.5) * 0.7)
        - vec2(0.008, 0.028) - random.zy * vec2(0.014, 0.12);
    let gap = min(min(across_shard, 1.0 - across_shard) * radius * 1.5 / crowding, min(abs(rings.x), abs(rings.y)));
    let crushed = saturate(1.4 - radius * 190.0) * (0.4 + random.z);
    let crack = saturate(saturate(1.0 - gap / max(pixel * 0.8, 0.0005)) * (0.45 + 0.55 * random.y) + crushed);

    // Each shard tilts its own way, so the reflection breaks up, and some have lost their shine.
    let tilt = (random.xy - 0.5) * select(0.16, -0.26, rings.y < 0.0);
    let dulled = 1.0 - select(random.z * 0.4, 0.85, rings.x < 0.0 && random.x > 0.5);
    let reflected = textureSampleLevel(material_texture, material_sampler, in.uv + tilt, 0.0).rgb;
    // A broken edge catches whatever light the glass faces.
    let caught = textureSampleLevel(material_texture, material_sampler, mix(in.uv, vec2(0.5, 0.45), 0.8), 0.0).rgb;
    let edge = vec3(0.045, 0.058, 0.075) + min(caught * 1.5, vec3(0.8));
    return mix(reflected * dulled, edge, crack);
}

// The green of the four texels round `uv`, in the order in which `textureGather` gives them.
fn green_of_nearest_texels(uv: vec2<f32>) -> vec4<f32> {
#ifdef WEBGL2
    let size = vec2<f32>(textureDimensions(material_texture));
    let first = (floor(uv * size - 0.5) + 0.5) / size;
    let second = first + 1.0 / size;
    return vec4(
        textureSampleLevel(material_texture, material_sampler, vec2(first.x, second.y), 0.0).g,
        textureSampleLevel(material_texture, material_sampler, second, 0.0).g,
        textureSampleLevel(material_texture, material_sampler, vec2(second.x, first.y), 0.0).g,
        textureSampleLevel(material_texture, material_sampler, first, 0.0).g,
    );
#else
    return textureGather(1, material_texture, material_sampler, uv);
#endif
}

// At low quality the reflection has no multisampling, so each edge in it is smoothed along its own
// direction, which keeps it from crawling and leaves the rest sharp.
fn smoothed(uv: vec2<f32>) -> vec3<f32> {
#ifdef ABOVE_LOW_QUALITY
    return textureSampleLevel(material_texture, material_sampler, uv, 0.0).rgb;
#else
    let texel = 1.0 / vec2<f32>(textureDimensions(material_texture));
    let corners = green_of_nearest_texels(uv);
    let across = vec2(corners.y + corners.z - corners.x - corners.w, corners.x + corners.y - corners.z - corners.w);
    let along = vec2(-across.y, across.x) / (length(across) + 0.3 * dot(corners, vec4(0.25)) + 1e-5) * texel * 0.75;
    return 0.5 * (textureSampleLevel(material_texture, material_sampler, uv + along, 0.0).rgb
        + textureSampleLevel(material_texture, material_sampler, uv - along, 0.0).rgb);
#endif
}

@fragment
fn fragment(in: VertexOutput) -> FragmentOutput {
    var reflected = smoothed(in.uv);
#ifndef FAST_PATH
    reflected = mix(reflected, cracked(in, fwidth(in.from_impact.x)), in.state.w);
#endif
    return FragmentOutput(vec4(tone_map_dithered(reflected * in.state.rgb, in.clip.xy), 1.0));
}
