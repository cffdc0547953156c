// Everything out of doors that has a surface: SOLID, TEXTURED, LETTERING, ROAD, GROUND and POOL.
// At low quality only the last three are lit for each pixel, and fog is summed for each vertex.

#import rearview::night::{
    Instance, Pixel, Vertex, night, grain, grain_sampler, picture, picture_sampler,
    develop, eye_for, glow_of, hash, speckle, to_clip, to_world, twin_sight,
}
#import rearview::light::{HORIZON, Spot, clarity, fog_light, haze, light_at, presence}
#import rearview::mirror::{Reflector, ground_cover, ground_uv}

const REFLECTOR_CHANNEL: f32 = 5.0;
const PAINT: vec3<f32> = vec3(0.55, 0.54, 0.47);

struct Between {
    @builtin(position) clip: vec4<f32>,
    // Lit for each vertex: the light that leaves it. Otherwise its colour, and its gloss or looseness.
    @location(0) color: vec4<f32>,
    // The light that the air adds in front of it, and how much of it shows through.
    @location(1) air: vec4<f32>,
    @location(2) at: vec3<f32>,
#ifdef PIXEL_LIT
    @location(3) normal: vec3<f32>,
    // Its glow, and whether it is a reflector. For a road: half width, markings, and their fade.
    @location(4) marks: vec3<f32>,
#endif
    @location(5) uv: vec2<f32>,
#ifdef TWIN
    @location(6) @interpolate(flat) middle: vec4<f32>,
    @location(7) @interpolate(flat) right: vec4<f32>,
    @location(8) @interpolate(flat) facing: vec4<f32>,
#endif
#ifdef POOL
    @location(9) @interpolate(flat) crop: vec4<f32>,
#endif
}

