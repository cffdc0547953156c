// The lighting that the outdoor shaders share: lamps, shadows, moonlight and fog.
//
// The sums over lamps are unrolled, because a software renderer indexes an array by a loop's counter one
// SIMD lane at a time.
#define_import_path rearview::light

#import rearview::night::{Lamp, night, first_shadow, second_shadow}

// Metres up to which a retroreflector returns as much of a lamp's light as it does from close by.
const REFLECTOR_RANGE: f32 = 130.0;
const MOON_DIRECTION: vec3<f32> = vec3(-0.36, 0.235, -0.903);
const MOONLIGHT: vec3<f32> = vec3(0.050, 0.072, 0.125);
const SKYLIGHT: vec3<f32> = vec3(0.042, 0.060, 0.105);
const HORIZON: vec3<f32> = vec3(0.0115, 0.0195, 0.031);
const ZENITH: vec3<f32> = vec3(0.0028, 0.0048, 0.0115);
// The tangents of half a shadow camera's field of view. They must match `spawn_shadow_cameras` in lamps.rs.
const SHADOW_FIELD: vec2<f32> = vec2(1.0, 0.5);

// How much of a grazing beam a surface reflects. For rough ground it is far more than Lambert's law gives.
#ifdef SOLID
const GRAZING: f32 = 0.13;
#else
const GRAZING: f32 = 0.3;
#endif

// The colour of the distant air in a direction, which everything fades into.
fn haze(direction: vec3<f32>) -> vec3<f32> {
    let moonward = saturate(dot(direction, MOON_DIRECTION));
    let glow = moonward * moonward;
    let height = saturate(direction.y * 1.7) * saturate(night.visibility / 300.0);
    return mix(HORIZON, ZENITH, height * (2.0 - height)) * (0.85 + 0.9 * glow * glow * glow) * (1.0 - 0.3 * night.rain);
}

// The fraction of a lamp's light that gets this far through the air.
fn transmittance(distance: f32) -> f32 {
    return exp2(-4.0 * distance / night.visibility);
}

// How much of a surface shows through the haze. It falls to 0 at the draw distance.
fn distance_fade(distance: f32) -> f32 {
    let remaining = saturate(1.0 - distance / night.draw_distance);
    return remaining * (0.35 + 0.65 * remaining);
}

// A beam's strength along the unit vector `direction`: a hot spot, a wide spill, and the cut-off.
// A `sharpness` below 1 widens and blurs it.
fn beam(lamp: Lamp, direction: vec3<f32>, sharpness: f32) -> f32 {
    let ahead = dot(direction, lamp.forward);
    let above = dot(direction, lamp.up);
    let aside = 1.0 - ahead * ahead - above * above;
    let hot_spot = 1.0 / (1.0 + (lamp.horizontal_narrowness * aside + lamp.vertical_narrowness * above * above)
        * sharpness);
    let cut = clamp((0.045 - above) * 45.0 * sharpness, lamp.over_cut_off, 1.0);
    return hot_spot * (hot_spot + 0.12) * cut * saturate(ahead * 2.2 - 0.25);
}

// How much of a lamp's light reaches a point at `offset` from it, filtered over four texels.
fn shadow(map: texture_2d<f32>, lamp: Lamp, offset: vec3<f32>) -> f32 {
    let ahead = max(dot(offset, lamp.forward), 0.01);
    let across = vec2(dot(offset, cross(lamp.forward, lamp.up)), -dot(offset, lamp.up)) / (ahead * SHADOW_FIELD);
    let size = vec2<f32>(textureDimensions(map));
    let texel = clamp((across * 0.5 + 0.5) * size - 0.5, vec2(0.0), size - 2.0);
    let corner = vec2<i32>(texel);
    let nearest = vec4(
        textureLoad(map, corner, 0).r,
        textureLoad(map, corner + vec2(1, 0), 0).r,
        textureLoad(map, corner + vec2(0, 1), 0).r,
        textureLoad(map, corner + vec2(1, 1), 0).r,
    );
    let lit = saturate(nearest - length(offset) * 0.98 + 1.0);
    let rows = mix(lit.xz, lit.yw, fract(texel.x));
    // No shadow is fully dark, because a car has two lamps and fog scatters their light.
    let unshadowed = mix(0.12, 1.0, mix(rows.x, rows.y, fract(texel.y)));
    // Shadows fade out at the edge of the map.
    return mix(unshadowed, 1.0, saturate(max(abs(across.x), abs(across.y)) * 8.0 - 7.0));
}

// How much of the first two lamps reaches a point.
fn shadows(point: vec3<f32>) -> vec2<f32> {
#ifdef ABOVE_LOW_QUALITY
    return vec2(
        shadow(first_shadow, night.lamps[0], point - night.lamps[0].origin),
        shadow(second_shadow, night.lamps[1], point - night.lamps[1].origin),
    );
#else
    return vec2(1.0);
#endif
}

struct SurfacePoint {
    position: vec3<f32>,
    normal: vec3<f32>,
    to_eye: vec3<f32>,
    // How tight its highlights are.
    shininess: f32,
    // 1 for a retroreflector, which sends light back the way it came, and otherwise 0.
    reflector: f32,
}

struct Light {
    diffuse: vec3<f32>,
    specular: vec3<f32>,
}

