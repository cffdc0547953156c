// A mirror's glass: self-lit, and HDR until the last step, so that dipping it leaves the lamps.

#import rearview::night::{Instance, Pixel, Vertex, picture, picture_sampler, develop, hash, to_clip, to_world}

// Where a stone or a trunk struck it, as a share of the glass.
const STRUCK: vec2<f32> = vec2(0.17, -0.12);
const SHARDS: f32 = 2.5;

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

@fragment
fn fragment(in: Between) -> Pixel {
    // Cracks run out from the blow, and each shard between them tilts its own way.
    let radius = abs(in.out.x) + abs(in.out.y) + 1e-5;
    let round = (1.0 - in.out.x / radius) * sign(in.out.y) * SHARDS;
    let random = hash(vec2(floor(round), 3.0));
    let ring = radius - 0.02 - random.z * 0.045;
    let gap = min(min(fract(round), 1.0 - fract(round)) * radius / SHARDS, abs(ring) * 0.7);
    let crack = saturate(1.3 - gap / fwidth(in.out.x)) * in.state.w;
    let tilt = (random.xy - 0.5) * select(0.2, -0.14, ring < 0.0) * in.state.w;
    let seen = textureSampleLevel(picture, picture_sampler, in.uv + tilt, 0.0).rgb * in.state.rgb;
    return Pixel(vec4(develop(mix(seen, seen * 0.3 + vec3(0.05, 0.06, 0.075), crack), in.clip.xy), 1.0));
}
