// Shades the inside of the player's car, in the car's local space. It is lit by the sky through the
// windows, by the dials, and by a pursuer's headlamps through the rear window. The dipping mirror also
// reflects those headlamps onto the roof, as a bar of light.

#import rearview::night::{Instance, FragmentOutput, Vertex, night, tone_map_dithered, vertex_glow, to_clip, to_world}
#import rearview::light::SKYLIGHT

// The slope at which the dipping mirror's prism reflects the bar of light up to the roof.
const BAR_RISE: f32 = 0.62;

struct VertexOutput {
    @builtin(position) clip: vec4<f32>,
    // The light that does not depend on where the pursuer's beams fall.
    @location(0) base_light: vec3<f32>,
    // rgb is the light that the beams add where they fall, and a the strength of the bar.
    @location(1) rear_light: vec4<f32>,
    // xy is where the line to the headlamps crosses the rear window, and zw the position in the bar.
    // From -1 to 1 is inside.
    @location(2) mask_coords: vec4<f32>,
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> VertexOutput {
    let world = to_world(instance, vec4(in.position, 1.0));
    let world_normal = normalize(to_world(instance, vec4(in.normal, 0.0)));
    let car = mat3x3(night.car[0].xyz, night.car[1].xyz, night.car[2].xyz);
    let at = (world - night.car[3].xyz) * car;
    let normal = world_normal * car;

    // Skylight comes in at the windows, so it fades towards the floor and the roof.
    let sill = night.rear_window[0].y;
    let window_light = smoothstep(sill - 0.55, sill + 0.05, at.y);
    var light = SKYLIGHT * (0.5 + 0.42 * normal.y + 0.5 * abs(normal.x) + 0.45 * saturate(-normal.z))
        * (0.25 + window_light);
    // The road ahead reflects the car's own beams back in, and street lamps light the dashboard.
    let facing_road = 0.3 + 0.7 * saturate(0.35 - normal.z - normal.y * 0.45);
    light += vec3(0.06, 0.048, 0.034) * night.headlamp_level * facing_road * window_light * smoothstep(1.4, -0.8, at.z);
    light += night.overhead_light.rgb * saturate(normal.y * 0.8 + 0.2) * window_light;
    let to_dials = night.dials_position - at;
    let facing_dials = saturate(dot(normal, normalize(to_dials)) + 0.25);
    light += vec3(0.2, 0.62, 0.4) * min(night.headlamp_level, 1.0) * facing_dials * 0.012
        / (dot(to_dials, to_dials) + 0.03);
    light += night.rear_light_color.rgb * 0.008 * (0.4 + window_light);

    let foot = night.rear_window[0].xyz;
    let top = night.rear_window[1].xyz;
    let lamp = night.rear_light_position;
    let window = (foot + top) * 0.5;
    let crossing = mix(at, lamp, max(window.z - at.z, 0.0) / (lamp.z - at.z));
    let to_lamp = normalize(lamp - at);
    let from_mirror = at - night.roof_light_source;
    let bar = vec2((from_mirror.x + from_mirror.z * to_lamp.x) / night.roof_light_half_width,
        (from_mirror.y - from_mirror.z * BAR_RISE) / 0.014);

    var out: VertexOutput;
    out.clip = to_clip(instance, world);
    let color = in.color.rgb * instance.tint.rgb;
    let glow = vertex_glow(in.glow, instance);
    out.base_light = color * (light * select(1.0, 0.2, in.glow.x > 0.0) + glow);
    let facing = saturate(dot(normal, to_lamp) * 0.85 + 0.15) * (1.0 + in.color.a) * f32(in.glow.x == 0.0);
    let bar_light = color.g * night.roof_light_strength * f32(normal.y < -0.5);
    out.rear_light = vec4(color * night.rear_light_color.rgb * facing * 0.8, bar_light);
    out.mask_coords = vec4(crossing.x / window.x, (crossing.y - window.y) / (top.y - window.y), bar);
    return out;
}

@fragment
fn fragment(in: VertexOutput) -> FragmentOutput {
    let inside = saturate((1.0 - abs(in.mask_coords)) * vec4(9.0, 5.0, 2.0, 0.9) + vec4(0.5, 0.5, 0.2, 0.1));
    let beams = in.rear_light.rgb * inside.x * inside.y;
    let bar = night.rear_light_color.rgb * (in.rear_light.a * inside.z * inside.w * inside.w);
    let light = in.base_light + beams + bar;
    return FragmentOutput(vec4(tone_map_dithered(light, in.clip.xy), 1.0));
}
