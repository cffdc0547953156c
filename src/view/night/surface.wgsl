// Shades every outdoor surface: SOLID, TEXTURED, LETTERING, ROAD, GROUND and POOL. It also draws shadow
// maps. At low quality only the last three kinds are lit for each pixel, and fog is summed for each vertex.

#import rearview::night::{
    Instance, FragmentOutput, Vertex, night, grain, grain_sampler, material_texture, material_sampler,
    tone_map_dithered, eye_for, vertex_glow, hash, pixel_noise, to_clip, to_world, twin_visibility,
}
#import rearview::light::{HORIZON, SurfacePoint, transmittance, fog_light, haze, light_at, distance_fade}
#import rearview::mirror::{MirrorPlane, ground_cover, ground_uv}

// `GlowChannel::Reflector` in params.rs.
const REFLECTOR_CHANNEL: f32 = 5.0;
// The colour of road markings.
const PAINT: vec3<f32> = vec3(0.55, 0.54, 0.47);

struct VertexOutput {
    @builtin(position) clip: vec4<f32>,
    // With PIXEL_LIT, the surface's colour and its gloss or looseness. Otherwise the light that leaves it.
    // For a pool, the instance's packed tint.
    @location(0) color: vec4<f32>,
    // rgb is the light that the air adds in front of the surface, and w how much of the surface shows through.
    @location(1) air: vec4<f32>,
    @location(2) position: vec3<f32>,
#ifdef PIXEL_LIT
    @location(3) normal: vec3<f32>,
    // For a road, read by `road_vertex`. Otherwise x is the glow, and y is 1 for a reflector.
    @location(4) details: vec3<f32>,
#endif
    @location(5) uv: vec2<f32>,
#ifdef TWIN
    @location(6) @interpolate(flat) mirror_middle: vec4<f32>,
    @location(7) @interpolate(flat) mirror_right: vec4<f32>,
    @location(8) @interpolate(flat) mirror_normal: vec4<f32>,
#endif
#ifdef POOL
    @location(9) @interpolate(flat) crop: vec4<f32>,
#endif
}

