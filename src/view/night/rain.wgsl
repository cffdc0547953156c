// RAIN in the air, and drops on the WINDSCREEN. Both are pure functions of the run's time, so a
// replay or a picture shows the same rain.

#import rearview::night::{Instance, Pixel, Vertex, night, hash, to_clip, to_world, tone}
#import rearview::light::{HORIZON, Spot, light_at}

// The box of rain that goes along with the eye, in metres, and how fast it falls.
const BOX: vec3<f32> = vec3(22.0, 9.0, 22.0);
const FALL: vec3<f32> = vec3(0.9, -8.5, 0.4);
// Seconds for which the eye holds a drop's streak.
const STREAK: f32 = 0.022;

struct Between {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) light: vec3<f32>,
    @location(2) @interpolate(flat) knobs: vec4<f32>,
}

#ifdef RAIN
// A drop's position is its place in the box, and `uv` the corner of its streak.
@vertex
fn vertex(in: Vertex, instance: Instance) -> Between {
    let eye = night.eye.xyz;
    let drop = eye + (fract(in.position + (FALL * night.air.w - eye) / BOX) - 0.5) * BOX;
    let range = distance(drop, eye);
    let streak = (FALL - night.motion.xyz * 0.45) * STREAK;
    let falls = f32(in.marks.x < night.air.z && range > 2.4);
    let width = max(0.004, night.eye.w * range * 0.7);
    let at = drop + (streak * in.uv.y + normalize(cross(streak, drop - eye)) * width * in.uv.x) * falls;
    let light = light_at(Spot(drop, vec3(0.0, 1.0, 0.0), vec3(0.0), 1.0, 0.0)).diffuse;
    return Between(to_clip(instance, at), in.uv, light * 0.0016 / width * saturate(1.15 - range / 11.0), instance.knobs);
}

@fragment
fn fragment(in: Between) -> Pixel {
    return Pixel(vec4(tone(min(in.light, vec3(0.5)) * (1.0 - abs(in.uv.x)) * (1.0 - in.uv.y * in.uv.y)), 0.0));
}
#else
// `uv` is metres across the glass and up it, from the middle of its foot.
@vertex
fn vertex(in: Vertex, instance: Instance) -> Between {
    let light = HORIZON * 2.5 + vec3(0.16, 0.125, 0.08) * night.dash.w + night.intruder_color.rgb * 0.12 + night.overhead.rgb;
    return Between(to_clip(instance, to_world(instance, vec4(in.position, 1.0))), in.uv, light, instance.knobs);
}

// Seconds since the wiper that turns about `pivot` last passed here. It sweeps from the right,
// through `knobs.y` radians and back, once in `knobs.z` seconds.
fn since_wiped(at: vec2<f32>, pivot: f32, knobs: vec4<f32>) -> f32 {
    let out = at - vec2(pivot, 0.0);
    let share = atan2(out.y, out.x) / knobs.y;
    let going = acos(1.0 - 2.0 * saturate(share)) / 6.2831853;
    let phase = night.air.w / knobs.z;
    let reached = share < 1.0 && abs(length(out) / knobs.x - 0.62) < 0.38;
    return select(99.0, min(fract(phase - going), fract(phase + going)) * knobs.z, reached);
}

@fragment
fn fragment(in: Between) -> Pixel {
    let cell = in.uv * vec2(34.0, 27.0);
    let random = hash(floor(cell) + 40.0);
    let wiped = min(since_wiped(in.uv, -in.knobs.w, in.knobs), since_wiped(in.uv, in.knobs.w * 0.25, in.knobs));
    let landed = f32(min(wiped, 1.6) * night.air.z * 0.55 > random.z);
    let size = 0.08 + 0.15 * fract(random.z * 37.0);
    let out = (fract(cell) - 0.5 - (random.xy - 0.5) * (1.0 - size * 2.0)) / size;
    // A drop is a lens: it shows the bright road at its top, and the dark sky at its foot.
    let lens = saturate(0.35 + out.y * 0.9);
    return Pixel(vec4(tone(in.light * lens * lens * lens * 2.2), saturate((1.0 - dot(out, out)) * 2.5) * landed * (0.2 + 0.45 * lens)));
}
#endif
