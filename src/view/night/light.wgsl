// Lamps, moonlight and fog. The sums over lamps are written out, because a software renderer
// fetches an array by a loop's counter one lane at a time.
#define_import_path rearview::light

#import rearview::night::{Lamp, night, first_shadow, second_shadow}

const MOON: vec3<f32> = vec3(-0.36, 0.235, -0.903);
const MOONLIGHT: vec3<f32> = vec3(0.050, 0.072, 0.125);
const SKYLIGHT: vec3<f32> = vec3(0.042, 0.060, 0.105);
const HORIZON: vec3<f32> = vec3(0.0115, 0.0195, 0.031);
const ZENITH: vec3<f32> = vec3(0.0028, 0.0048, 0.0115);
// The tangents of half a shadow camera's field of view.
const SHADOW_FIELD: vec2<f32> = vec2(1.0, 0.5);

// How much of a grazing beam a surface throws back: for rough ground, far more than Lambert's law allows.
#ifdef SOLID
const GRAZING: f32 = 0.13;
#else
const GRAZING: f32 = 0.3;
#endif

// The colour of the air far off in a direction: what all things fade into.
fn haze(way: vec3<f32>) -> vec3<f32> {
    let moonward = saturate(dot(way, MOON));
    let glow = moonward * moonward;
    let height = saturate(way.y * 1.7) * saturate(night.air.x / 300.0);
    return mix(HORIZON, ZENITH, height * (2.0 - height)) * (0.85 + 0.9 * glow * glow * glow) * (1.0 - 0.3 * night.air.z);
}

// How much of a lamp's light gets this far through the air.
fn clarity(distance: f32) -> f32 {
    return exp2(-4.0 * distance / night.air.x);
}

// How much of a surface shows at this distance: none at the edge of what is drawn.
fn presence(distance: f32) -> f32 {
    let left = saturate(1.0 - distance / night.air.y);
    return left * (0.35 + 0.65 * left);
}

// The beam's pattern along the unit vector `way`: a hot spot, a wide spill, and the cut-off.
fn beam(lamp: Lamp, way: vec3<f32>, softness: f32) -> f32 {
    let ahead = dot(way, lamp.way.xyz);
    let above = dot(way, lamp.up.xyz);
    let aside = 1.0 - ahead * ahead - above * above;
    let spot = 1.0 / (1.0 + (lamp.at.w * aside + lamp.way.w * above * above) * softness);
    let cut = clamp((0.045 - above) * 45.0 * softness, lamp.up.w, 1.0);
    return spot * (spot + 0.12) * cut * saturate(ahead * 2.2 - 0.25);
}

fn shadow(map: texture_2d<f32>, lamp: Lamp, out: vec3<f32>) -> f32 {
    let ahead = max(dot(out, lamp.way.xyz), 0.01);
    let across = vec2(dot(out, cross(lamp.way.xyz, lamp.up.xyz)), -dot(out, lamp.up.xyz)) / (ahead * SHADOW_FIELD);
    let size = vec2<f32>(textureDimensions(map));
    let texel = clamp((across * 0.5 + 0.5) * size - 0.5, vec2(0.0), size - 2.0);
    let corner = vec2<i32>(texel);
    let nearest = vec4(
        textureLoad(map, corner, 0).r,
        textureLoad(map, corner + vec2(1, 0), 0).r,
        textureLoad(map, corner + vec2(0, 1), 0).r,
        textureLoad(map, corner + vec2(1, 1), 0).r,
    );
    let lit = saturate(nearest - length(out) * 0.98 + 1.0);
    let rows = mix(lit.xz, lit.yw, fract(texel.x));
    // Some light always comes round: a car has two lamps, and fog scatters.
    return mix(mix(0.12, 1.0, mix(rows.x, rows.y, fract(texel.y))), 1.0, saturate(max(abs(across.x), abs(across.y)) * 8.0 - 7.0));
}

// How much of the first two lamps reaches a point.
fn shadows(point: vec3<f32>) -> vec2<f32> {
#ifdef FINE
    return vec2(
        shadow(first_shadow, night.lamps[0], point - night.lamps[0].at.xyz),
        shadow(second_shadow, night.lamps[1], point - night.lamps[1].at.xyz),
    );
#else
    return vec2(1.0);
#endif
}

struct Spot {
    at: vec3<f32>,
    normal: vec3<f32>,
    to_eye: vec3<f32>,
    // How tight its highlights are.
    polish: f32,
    // 1 if it sends light back the way it came.
    reflector: f32,
}

struct Light {
    diffuse: vec3<f32>,
    shine: vec3<f32>,
}