// The light that leaves a painted, glowing or reflecting surface towards the eye.
fn shade_solid(
    position: vec3<f32>,
    normal: vec3<f32>,
    to_eye: vec3<f32>,
    color: vec4<f32>,
    glow: f32,
    reflector: f32,
    distance: f32,
) -> vec3<f32> {
    let light = light_at(SurfacePoint(position, normal, to_eye, 14.0, reflector));
    let grazing = 1.0 - saturate(dot(normal, to_eye));
    // The eye adapts, so a surface in the middle of a beam is not overexposed.
    let adapted = 1.0 / (1.0 + light.diffuse.g * 0.45 * (1.0 - reflector));
    let sheen = light.specular * 0.12 * adapted + haze(reflect(-to_eye, normal)) * (0.15 + grazing * grazing * grazing);
    let lit = color.rgb * light.diffuse * (adapted * saturate(1.0 - glow)) + sheen * color.a;
    // Emitted light carries further through the haze than reflected light.
    let emitted = color.rgb * (glow * transmittance(distance) * saturate(8.0 - 8.0 * distance / night.draw_distance));
    return lit * distance_fade(distance) + emitted;
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> VertexOutput {
    var out: VertexOutput;
    out.position = to_world(instance, vec4(in.position, 1.0));
    out.clip = to_clip(instance, out.position);
    out.uv = in.uv;
#ifdef TWIN
    out.mirror_middle = instance.mirror_middle;
    out.mirror_right = instance.mirror_right;
    out.mirror_normal = instance.mirror_normal;
#endif
#ifndef SHADOW
    let normal = normalize(to_world(instance, vec4(in.normal, 0.0)));
    let eye = eye_for(instance);
    let distance = length(out.position - eye);
    let direction = (out.position - eye) / distance;
    out.air = vec4(haze(direction) * (1.0 - distance_fade(distance)), distance_fade(distance));
#ifndef ABOVE_LOW_QUALITY
    out.air += vec4(fog_light(eye, direction, distance, 0.5), 0.0);
#endif
#ifdef POOL
    out.color = instance.tint;
    out.crop = instance.params;
    out.normal = normal;
#else
    out.color = in.color * instance.tint;
#ifdef ROAD
    out.details = in.road;
    out.normal = normal;
#else
    let glow = vertex_glow(in.glow, instance);
    let is_reflector = f32(in.glow.y == REFLECTOR_CHANNEL);
#ifdef PIXEL_LIT
    out.details = vec3(glow, is_reflector, 0.0);
    out.normal = normal;
#else
    out.color = vec4(shade_solid(out.position, normal, -direction, out.color, glow, is_reflector, distance), 1.0);
#ifdef SOLID
    out.color += vec4(out.air.rgb, 0.0);
#endif
#endif
#endif
#endif
#endif
    return out;
}

// The fraction of a pixel, `blur` metres wide, that a line `width` metres wide covers. The pixel is `aside`
// metres from the line's centre.
fn line_coverage(aside: f32, width: f32, blur: f32) -> f32 {
    return saturate((min(aside + blur * 0.5, width * 0.5) - max(aside - blur * 0.5, -width * 0.5)) / blur);
}

#ifdef ROAD
// `RoadVertex` in vertex.rs, which describes the fields.
struct RoadVertex {
    half_width: f32,
    markings: f32,
    detail: f32,
}

fn road_vertex(in: VertexOutput) -> RoadVertex {
    return RoadVertex(in.details.x, in.details.y, in.details.z);
}

fn shade_road(in: VertexOutput, to_eye: vec3<f32>) -> vec3<f32> {
    let road = road_vertex(in);
    let noise = textureSample(grain, grain_sampler, in.position.xz * 0.11);
    let across = abs(in.uv.x);
    let blur = fwidth(in.uv.x) + 0.01;
    let loose = in.color.a;
    // Wheels run about 0.75 m to each side of the middle of each lane, and of a single track.
    let lane = abs(across - road.half_width * select(0.0, 0.48, road.half_width > 2.9)) - 0.75;
    let rut = saturate(1.0 - lane * lane * 7.0 + (noise.g - 0.5)) * road.detail;
    let verge = saturate((across - road.half_width + 0.25 + (noise.g - 0.5) * 0.9) * 3.0);
    let mottling = 0.3 + noise.r * (0.45 + 0.5 * loose) + noise.g * 0.4 + noise.b * 0.45;
    var color = in.color.rgb * mottling * (1.0 - rut * (0.16 + 0.34 * loose));
    let dashes = saturate(abs(fract(in.uv.y / 9.0) - 0.5) * -40.0 + 7.5);
    let centre_line = select(dashes, 1.0, road.markings > 1.5) * f32(road.markings < 2.5);
    let lines = line_coverage(across, 0.14, blur) * centre_line
        + line_coverage(across - road.half_width + 0.45, 0.11, blur);
    let paint_left = saturate(noise.g * 2.4 + noise.r * 1.1 + noise.b - 1.45);
    color = mix(color, PAINT, lines * paint_left * road.detail * saturate(road.markings));
    color = mix(color, vec3(0.085, 0.078, 0.055) * (0.3 + noise.r * 1.3), verge);

    let wet = night.rain * saturate(0.3 + rut * 0.5 + noise.b * 1.2 - 0.3 - loose * 0.5) * (1.0 - verge);
    let light = light_at(SurfacePoint(in.position, in.normal, to_eye, mix(5.0, 26.0, wet), 0.0));
    let grazing = 1.0 - saturate(dot(in.normal, to_eye));
    let gloss = (0.022 * (1.0 - loose) * (1.0 - verge) + wet * 0.9) * grazing * grazing * grazing
        * (0.35 + noise.r * 1.3);
    return color * light.diffuse * (1.0 - 0.45 * wet) + (light.specular * 2.4 + HORIZON * 0.7) * gloss;
}
#endif

#ifdef GROUND
fn shade_ground(in: VertexOutput, to_eye: vec3<f32>) -> vec3<f32> {
    let noise = textureSample(grain, grain_sampler, in.position.xz * 0.083);
    let patchy = mix(in.color.rgb, in.color.rgb * vec3(1.5, 1.05, 0.8), saturate(noise.b * 3.0 - 1.2));
    let mottled = patchy * (noise.r * 0.9 + noise.g * 1.3 - 0.2);
    return max(mottled, vec3(0.004)) * light_at(SurfacePoint(in.position, in.normal, to_eye, 1.0, 0.0)).diffuse;
}
#endif

#ifdef POOL
// `PoolParams` in params.rs, which describes the fields.
struct PoolParams {
    strength: f32,
    reflection_blend: f32,
    crop: vec4<f32>,
}

fn pool_params(in: VertexOutput) -> PoolParams {
    return PoolParams(in.color.x, in.color.y, in.crop);
}

// The slope of the water, from the rings that spread where raindrops land.
fn ripples(position: vec2<f32>) -> vec2<f32> {
    let random = hash(floor(position * 1.6));
    let offset = fract(position * 1.6) - 0.35 - random.xy * 0.3;
    let age = fract(night.seconds * 1.3 + random.z);
    let front = (length(offset) - age * 0.34) * 18.0;
    return offset * front * saturate(1.0 - front * front * 0.4) * (1.0 - age) * 3.0;
}

fn shade_pool(in: VertexOutput, to_eye: vec3<f32>, air: vec3<f32>) -> vec4<f32> {
    let pool = pool_params(in);
    let swell = textureSample(grain, grain_sampler, in.position.xz * 0.07 + night.seconds * 0.03).gr - 0.5;
    let slope = (ripples(in.position.xz) * in.air.w * in.air.w + swell) * night.rain;
    let clip = night.clip_from_world * vec4(in.position, 1.0);
    let uv = ground_uv(pool.crop, clip.xy / clip.w + slope * vec2(0.016, 0.06));
    let reflected = textureSampleLevel(material_texture, material_sampler, uv, 0.0).rgb;
    let cover = ground_cover(pool.strength, in.uv.x, in.normal, to_eye);
#ifdef FAST_PATH
    return vec4(reflected, cover);
#else
    // The fallback, for when there is no reflection texture: the sky, and streaks under the lamps.
    let normal = normalize(in.normal + vec3(slope.x, 0.0, slope.y) * 0.02);
    let light = light_at(SurfacePoint(in.position, normal, to_eye, 60.0, 0.0));
    let fallback = (haze(reflect(-to_eye, in.normal)) * 0.8 + light.specular * 2.5) * in.air.w + air;
    return vec4(mix(fallback, reflected, pool.reflection_blend), cover);
#endif
}
#endif

@fragment
fn fragment(in: VertexOutput) -> FragmentOutput {
    var out: FragmentOutput;
#ifdef LETTERING
    // The bias picks a sharper mipmap, because the default one blurs small letters.
    let texel = textureSampleBias(material_texture, material_sampler, in.uv, -0.6);
#else ifdef TEXTURED
    let texel = textureSample(material_texture, material_sampler, in.uv);
    if texel.a < 0.3 {
        discard;
    }
#endif
#ifdef SHADOW
    out.color = vec4(distance(in.position, night.eye));
#else
    var eye = night.eye;
#ifdef TWIN
    let reflector = MirrorPlane(in.mirror_middle, in.mirror_right, in.mirror_normal);
    eye = rearview::mirror::flip_point(reflector, eye);
#endif
    let range = distance(in.position, eye);
    let to_eye = (eye - in.position) / range;
    var air = in.air.rgb;
#ifdef ABOVE_LOW_QUALITY
    air += fog_light(eye, -to_eye, range, pixel_noise(in.clip.xy));
#endif

    var light = vec4(1.0);
#ifdef POOL
    light = shade_pool(in, to_eye, air);
#else ifdef ROAD
    light = vec4(shade_road(in, to_eye) * in.air.w + air, 1.0);
#else ifdef GROUND
    light = vec4(shade_ground(in, to_eye) * in.air.w + air, 1.0);
#else
    var color = in.color;
#ifdef HAS_TEXTURE
    color *= vec4(texel.rgb, 1.0);
#endif
#ifdef PIXEL_LIT
    let glow = in.details.x;
    let is_reflector = in.details.y;
    light = vec4(shade_solid(in.position, normalize(in.normal), to_eye, color, glow, is_reflector, range) + air, 1.0);
#else ifdef HAS_TEXTURE
    light = vec4(color.rgb + air, 1.0);
#else
    light = vec4(color.rgb, 1.0);
#endif
#ifdef LETTERING
    light.a = texel.a;
#endif
#endif

#ifdef TWIN
    let shown = twin_visibility(reflector, in.position);
    if shown <= 0.0 {
        discard;
    }
    light = vec4(mix(air + haze(-to_eye) * in.air.w, light.rgb, shown), light.a);
#endif
    out.color = vec4(tone_map_dithered(light.rgb, in.clip.xy), light.a);
#endif
    return out;
}
