// A mirror's glass: self-lit, and HDR until the last step, so that dipping it leaves the lamps.

#import rearview::night::{Instance, Pixel, Vertex, picture, picture_sampler, develop, hash, to_clip, to_world}

// Where a stone or a trunk struck it, as a share of the glass.
const STRUCK: vec2<f32> = vec2(0.17, -0.12);
// In each quarter of a turn round it.
const SHARDS: f32 = 3.0;

struct Between {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    // Metres from where it was struck.
    @location(1) out: vec2<f32>,
    // Its reflectance, and 1 if it is cracked.
    @location(2) @interpolate(flat) state: vec4<f32>,
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Between {
    let clip = to_clip(instance, to_world(instance, vec4(in.position, 1.0)));
    return Between(clip, in.uv, in.position.xy - STRUCK * instance.knobs.zw, vec4(instance.tint.rgb, instance.knobs.x));
}

// From -1 to 1 and back, in straight lines.
fn zigzag(along: f32) -> f32 {
    return abs(fract(along) - 0.5) * 4.0 - 1.0;
}

// What cracked glass shows, where a pixel is this many metres wide.
fn cracked(in: Between, pixel: f32) -> vec3<f32> {
    // Cracks run out from the blow, unevenly spaced and never quite straight.
    let radius = length(in.out) + 1e-5;
    let quarters = (1.0 - in.out.x / (abs(in.out.x) + abs(in.out.y) + 1e-5)) * sign(in.out.y);
    let kinks = zigzag(radius * 23.0 + quarters * 0.75) * 0.07 + zigzag(radius * 61.0 + quarters * 1.25) * 0.025;
    let uneven = quarters * 1.25 + 0.2;
    let crowding = SHARDS + sign(fract(uneven) - 0.5) * 1.5;
    let round = (quarters + 2.0) * SHARDS + zigzag(uneven) * 0.3 + kinks * crowding * 0.25;
    let within = fract(round);
    let random = hash(vec2(floor(round + 4.0 * SHARDS) % (4.0 * SHARDS), 3.0) * 7.3);
    // Others cross between them, once close in and once further out.
    let rings = radius * (1.0 + (within - 0.5) * (random.x - 0.5) * 0.7) - vec2(0.008, 0.028) - random.zy * vec2(0.014, 0.12);
    let gap = min(min(within, 1.0 - within) * radius * 1.5 / crowding, min(abs(rings.x), abs(rings.y)));
    let crushed = saturate(1.4 - radius * 190.0) * (0.4 + random.z);
    let crack = saturate(saturate(1.0 - gap / max(pixel * 0.8, 0.0005)) * (0.45 + 0.55 * random.y) + crushed);

    // Each shard tilts its own way, so the picture breaks up, and some have lost their shine.
    let tilt = (random.xy - 0.5) * select(0.16, -0.26, rings.y < 0.0);
    let dulled = 1.0 - select(random.z * 0.4, 0.85, rings.x < 0.0 && random.x > 0.5);
    let seen = textureSampleLevel(picture, picture_sampler, in.uv + tilt, 0.0).rgb;
    // A broken edge catches whatever light the glass faces.
    let caught = textureSampleLevel(picture, picture_sampler, mix(in.uv, vec2(0.5, 0.45), 0.8), 0.0).rgb;
    let edge = vec3(0.045, 0.058, 0.075) + min(caught * 1.5, vec3(0.8));
    return mix(seen * dulled, edge, crack);
}

// At low quality the picture has no multisampling, so each edge in it is smoothed along its own
// direction, which keeps it from crawling and leaves the rest sharp.
fn smoothed(uv: vec2<f32>) -> vec3<f32> {
#ifdef FINE
    return textureSampleLevel(picture, picture_sampler, uv, 0.0).rgb;
#else
    let texel = 1.0 / vec2<f32>(textureDimensions(picture));
    let corners = textureGather(1, picture, picture_sampler, uv);
    let across = vec2(corners.y + corners.z - corners.x - corners.w, corners.x + corners.y - corners.z - corners.w);
    let along = vec2(-across.y, across.x) / (length(across) + 0.3 * dot(corners, vec4(0.25)) + 1e-5) * texel * 0.75;
    return 0.5 * (textureSampleLevel(picture, picture_sampler, uv + along, 0.0).rgb + textureSampleLevel(picture, picture_sampler, uv - along, 0.0).rgb);
#endif
}

@fragment
fn fragment(in: Between) -> Pixel {
    var seen = smoothed(in.uv);
#ifndef PLAIN
    seen = mix(seen, cracked(in, fwidth(in.out.x)), in.state.w);
#endif
    return Pixel(vec4(develop(seen * in.state.rgb, in.clip.xy), 1.0));
}
