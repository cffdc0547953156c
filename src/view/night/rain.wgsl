// Draws RAIN in the air, and drops on the WINDSCREEN. Both are pure functions of the run's time, so a
// replay or a screenshot shows the same rain.

#import rearview::night::{Instance, FragmentOutput, Vertex, night, hash, to_clip, to_world, tone_map}
#import rearview::light::{HORIZON, SurfacePoint, light_at}

// The size in metres of the box of rain that is centred on the eye. Drops wrap around at its sides.
const BOX_SIZE: vec3<f32> = vec3(22.0, 9.0, 22.0);
// A drop's velocity, in metres a second.
const FALL_VELOCITY: vec3<f32> = vec3(0.9, -8.5, 0.4);
// A streak is as long as the distance that its drop moves in this time.
const STREAK_SECONDS: f32 = 0.022;

struct VertexOutput {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) light: vec3<f32>,
    @location(2) @interpolate(flat) params: vec4<f32>,
}

#ifdef RAIN
// A vertex's position is its drop's place in the box, from 0 to 1, and `uv` says which corner of the
// streak it is.
@vertex
fn vertex(in: Vertex, instance: Instance) -> VertexOutput {
    let eye = night.eye;
    let drop = eye + (fract(in.position + (FALL_VELOCITY * night.seconds - eye) / BOX_SIZE) - 0.5) * BOX_SIZE;
    let range = distance(drop, eye);
    let streak = (FALL_VELOCITY - night.player_velocity * 0.45) * STREAK_SECONDS;
    let least_rain = in.glow.x;
    let falls = f32(least_rain < night.rain && range > 2.4);
    let width = max(0.004, night.pixel_angle * range * 0.7);
    let at = drop + (streak * in.uv.y + normalize(cross(streak, drop - eye)) * width * in.uv.x) * falls;
    let light = light_at(SurfacePoint(drop, vec3(0.0, 1.0, 0.0), vec3(0.0), 1.0, 0.0)).diffuse;
    let streak_light = light * 0.0016 / width * saturate(1.15 - range / 11.0);
    return VertexOutput(to_clip(instance, at), in.uv, streak_light, instance.params);
}

@fragment
fn fragment(in: VertexOutput) -> FragmentOutput {
    return FragmentOutput(vec4(tone_map(min(in.light, vec3(0.5)) * (1.0 - abs(in.uv.x))
        * (1.0 - in.uv.y * in.uv.y)), 0.0));
}
#else
// `WindscreenParams` in params.rs, which describes the fields.
struct WindscreenParams {
    wiper_length: f32,
    wiper_sweep: f32,
    wiper_period: f32,
    pivot_offset: f32,
}

fn windscreen_params(in: VertexOutput) -> WindscreenParams {
    return WindscreenParams(in.params.x, in.params.y, in.params.z, in.params.w);
}

// `uv` is in metres across the glass and up it, from the middle of its foot.
@vertex
fn vertex(in: Vertex, instance: Instance) -> VertexOutput {
    let light = HORIZON * 2.5 + vec3(0.16, 0.125, 0.08) * night.headlamp_level
        + night.rear_light_color.rgb * 0.12 + night.overhead_light.rgb;
    let clip = to_clip(instance, to_world(instance, vec4(in.position, 1.0)));
    return VertexOutput(clip, in.uv, light, instance.params);
}

// The seconds since the wiper whose pivot is at x = `pivot` last passed a point. It sweeps from the right
// and back, and must keep time with `wiper_angle` in cars/windscreen.rs.
fn since_wiped(at: vec2<f32>, pivot: f32, windscreen: WindscreenParams) -> f32 {
    let offset = at - vec2(pivot, 0.0);
    let sweep_fraction = atan2(offset.y, offset.x) / windscreen.wiper_sweep;
    let passing_phase = acos(1.0 - 2.0 * saturate(sweep_fraction)) / 6.2831853;
    let phase = night.seconds / windscreen.wiper_period;
    let reached = sweep_fraction < 1.0 && abs(length(offset) / windscreen.wiper_length - 0.62) < 0.38;
    return select(99.0, min(fract(phase - passing_phase), fract(phase + passing_phase)) * windscreen.wiper_period,
        reached);
}

@fragment
fn fragment(in: VertexOutput) -> FragmentOutput {
    let cell = in.uv * vec2(34.0, 27.0);
    let random = hash(floor(cell) + 40.0);
    let windscreen = windscreen_params(in);
    let wiped = min(
        since_wiped(in.uv, -windscreen.pivot_offset, windscreen),
        since_wiped(in.uv, windscreen.pivot_offset * 0.25, windscreen),
    );
    let landed = f32(min(wiped, 1.6) * night.rain * 0.55 > random.z);
    let size = 0.08 + 0.15 * fract(random.z * 37.0);
    let offset = (fract(cell) - 0.5 - (random.xy - 0.5) * (1.0 - size * 2.0)) / size;
    // A drop is a lens: it shows the bright road at its top, and the dark sky at its foot.
    let lens = saturate(0.35 + offset.y * 0.9);
    let alpha = saturate((1.0 - dot(offset, offset)) * 2.5) * landed * (0.2 + 0.45 * lens);
    return FragmentOutput(vec4(tone_map(in.light * lens * lens * lens * 2.2), alpha));
}
#endif
