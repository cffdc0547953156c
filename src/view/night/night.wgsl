// What all the night shaders share: uniforms, vertex and instance formats, bindings, and tone mapping.
// `shader_defs` in pipeline.rs lists the shader defs.
#define_import_path rearview::night

#import rearview::mirror::{MirrorPlane, flip_point, twin_clip, twin_shown}

// A spotlight. `Lamp` in uniforms.rs.
struct Lamp {
    origin: vec3<f32>,
    horizontal_narrowness: f32,
    forward: vec3<f32>,
    vertical_narrowness: f32,
    up: vec3<f32>,
    // The fraction of light that passes above a dipped beam's cut-off.
    over_cut_off: f32,
    color: vec3<f32>,
    // The fraction of its light that shows in the fog.
    fog_fraction: f32,
}

// `ViewUniforms` and `SceneUniforms` in uniforms.rs, which describe the fields.
struct Night {
    clip_from_world: mat4x4<f32>,
    eye: vec3<f32>,
    pixel_angle: f32,
    rays: array<vec4<f32>, 3>,
    lamps: array<Lamp, 8>,
    visibility: f32,
    draw_distance: f32,
    rain: f32,
    seconds: f32,
    player_velocity: vec3<f32>,
    exposure: f32,
    rear_light_position: vec3<f32>,
    roof_light_strength: f32,
    rear_light_color: vec4<f32>,
    rear_window: array<vec4<f32>, 2>,
    roof_light_source: vec3<f32>,
    roof_light_half_width: f32,
    dials_position: vec3<f32>,
    headlamp_level: f32,
    overhead_light: vec4<f32>,
    car: array<vec4<f32>, 4>,
}

// `Instance` in uniforms.rs.
struct Instance {
    @location(5) row_x: vec4<f32>,
    @location(6) row_y: vec4<f32>,
    @location(7) row_z: vec4<f32>,
    // These two are packed by `ShaderParams::pack` in params.rs. Each shader has a function that unpacks
    // its own parameters.
    @location(8) tint: vec4<f32>,
    @location(9) params: vec4<f32>,
#ifdef TWIN
    // The fields of the `MirrorPlane` that a twin is seen in.
    @location(10) mirror_middle: vec4<f32>,
    @location(11) mirror_right: vec4<f32>,
    @location(12) mirror_normal: vec4<f32>,
#endif
}

// `Vertex` in vertex.rs.
struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
#ifndef GLASS
#ifndef POOL
#ifdef ROAD
    // `RoadVertex` in vertex.rs.
    @location(3) road: vec3<f32>,
#else
    // x is how brightly it glows, and y its `GlowChannel`.
    @location(3) glow: vec2<f32>,
#endif
    // Alpha is the gloss or, for roads and the ground, how loose the surface is.
    @location(4) color: vec4<f32>,
#endif
#endif
}

struct FragmentOutput {
    @location(0) color: vec4<f32>,
}

@group(0) @binding(0) var<uniform> night: Night;
@group(0) @binding(1) var grain: texture_2d<f32>;
@group(0) @binding(2) var grain_sampler: sampler;
@group(0) @binding(3) var first_shadow: texture_2d<f32>;
@group(0) @binding(4) var second_shadow: texture_2d<f32>;
@group(1) @binding(0) var material_texture: texture_2d<f32>;
@group(1) @binding(1) var material_sampler: sampler;

// Transforms a point (w = 1) or a direction (w = 0) from the mesh's space.
fn to_world(instance: Instance, point: vec4<f32>) -> vec3<f32> {
    return vec3(dot(instance.row_x, point), dot(instance.row_y, point), dot(instance.row_z, point));
}

// The eye to shade for. A twin is shaded where its original stands, as the reflected eye sees it.
fn eye_for(instance: Instance) -> vec3<f32> {
#ifdef TWIN
    return flip_point(MirrorPlane(instance.mirror_middle, instance.mirror_right, instance.mirror_normal), night.eye);
#else
    return night.eye;
#endif
}

// Projects a point in world space. For a twin, it first reflects the point in the mirror.
fn to_clip(instance: Instance, point: vec3<f32>) -> vec4<f32> {
#ifdef TWIN
    let reflector = MirrorPlane(instance.mirror_middle, instance.mirror_right, instance.mirror_normal);
    return twin_clip(reflector, night.clip_from_world, night.eye, flip_point(reflector, point));
#else
    return night.clip_from_world * vec4(point, 1.0);
#endif
}

// How much of the twin of `point` shows, from 0 to 1.
fn twin_visibility(reflector: MirrorPlane, point: vec3<f32>) -> f32 {
    return twin_shown(reflector, night.eye, flip_point(reflector, point));
}

// How brightly a vertex glows. Channel 0 is always on, and 1 to 4 follow the instance's `GlowLevels`.
fn vertex_glow(glow: vec2<f32>, instance: Instance) -> f32 {
    let strength = glow.x;
    let channel = glow.y;
    let levels = instance.params;
    return strength * (f32(channel == 0.0) + dot(levels, vec4<f32>(vec4(channel) == vec4(1.0, 2.0, 3.0, 4.0))));
}

// Three pseudo-random numbers from 0 to 1 for a grid cell.
fn hash(cell: vec2<f32>) -> vec3<f32> {
    var p = fract(cell.xyx * vec3(0.1193, 0.1077, 0.0941));
    p += dot(p, p.yxz + 31.7);
    return fract((p.xxy + p.yzz) * p.zyx);
}

// Noise from 0 to 1 that is evenly spread over any few neighbouring pixels (the R2 sequence).
fn pixel_noise(pixel: vec2<f32>) -> f32 {
    return fract(dot(pixel, vec2(0.7548777, 0.5698403)));
}

// Converts linear light for the screen. Other cameras keep it as it is.
fn tone_map(light: vec3<f32>) -> vec3<f32> {
#ifdef SCREEN
    // Multisampling shades just outside a triangle, where colours can run below zero.
    let exposed = max(light, vec3(0.0)) * night.exposure;
    // Very bright colours bleach towards white, as on film. The curve is linear up to 0.5.
    let peak = max(exposed.r, max(exposed.g, exposed.b));
    let over = max(exposed + max(peak - 1.5, 0.0) * 0.05 - 0.5, vec3(0.0));
    let mapped = min(exposed + max(peak - 1.5, 0.0) * 0.05, vec3(0.5)) + over / (1.0 + 2.0 * over);
#ifdef ABOVE_LOW_QUALITY
    // What is far brighter than white stays slightly brighter, so that it blooms.
    return mapped + min(over * 0.04, vec3(3.0));
#else
    return mapped;
#endif
#else
    return light;
#endif
}

// `tone_map`, dithered by about one step of an 8-bit sRGB screen, so that dark gradients show no bands.
fn tone_map_dithered(light: vec3<f32>, pixel: vec2<f32>) -> vec3<f32> {
    let mapped = tone_map(light);
#ifdef SCREEN
    return mapped + (pixel_noise(pixel) - 0.5) * (0.0004 + 0.011 * sqrt(mapped.g));
#else
    return mapped;
#endif
}