// The light that leaves a painted, glowing or reflecting surface towards the eye.
fn shade_solid(at: vec3<f32>, normal: vec3<f32>, to_eye: vec3<f32>, color: vec4<f32>, glow: f32, reflector: f32, distance: f32) -> vec3<f32> {
    let light = light_at(Spot(at, normal, to_eye, 14.0, reflector));
    let grazing = 1.0 - saturate(dot(normal, to_eye));
    // The eye adapts, so what stands right in a beam is not burnt out.
    let adapted = 1.0 / (1.0 + light.diffuse.g * 0.45 * (1.0 - reflector));
    let sheen = light.shine * 0.12 * adapted + haze(reflect(-to_eye, normal)) * (0.15 + grazing * grazing * grazing);
    let lit = color.rgb * light.diffuse * (adapted * saturate(1.0 - glow)) + sheen * color.a;
    // What shines by itself carries further through the haze than what is only lit.
    return lit * presence(distance) + color.rgb * (glow * clarity(distance) * saturate(8.0 - 8.0 * distance / night.air.y));
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Between {
    var out: Between;
    out.at = to_world(instance, vec4(in.position, 1.0));
    out.clip = to_clip(instance, out.at);
    out.uv = in.uv;
#ifdef TWIN
    out.middle = instance.middle;
    out.right = instance.right;
    out.facing = instance.normal;
#endif
#ifndef SHADOW
    let normal = normalize(to_world(instance, vec4(in.normal, 0.0)));
    let eye = eye_for(instance);
    let distance = length(out.at - eye);
    let way = (out.at - eye) / distance;
    out.air = vec4(haze(way) * (1.0 - presence(distance)), presence(distance));
#ifndef FINE
    out.air += vec4(fog_light(eye, way, distance, 0.5), 0.0);
#endif
#ifdef POOL
    out.color = instance.tint;
    out.crop = instance.knobs;
    out.normal = normal;
#else
    out.color = in.color * instance.tint;
    let marks = vec2(glow_of(in.marks, instance.knobs), f32(in.marks.y == REFLECTOR_CHANNEL));
#ifdef ROAD
    out.marks = vec3(in.marks.x % 1000.0, floor(in.marks.x / 1000.0), in.marks.y);
    out.normal = normal;
#else ifdef PIXEL_LIT
    out.marks = vec3(marks, 0.0);
    out.normal = normal;
#else
    out.color = vec4(shade_solid(out.at, normal, -way, out.color, marks.x, marks.y, distance), 1.0);
#ifdef SOLID
    out.color += vec4(out.air.rgb, 0.0);
#endif
#endif
#endif
#endif
    return out;
}

// How much of a pixel `blur` metres wide is covered by a line `width` wide, `aside` from its middle.
fn line(aside: f32, width: f32, blur: f32) -> f32 {
    return saturate((min(aside + blur * 0.5, width * 0.5) - max(aside - blur * 0.5, -width * 0.5)) / blur);
}

#ifdef ROAD
fn shade_road(in: Between, to_eye: vec3<f32>) -> vec3<f32> {
    let noise = textureSample(grain, grain_sampler, in.at.xz * 0.11);
    let across = abs(in.uv.x);
    let blur = fwidth(in.uv.x) + 0.01;
    let half_width = in.marks.x;
    let loose = in.color.a;
    // Wheels run about 0.75 m to each side of the middle of each lane, and of a single track.
    let lane = abs(across - half_width * select(0.0, 0.48, half_width > 2.9)) - 0.75;
    let rut = saturate(1.0 - lane * lane * 7.0 + (noise.g - 0.5)) * in.marks.z;
    let verge = saturate((across - half_width + 0.25 + (noise.g - 0.5) * 0.9) * 3.0);
    var color = in.color.rgb * (0.3 + noise.r * (0.45 + 0.5 * loose) + noise.g * 0.4 + noise.b * 0.45) * (1.0 - rut * (0.16 + 0.34 * loose));
    let dashes = select(saturate(abs(fract(in.uv.y / 9.0) - 0.5) * -40.0 + 7.5), 1.0, in.marks.y > 1.5) * f32(in.marks.y < 2.5);
    let lines = line(across, 0.14, blur) * dashes + line(across - half_width + 0.45, 0.11, blur);
    let worn = saturate(noise.g * 2.4 + noise.r * 1.1 + noise.b - 1.45);
    color = mix(color, PAINT, lines * worn * in.marks.z * saturate(in.marks.y));
    color = mix(color, vec3(0.085, 0.078, 0.055) * (0.3 + noise.r * 1.3), verge);

    let wet = night.air.z * saturate(0.3 + rut * 0.5 + noise.b * 1.2 - 0.3 - loose * 0.5) * (1.0 - verge);
    let light = light_at(Spot(in.at, in.normal, to_eye, mix(5.0, 26.0, wet), 0.0));
    let grazing = 1.0 - saturate(dot(in.normal, to_eye));
    let gloss = (0.022 * (1.0 - loose) * (1.0 - verge) + wet * 0.9) * grazing * grazing * grazing * (0.35 + noise.r * 1.3);
    return color * light.diffuse * (1.0 - 0.45 * wet) + (light.shine * 2.4 + HORIZON * 0.7) * gloss;
}
#endif

#ifdef POOL
// Rings that spread from where drops land, as the slope that they give the water.
fn ripples(at: vec2<f32>) -> vec2<f32> {
    let random = hash(floor(at * 1.6));
    let out = fract(at * 1.6) - 0.35 - random.xy * 0.3;
    let age = fract(night.air.w * 1.3 + random.z);
    let front = (length(out) - age * 0.34) * 18.0;
    return out * front * saturate(1.0 - front * front * 0.4) * (1.0 - age) * 3.0;
}

fn shade_pool(in: Between, to_eye: vec3<f32>, air: vec3<f32>) -> vec4<f32> {
    let swell = textureSample(grain, grain_sampler, in.at.xz * 0.07 + night.air.w * 0.03).gr - 0.5;
    let slope = (ripples(in.at.xz) * in.air.w * in.air.w + swell) * night.air.z;
    let clip = night.clip_from_world * vec4(in.at, 1.0);
    let seen = textureSampleLevel(picture, picture_sampler, ground_uv(in.crop, clip.xy / clip.w + slope * vec2(0.016, 0.06)), 0.0).rgb;
    let cover = ground_cover(in.color.x, in.uv.x, in.normal, to_eye);
#ifdef PLAIN
    return vec4(seen, cover);
#else
    // Without a picture: the sky, and streaks under the lamps.
    let light = light_at(Spot(in.at, normalize(in.normal + vec3(slope.x, 0.0, slope.y) * 0.02), to_eye, 60.0, 0.0));
    let fallback = (haze(reflect(-to_eye, in.normal)) * 0.8 + light.shine * 2.5) * in.air.w + air;
    return vec4(mix(fallback, seen, in.color.y), cover);
#endif
}
#endif

@fragment
fn fragment(in: Between) -> Pixel {
    var out: Pixel;
#ifdef LETTERING
    // The nearest smaller level would blur it.
    let texel = textureSampleBias(picture, picture_sampler, in.uv, -0.6);
#else ifdef TEXTURED
    let texel = textureSample(picture, picture_sampler, in.uv);
    if texel.a < 0.3 {
        discard;
    }
#endif
#ifdef SHADOW
    out.color = vec4(distance(in.at, night.eye.xyz));
#else
    var eye = night.eye.xyz;
#ifdef TWIN
    let reflector = Reflector(in.middle, in.right, in.facing);
    eye = rearview::mirror::flip_point(reflector, eye);
#endif
    let range = distance(in.at, eye);
    let to_eye = (eye - in.at) / range;
    var air = in.air.rgb;
#ifdef FINE
    air += fog_light(eye, -to_eye, range, speckle(in.clip.xy));
#endif

    var light = vec4(1.0);
#ifdef POOL
    light = shade_pool(in, to_eye, air);
#else ifdef ROAD
    light = vec4(shade_road(in, to_eye) * in.air.w + air, 1.0);
#else ifdef GROUND
    let noise = textureSample(grain, grain_sampler, in.at.xz * 0.083);
    let mottled = mix(in.color.rgb, in.color.rgb * vec3(1.5, 1.05, 0.8), saturate(noise.b * 3.0 - 1.2)) * (noise.r * 0.9 + noise.g * 1.3 - 0.2);
    light = vec4(max(mottled, vec3(0.004)) * light_at(Spot(in.at, in.normal, to_eye, 1.0, 0.0)).diffuse * in.air.w + air, 1.0);
#else
    var color = in.color;
#ifdef PICTURED
    color *= vec4(texel.rgb, 1.0);
#endif
#ifdef PIXEL_LIT
    light = vec4(shade_solid(in.at, normalize(in.normal), to_eye, color, in.marks.x, in.marks.y, range) + air, 1.0);
#else ifdef PICTURED
    light = vec4(color.rgb + air, 1.0);
#else
    light = vec4(color.rgb, 1.0);
#endif
#ifdef LETTERING
    light.a = texel.a;
#endif
#endif

#ifdef TWIN
    let seen = twin_sight(reflector, in.at);
    if seen <= 0.0 {
        discard;
    }
    light = vec4(mix(air + haze(-to_eye) * in.air.w, light.rgb, seen), light.a);
#endif
    out.color = vec4(develop(light.rgb, in.clip.xy), light.a);
#endif
    return out;
}