fn add_lamp(sum: Light, lamp: Lamp, spot: Spot, unshadowed: f32) -> Light {
    let out = spot.at - lamp.at.xyz;
    let squared = dot(out, out) + 1e-4;
    let way = out * inverseSqrt(squared);
    let light = lamp.color.rgb * (beam(lamp, way, 1.0) * unshadowed / (squared + 50.0));
    var facing = saturate(GRAZING - (1.0 - GRAZING) * dot(spot.normal, way));
#ifndef GROUND
#ifndef ROAD
    facing += spot.reflector * saturate(-dot(way, spot.to_eye) * 30.0 - 29.0) * (4.0 + squared * 0.012);
#endif
    let between = spot.to_eye - way;
    let along = dot(between, spot.normal);
    let lobe = 1.0 / (1.0 + spot.polish * max(dot(between, between) / (along * along + 2e-4) - 1.0, 0.0));
    return Light(sum.diffuse + light * facing, sum.shine + light * (lobe * lobe * saturate(0.02 - dot(spot.normal, way) * 60.0)));
#else
    return Light(sum.diffuse + light * facing, sum.shine);
#endif
}

fn light_at(spot: Spot) -> Light {
    let moon = MOONLIGHT * saturate(dot(spot.normal, MOON) + 0.25) * (1.0 - 0.6 * night.air.z);
    var sum = Light(SKYLIGHT * (0.6 + 0.4 * spot.normal.y) + moon, vec3(0.0));
    let unshadowed = shadows(spot.at);
    sum = add_lamp(sum, night.lamps[0], spot, unshadowed.x);
    sum = add_lamp(sum, night.lamps[1], spot, unshadowed.y);
    sum = add_lamp(sum, night.lamps[2], spot, 1.0);
    sum = add_lamp(sum, night.lamps[3], spot, 1.0);
    sum = add_lamp(sum, night.lamps[4], spot, 1.0);
#if LAMPS > 5
    sum = add_lamp(sum, night.lamps[5], spot, 1.0);
    sum = add_lamp(sum, night.lamps[6], spot, 1.0);
    sum = add_lamp(sum, night.lamps[7], spot, 1.0);
#endif
    return sum;
}

// The glow of the air round a lamp, summed along a ray in closed form. It is brightest when the
// lamp faces the eye, and it needs no sight of the lamp, so it rises over a crest before the car.
fn halo(lamp: Lamp, eye: vec3<f32>, way: vec3<f32>, length: f32) -> vec3<f32> {
    let out = lamp.at.xyz - eye;
    let squared = dot(out, out) + 1.0;
    let along = dot(out, way);
    let miss = squared - along * along + 3.0 + squared * 0.0015;
    let past = length - along;
    let swept = past * inverseSqrt(miss + past * past) + along * inverseSqrt(miss + along * along);
    let facing = saturate(-dot(way, lamp.way.xyz) * 0.8 + 0.2 + abs(lamp.way.y) * 0.7);
    // Close to, there is too little air in between to veil the car.
    let depth = squared / (squared + 900.0);
    return lamp.color.rgb * (lamp.color.w * swept * facing * facing * depth * 0.012 / (miss * (1.0 + squared * 4.0 / (night.air.x * night.air.x))));
}

fn beam_in_air(lamp: Lamp, point: vec3<f32>) -> vec3<f32> {
    let out = point - lamp.at.xyz;
    let squared = dot(out, out) + 1.0;
    return lamp.color.rgb * (lamp.color.w * beam(lamp, out * inverseSqrt(squared), 0.6) / (squared + 150.0));
}

fn beams_in_air(point: vec3<f32>) -> vec3<f32> {
    let unshadowed = shadows(point);
    var sum = beam_in_air(night.lamps[0], point) * unshadowed.x + beam_in_air(night.lamps[1], point) * (unshadowed.y * 0.45);
#ifdef FINE
    sum += (beam_in_air(night.lamps[2], point) + beam_in_air(night.lamps[3], point)) * 0.3;
#endif
    return sum;
}

// Lamplight that the fog turns towards the eye along a ray. `jitter` hides the steps.
fn fog_light(eye: vec3<f32>, way: vec3<f32>, length: f32, jitter: f32) -> vec3<f32> {
    let reach = length * 70.0 / (length + 70.0);
#ifdef FINE
    var beams = vec3(0.0);
    for (var step = 0; step < #{FOG_STEPS}; step++) {
        beams += beams_in_air(eye + way * reach * (f32(step) + jitter) / f32(#{FOG_STEPS}));
    }
#else
    let beams = beams_in_air(eye + way * reach * 0.25) + beams_in_air(eye + way * reach * 0.7);
#endif
    var sum = beams * (reach * 0.075 / f32(#{FOG_STEPS}));
    sum += halo(night.lamps[1], eye, way, length) + halo(night.lamps[2], eye, way, length);
    sum += halo(night.lamps[3], eye, way, length) + halo(night.lamps[4], eye, way, length);
#if LAMPS > 5
    sum += halo(night.lamps[5], eye, way, length) + halo(night.lamps[6], eye, way, length) + halo(night.lamps[7], eye, way, length);
#endif
    return sum * (4.0 + 0.5 * night.air.z) / (night.air.x + 60.0);
}
