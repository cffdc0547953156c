// Moon, stars and cloud behind a far tree line. The mesh is a grid over the screen, so the fog's
// glow is summed as finely in a narrow mirror as in the main view. A twin of it is
// stretched over its room's mirror instead.

#import rearview::night::{Instance, Pixel, Vertex, night, grain, grain_sampler, develop, eye_for, hash, speckle}
#import rearview::light::{MOON, fog_light, haze}

const MOON_RADIUS: f32 = 0.021;

struct Between {
    @builtin(position) clip: vec4<f32>,
    @location(0) ray: vec3<f32>,
    @location(1) air: vec3<f32>,
    @location(2) @interpolate(flat) eye: vec3<f32>,
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Between {
#ifdef TWIN
    let up = cross(instance.normal.xyz, instance.right.xyz) * instance.normal.w;
    let at = instance.middle.xyz + instance.right.xyz * instance.right.w * in.position.x + up * in.position.y;
    let ray = reflect(at - night.eye.xyz, instance.normal.xyz);
    let clip = night.clip_from_world * vec4(at, 1.0);
#else
    let ray = night.rays[0].xyz * in.position.x + night.rays[1].xyz * in.position.y + night.rays[2].xyz;
    let clip = vec4(in.position.xy, 0.0, 1.0);
#endif
    let eye = eye_for(instance);
    var air = haze(normalize(ray));
#ifndef FINE
    air += fog_light(eye, normalize(ray), night.air.y * 1.5, 0.5);
#endif
    return Between(clip, ray, air, eye);
}

// The height of the far forest in a direction: spires of many heights on low hills.
fn tree_line(way: vec3<f32>) -> f32 {
    // Rises steadily round the compass, as the angle would, for the price of one division.
    let round = (1.0 - way.x / (abs(way.x) + abs(way.z) + 1e-4)) * sign(way.z);
    let spire = hash(vec2(floor(round * 110.0), 7.0)).x;
    let hills = way.x * way.z * 0.045 + abs(fract(round * 2.5) - 0.5) * 0.03;
    return 0.03 + hills + (0.012 + spire * 0.022) * (1.0 - abs(fract(round * 110.0) - 0.5) * 2.0);
}

@fragment
fn fragment(in: Between) -> Pixel {
    let way = normalize(in.ray);
    let pixel = night.eye.w;
    let clear = saturate(night.air.x / 330.0 - 0.25);
    let dome = way.xz / (max(way.y, 0.0) + 0.22);
    let cloud = textureSampleLevel(grain, grain_sampler, dome * vec2(0.085, 0.13) + night.air.w * 0.0016, 0.0).a;
    let cover = saturate(cloud * 3.6 - 1.55 + night.air.z * 1.5);

    let cell = way.xz / (abs(way.y) + 1.0) * 85.0;
    let random = hash(floor(cell));
    let to_star = (fract(cell) - 0.25 - random.xy * 0.5) / max(pixel * 70.0, 0.06);
    var star = saturate(1.0 - dot(to_star, to_star)) * saturate(random.z * 14.0 - 13.0) * 0.22;
#ifdef REFLECTION
    // A star fills a pixel, and a reflection's pixels are large.
    star *= 0.25;
#endif

    let from_moon = length(way - MOON);
    let seas = textureSampleLevel(grain, grain_sampler, (way.xy - MOON.xy) * 7.0 + 0.3, 1.0).a;
    let moon = saturate((MOON_RADIUS - from_moon) / pixel) * (0.1 + seas * seas * 3.6);
    let moonlit = 0.0022 / (from_moon * from_moon + 0.006);
    let above = vec3(0.75, 0.85, 1.0) * (moon + star * (1.0 - cover)) * (1.0 - cover * 0.85) * (1.0 - night.air.z);
    let clouds = vec3(0.55, 0.7, 1.0) * (cover * (1.15 - cover) * (0.022 + moonlit * 0.9) + moonlit * 0.22 + cover * 0.002);
    let open = saturate((way.y - tree_line(way)) / (pixel * 1.5));

    var light = in.air * mix(1.0 - 0.42 * clear * saturate(way.y * 45.0 + 0.3), 1.0, open);
    light += (above + clouds * saturate(way.y * 7.0)) * open * clear;
#ifdef FINE
    light += fog_light(in.eye, way, night.air.y * 1.5, speckle(in.clip.xy));
#endif
    return Pixel(vec4(develop(light, in.clip.xy), 1.0));
}
