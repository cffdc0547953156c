// A lamp's GLOW, and the GLARE that it makes in the eye. The quad is turned to each camera here:
// one turned on the CPU would be edge-on in the mirrors.

#import rearview::night::{Instance, Pixel, Vertex, night, eye_for, speckle, to_clip, to_world, tone, twin_sight}
#import rearview::light::clarity
#import rearview::mirror::Reflector

// A lamp is never drawn narrower than this many pixels, so a far one does not flicker between them.
const NARROWEST: f32 = 1.5;

struct Between {
    @builtin(position) clip: vec4<f32>,
    // From the middle: xy as a share of the quad, z in metres above the ground.
    @location(0) out: vec3<f32>,
    @location(1) @interpolate(flat) color: vec3<f32>,
    // The core's radius as a share of the quad, and the strengths of core and halo.
    @location(2) @interpolate(flat) shape: vec3<f32>,
#ifdef TWIN
    @location(3) at: vec3<f32>,
    @location(4) @interpolate(flat) middle: vec4<f32>,
    @location(5) @interpolate(flat) right: vec4<f32>,
    @location(6) @interpolate(flat) facing: vec4<f32>,
#endif
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Between {
    let lamp = to_world(instance, vec4(0.0, 0.0, 0.0, 1.0));
    let eye = eye_for(instance);
    let range = distance(lamp, eye);
    let to_eye = (eye - lamp) / range;
#ifdef TWIN
    let right = normalize(cross(reflect(night.rays[1].xyz, instance.normal.xyz), to_eye));
#else
    let right = normalize(cross(night.rays[1].xyz, to_eye));
#endif
    let up = cross(to_eye, right);

    let ahead = dot(to_eye, normalize(to_world(instance, vec4(0.0, 0.0, -1.0, 0.0))));
    let narrow = instance.knobs.x;
    let shown = select(1.0, saturate(ahead * 5.0) * (0.04 + 1.0 / (1.0 + narrow * (1.0 - ahead * ahead))), narrow > 0.0);
    let core = max(instance.tint.w, NARROWEST * night.eye.w * range);
    let reach = max(instance.knobs.z * (0.35 + 0.65 * shown) * (1.0 + range * 0.012), core * 2.5) * f32(shown > 0.0);
    let offset = (right * in.position.x + up * in.position.y) * reach;
#ifdef GLARE
    let at = lamp + offset;
#else
    // Drawn nearer along the same rays, so that the car which carries it does not cut it.
    let at = mix(lamp + offset, eye, min(0.3 + reach * 0.5, range * 0.3) / range);
#endif

    var out: Between;
    out.clip = to_clip(instance, at);
    out.out = vec3(in.position.xy, offset.y + instance.knobs.y);
    out.color = instance.tint.rgb * shown * clarity(range);
    out.shape = vec3(core / max(reach, 1e-4), instance.tint.w / core, instance.knobs.w);
#ifdef TWIN
    out.at = at;
    out.middle = instance.middle;
    out.right = instance.right;
    out.facing = instance.normal;
#endif
    return out;
}

@fragment
fn fragment(in: Between) -> Pixel {
    var out: Pixel;
    let squared = dot(in.out.xy, in.out.xy);
    let edge = saturate(1.0 - squared);
    let cores = squared / (in.shape.x * in.shape.x);
    let core = saturate(1.0 - cores * 0.6);
#ifdef GLARE
    // Light scattered in the eye: a veil, and the bar that the mirror's shape smears it into.
    let bar = saturate(1.0 - abs(in.out.x)) / (1.0 + in.out.y * in.out.y * 900.0);
    var light = in.color * edge * edge * (1.0 / (1.0 + squared * 45.0) + bar * bar * 0.9);
#else
    let halo = in.shape.z * edge * edge / (1.0 + cores * 0.9) * smoothstep(-0.05, 0.55, in.out.z);
    var light = in.color * (core * core * core + halo) * in.shape.y;
#endif
#ifdef TWIN
    let seen = twin_sight(Reflector(in.middle, in.right, in.facing), in.at);
    if seen <= 0.0 {
        discard;
    }
    light *= seen;
#endif
    out.color = vec4(tone(light * (0.97 + 0.06 * speckle(in.clip.xy))), 0.0);
    return out;
}
