// Draws the sky: the moon, stars and cloud, behind a distant tree line.
//
// The mesh is a grid over the viewport, so the fog's glow is sampled as finely in a narrow mirror as in the
// main view. A twin of the mesh is stretched over its room's mirror instead.

#import rearview::night::{
    Instance, FragmentOutput, Vertex, night, grain, grain_sampler, tone_map_dithered, eye_for, hash,
    pixel_noise,
}
#import rearview::light::{MOON_DIRECTION, fog_light, haze}

// In radians.
const MOON_RADIUS: f32 = 0.021;

struct VertexOutput {
    @builtin(position) clip: vec4<f32>,
    @location(0) ray: vec3<f32>,
    @location(1) air: vec3<f32>,
    @location(2) @interpolate(flat) eye: vec3<f32>,
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> VertexOutput {
#ifdef TWIN
    let right = instance.mirror_right.xyz * instance.mirror_right.w;
    let up = cross(instance.mirror_normal.xyz, instance.mirror_right.xyz) * instance.mirror_normal.w;
    let at = instance.mirror_middle.xyz + right * in.position.x + up * in.position.y;
    let ray = reflect(at - night.eye, instance.mirror_normal.xyz);
    let clip = night.clip_from_world * vec4(at, 1.0);
#else
    let ray = night.rays[0].xyz * in.position.x + night.rays[1].xyz * in.position.y + night.rays[2].xyz;
    let clip = vec4(in.position.xy, 0.0, 1.0);
#endif
    let eye = eye_for(instance);
    var air = haze(normalize(ray));
#ifndef ABOVE_LOW_QUALITY
    air += fog_light(eye, normalize(ray), night.draw_distance * 1.5, 0.5);
#endif
    return VertexOutput(clip, ray, air, eye);
}

// The height of the distant forest in a direction: pointed trees of random heights, on low hills.
fn tree_line(direction: vec3<f32>) -> f32 {
    // A cheap substitute for atan2: it rises steadily with the angle, and costs one division.
    let bearing = (1.0 - direction.x / (abs(direction.x) + abs(direction.z) + 1e-4)) * sign(direction.z);
    let tree_height = hash(vec2(floor(bearing * 110.0), 7.0)).x;
    let hills = direction.x * direction.z * 0.045 + abs(fract(bearing * 2.5) - 0.5) * 0.03;
    return 0.03 + hills + (0.012 + tree_height * 0.022) * (1.0 - abs(fract(bearing * 110.0) - 0.5) * 2.0);
}

@fragment
fn fragment(in: VertexOutput) -> FragmentOutput {
    let direction = normalize(in.ray);
    let pixel = night.pixel_angle;
    let clearness = saturate(night.visibility / 330.0 - 0.25);
    let dome = direction.xz / (max(direction.y, 0.0) + 0.22);
    let cloud_uv = dome * vec2(0.085, 0.13) + night.seconds * 0.0016;
    let cloud = textureSampleLevel(grain, grain_sampler, cloud_uv, 0.0).a;
    let cloud_cover = saturate(cloud * 3.6 - 1.55 + night.rain * 1.5);

    let cell = direction.xz / (abs(direction.y) + 1.0) * 85.0;
    let random = hash(floor(cell));
    let to_star = (fract(cell) - 0.25 - random.xy * 0.5) / max(pixel * 70.0, 0.06);
    var star = saturate(1.0 - dot(to_star, to_star)) * saturate(random.z * 14.0 - 13.0) * 0.22;
#ifdef REFLECTION
    // A star fills a whole pixel, and a reflection's pixels are large, so it must be dimmer.
    star *= 0.25;
#endif

    let from_moon = length(direction - MOON_DIRECTION);
    let moon_shading = textureSampleLevel(grain, grain_sampler, (direction.xy - MOON_DIRECTION.xy) * 7.0 + 0.3, 1.0).a;
    let moon = saturate((MOON_RADIUS - from_moon) / pixel) * (0.1 + moon_shading * moon_shading * 3.6);
    let moonlit = 0.0022 / (from_moon * from_moon + 0.006);
    let moon_and_stars = vec3(0.75, 0.85, 1.0) * (moon + star * (1.0 - cloud_cover)) * (1.0 - cloud_cover * 0.85)
        * (1.0 - night.rain);
    let clouds = vec3(0.55, 0.7, 1.0) * (cloud_cover * (1.15 - cloud_cover) * (0.022 + moonlit * 0.9)
        + moonlit * 0.22 + cloud_cover * 0.002);
    let above_trees = saturate((direction.y - tree_line(direction)) / (pixel * 1.5));

    var light = in.air * mix(1.0 - 0.42 * clearness * saturate(direction.y * 45.0 + 0.3), 1.0, above_trees);
    light += (moon_and_stars + clouds * saturate(direction.y * 7.0)) * above_trees * clearness;
#ifdef ABOVE_LOW_QUALITY
    light += fog_light(in.eye, direction, night.draw_distance * 1.5, pixel_noise(in.clip.xy));
#endif
    return FragmentOutput(vec4(tone_map_dithered(light, in.clip.xy), 1.0));
}
