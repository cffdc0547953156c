// The inside of the player's car, lit in the car's own space: by the night through the windows, by
// the dials, and by a pursuer's beams through the rear window.

#import rearview::night::{Instance, Pixel, Vertex, night, develop, glow_of, to_clip, to_world}
#import rearview::light::SKYLIGHT

// The slope at which the mirror's prism throws its second image up to the roof.
const BAR_RISE: f32 = 0.62;

struct Between {
    @builtin(position) clip: vec4<f32>,
    @location(0) steady: vec3<f32>,
    // What the beams add where they fall, and what the bar adds.
    @location(1) beamed: vec4<f32>,
    // Where the line to the lamp crosses the rear window, and the bar's mirror: within 1 is inside.
    @location(2) through: vec4<f32>,
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Between {
    let world = to_world(instance, vec4(in.position, 1.0));
    let world_normal = normalize(to_world(instance, vec4(in.normal, 0.0)));
    let car = mat3x3(night.car[0].xyz, night.car[1].xyz, night.car[2].xyz);
    let at = (world - night.car[3].xyz) * car;
    let normal = world_normal * car;

    // The night comes in at the windows, so it fades towards the floor and the roof.
    let sill = night.rear_window[0].y;
    let open = smoothstep(sill - 0.55, sill + 0.05, at.y);
    var light = SKYLIGHT * (0.5 + 0.42 * normal.y + 0.5 * abs(normal.x) + 0.45 * saturate(-normal.z)) * (0.25 + open);
    // The road ahead throws the car's own beams back in, and a street lamp reaches the dash.
    light += vec3(0.06, 0.048, 0.034) * night.dash.w * (0.3 + 0.7 * saturate(0.35 - normal.z - normal.y * 0.45)) * open * smoothstep(1.4, -0.8, at.z);
    light += night.overhead.rgb * saturate(normal.y * 0.8 + 0.2) * open;
    let to_dials = night.dash.xyz - at;
    light += vec3(0.2, 0.62, 0.4) * min(night.dash.w, 1.0) * saturate(dot(normal, normalize(to_dials)) + 0.25) * 0.012 / (dot(to_dials, to_dials) + 0.03);
    light += night.intruder_color.rgb * 0.008 * (0.4 + open);

    let foot = night.rear_window[0].xyz;
    let top = night.rear_window[1].xyz;
    let lamp = night.intruder.xyz;
    let window = (foot + top) * 0.5;
    let crossing = mix(at, lamp, max(window.z - at.z, 0.0) / (lamp.z - at.z));
    let to_lamp = normalize(lamp - at);
    let back = at - night.bar.xyz;
    let bar = vec2((back.x + back.z * to_lamp.x) / night.bar.w, (back.y - back.z * BAR_RISE) / 0.014);

    var out: Between;
    out.clip = to_clip(instance, world);
    let color = in.color.rgb * instance.tint.rgb;
    let glow = glow_of(in.marks, instance.knobs);
    out.steady = color * (light * select(1.0, 0.2, in.marks.x > 0.0) + glow);
    let facing = saturate(dot(normal, to_lamp) * 0.85 + 0.15) * (1.0 + in.color.a) * f32(in.marks.x == 0.0);
    out.beamed = vec4(color * night.intruder_color.rgb * facing * 0.8, color.g * night.intruder.w * f32(normal.y < -0.5));
    out.through = vec4(crossing.x / window.x, (crossing.y - window.y) / (top.y - window.y), bar);
    return out;
}

@fragment
fn fragment(in: Between) -> Pixel {
    let inside = saturate((1.0 - abs(in.through)) * vec4(9.0, 5.0, 2.0, 0.9) + vec4(0.5, 0.5, 0.2, 0.1));
    let light = in.steady + in.beamed.rgb * inside.x * inside.y + night.intruder_color.rgb * (in.beamed.a * inside.z * inside.w * inside.w);
    return Pixel(vec4(develop(light, in.clip.xy), 1.0));
}
