// What every night shader shares: the uniforms, the vertex, and the last step to the picture.
#define_import_path rearview::night

#import rearview::mirror::{Reflector, flip_point, twin_clip, twin_shown}

// The fields of these three are described on their Rust twins.
struct Lamp {
    at: vec4<f32>,
    way: vec4<f32>,
    up: vec4<f32>,
    color: vec4<f32>,
}

struct Night {
    clip_from_world: mat4x4<f32>,
    eye: vec4<f32>,
    rays: array<vec4<f32>, 3>,
    lamps: array<Lamp, 8>,
    air: vec4<f32>,
    motion: vec4<f32>,
    intruder: vec4<f32>,
    intruder_color: vec4<f32>,
    rear_window: array<vec4<f32>, 2>,
    bar: vec4<f32>,
    dash: vec4<f32>,
    overhead: vec4<f32>,
    car: array<vec4<f32>, 4>,
}

struct Instance {
    @location(5) row_x: vec4<f32>,
    @location(6) row_y: vec4<f32>,
    @location(7) row_z: vec4<f32>,
    @location(8) tint: vec4<f32>,
    @location(9) knobs: vec4<f32>,
#ifdef TWIN
    @location(10) middle: vec4<f32>,
    @location(11) right: vec4<f32>,
    @location(12) normal: vec4<f32>,
#endif
}

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
#ifndef GLASS
#ifndef POOL
    // How brightly it glows, and on which channel. A road has its half width and markings here.
    @location(3) marks: vec2<f32>,
    // Alpha is gloss; for road and ground, how loose the surface is.
    @location(4) color: vec4<f32>,
#endif
#endif
}

struct Pixel {
    @location(0) color: vec4<f32>,
}

@group(0) @binding(0) var<uniform> night: Night;
@group(0) @binding(1) var grain: texture_2d<f32>;
@group(0) @binding(2) var grain_sampler: sampler;
@group(0) @binding(3) var first_shadow: texture_2d<f32>;
@group(0) @binding(4) var second_shadow: texture_2d<f32>;
@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

fn to_world(instance: Instance, point: vec4<f32>) -> vec3<f32> {
    return vec3(dot(instance.row_x, point), dot(instance.row_y, point), dot(instance.row_z, point));
}

// A twin is shaded where its original stands, as the reflected eye sees it.
fn eye_for(instance: Instance) -> vec3<f32> {
#ifdef TWIN
    return flip_point(Reflector(instance.middle, instance.right, instance.normal), night.eye.xyz);
#else
    return night.eye.xyz;
#endif
}

fn to_clip(instance: Instance, point: vec3<f32>) -> vec4<f32> {
#ifdef TWIN
    let reflector = Reflector(instance.middle, instance.right, instance.normal);
    return twin_clip(reflector, night.clip_from_world, night.eye.xyz, flip_point(reflector, point));
#else
    return night.clip_from_world * vec4(point, 1.0);
#endif
}

// How much of the twin of `point` shows.
fn twin_sight(reflector: Reflector, point: vec3<f32>) -> f32 {
    return twin_shown(reflector, night.eye.xyz, flip_point(reflector, point));
}

// How brightly a vertex glows: channel 0 is always on, and 1 to 4 follow the knobs.
fn glow_of(marks: vec2<f32>, knobs: vec4<f32>) -> f32 {
    return marks.x * (f32(marks.y == 0.0) + dot(knobs, vec4<f32>(vec4(marks.y) == vec4(1.0, 2.0, 3.0, 4.0))));
}

fn hash(cell: vec2<f32>) -> vec3<f32> {
    var p = fract(cell.xyx * vec3(0.1193, 0.1077, 0.0941));
    p += dot(p, p.yxz + 31.7);
    return fract((p.xxy + p.yzz) * p.zyx);
}

// From 0 to 1, and even over any few neighbouring pixels: the plastic number's lattice.
fn speckle(pixel: vec2<f32>) -> f32 {
    return fract(dot(pixel, vec2(0.7548777, 0.5698403)));
}

// Linear light as the screen shows it. Mirrors keep it as it is.
fn tone(light: vec3<f32>) -> vec3<f32> {
#ifdef SCREEN
    // Multisampling shades just outside a triangle, where colours can run below zero.
    let exposed = max(light, vec3(0.0)) * night.motion.w;
    // Very bright colours bleach, as on film; the curve is straight up to a half.
    let peak = max(exposed.r, max(exposed.g, exposed.b));
    let over = max(exposed + max(peak - 1.5, 0.0) * 0.05 - 0.5, vec3(0.0));
    let shown = min(exposed + max(peak - 1.5, 0.0) * 0.05, vec3(0.5)) + over / (1.0 + 2.0 * over);
#ifdef FINE
    // What is far past white stays a little past it, for the bloom to find.
    return shown + min(over * 0.04, vec3(3.0));
#else
    return shown;
#endif
#else
    return light;
#endif
}

// The same, dithered by about one step of an 8-bit sRGB screen so that dark slopes show no bands.
fn develop(light: vec3<f32>, pixel: vec2<f32>) -> vec3<f32> {
    let shown = tone(light);
#ifdef SCREEN
    return shown + (speckle(pixel) - 0.5) * (0.0004 + 0.011 * sqrt(shown.g));
#else
    return shown;
#endif
}