fn add_lamp(sum: Light, lamp: Lamp, surface: SurfacePoint, unshadowed: f32) -> Light {
    let offset = surface.position - lamp.origin;
    let distance_squared = dot(offset, offset) + 1e-4;
    let direction = offset * inverseSqrt(distance_squared);
    let light = lamp.color * (beam(lamp, direction, 1.0) * unshadowed / (distance_squared + 50.0));
    var facing = saturate(GRAZING - (1.0 - GRAZING) * dot(surface.normal, direction));
#ifndef GROUND
#ifndef ROAD
    facing += surface.reflector * saturate(-dot(direction, surface.to_eye) * 30.0 - 29.0)
        * (4.0 + min(distance_squared, REFLECTOR_RANGE * REFLECTOR_RANGE) * 0.012);
#endif
    let halfway = surface.to_eye - direction;
    let along = dot(halfway, surface.normal);
    let lobe = 1.0 / (1.0 + surface.shininess * max(dot(halfway, halfway) / (along * along + 2e-4) - 1.0, 0.0));
    let highlight = lobe * lobe * saturate(0.02 - dot(surface.normal, direction) * 60.0);
    return Light(sum.diffuse + light * facing, sum.specular + light * highlight);
#else
    return Light(sum.diffuse + light * facing, sum.specular);
#endif
}

// The share of the sky's light that is drawn while the player's headlamps are off. With all of it, the road
// would be plain to see.
const UNLIT_DIMMING: f32 = 0.3;

// The light that the sky, the moon and all the lamps cast on a surface.
fn light_at(surface: SurfacePoint) -> Light {
    let moon = MOONLIGHT * saturate(dot(surface.normal, MOON_DIRECTION) + 0.25) * (1.0 - 0.6 * night.rain);
    let sky = SKYLIGHT * (0.6 + 0.4 * surface.normal.y) + moon;
    var sum = Light(sky * select(UNLIT_DIMMING, 1.0, night.headlamp_level > 0.0), vec3(0.0));
    let unshadowed = shadows(surface.position);
    sum = add_lamp(sum, night.lamps[0], surface, unshadowed.x);
    sum = add_lamp(sum, night.lamps[1], surface, unshadowed.y);
    sum = add_lamp(sum, night.lamps[2], surface, 1.0);
    sum = add_lamp(sum, night.lamps[3], surface, 1.0);
    sum = add_lamp(sum, night.lamps[4], surface, 1.0);
#if LAMPS > 5
    sum = add_lamp(sum, night.lamps[5], surface, 1.0);
    sum = add_lamp(sum, night.lamps[6], surface, 1.0);
    sum = add_lamp(sum, night.lamps[7], surface, 1.0);
#endif
    return sum;
}

// The glow of the air around a lamp, integrated along a ray in closed form. It is brightest when the
// lamp faces the eye. It needs no line of sight to the lamp, so it shows over a crest before the car does.
fn halo(lamp: Lamp, eye: vec3<f32>, direction: vec3<f32>, ray_length: f32) -> vec3<f32> {
    let offset = lamp.origin - eye;
    let distance_squared = dot(offset, offset) + 1.0;
    let along = dot(offset, direction);
    let miss = distance_squared - along * along + 3.0 + distance_squared * 0.0015;
    let past = ray_length - along;
    let swept = past * inverseSqrt(miss + past * past) + along * inverseSqrt(miss + along * along);
    let facing = saturate(-dot(direction, lamp.forward) * 0.8 + 0.2 + abs(lamp.forward.y) * 0.7);
    // When the lamp is near, there is too little air in between to obscure the car.
    let depth = distance_squared / (distance_squared + 900.0);
    let falloff = miss * (1.0 + distance_squared * 4.0 / (night.visibility * night.visibility));
    return lamp.color * (lamp.fog_fraction * swept * facing * facing * depth * 0.012 / falloff);
}

// The light of one beam that the fog scatters at a point.
fn beam_in_air(lamp: Lamp, point: vec3<f32>) -> vec3<f32> {
    let offset = point - lamp.origin;
    let distance_squared = dot(offset, offset) + 1.0;
    return lamp.color * (lamp.fog_fraction * beam(lamp, offset * inverseSqrt(distance_squared), 0.6)
        / (distance_squared + 150.0));
}

fn beams_in_air(point: vec3<f32>) -> vec3<f32> {
    let unshadowed = shadows(point);
    var sum = beam_in_air(night.lamps[0], point) * unshadowed.x
        + beam_in_air(night.lamps[1], point) * (unshadowed.y * 0.45);
#ifdef ABOVE_LOW_QUALITY
    sum += (beam_in_air(night.lamps[2], point) + beam_in_air(night.lamps[3], point)) * 0.3;
#endif
    return sum;
}

// The lamplight that the fog scatters towards the eye along a ray. `jitter` offsets the samples, to hide
// the steps between them.
fn fog_light(eye: vec3<f32>, direction: vec3<f32>, ray_length: f32, jitter: f32) -> vec3<f32> {
    let reach = ray_length * 70.0 / (ray_length + 70.0);
#ifdef ABOVE_LOW_QUALITY
    var beams = vec3(0.0);
    for (var step = 0; step < #{FOG_STEPS}; step++) {
        beams += beams_in_air(eye + direction * reach * (f32(step) + jitter) / f32(#{FOG_STEPS}));
    }
#else
    let beams = beams_in_air(eye + direction * reach * 0.25) + beams_in_air(eye + direction * reach * 0.7);
#endif
    var sum = beams * (reach * 0.075 / f32(#{FOG_STEPS}));
    sum += halo(night.lamps[1], eye, direction, ray_length) + halo(night.lamps[2], eye, direction, ray_length);
    sum += halo(night.lamps[3], eye, direction, ray_length) + halo(night.lamps[4], eye, direction, ray_length);
#if LAMPS > 5
    sum += halo(night.lamps[5], eye, direction, ray_length) + halo(night.lamps[6], eye, direction, ray_length)
        + halo(night.lamps[7], eye, direction, ray_length);
#endif
    return sum * (4.0 + 0.5 * night.rain) / (night.visibility + 60.0);
}
