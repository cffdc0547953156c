// Draws a lamp's GLOW, and the GLARE that it makes in the driver's eye. The quad is turned to face each
// camera here, because one that was turned on the CPU would be edge-on in the mirrors.

#import rearview::night::{
    Instance, FragmentOutput, Vertex, night, eye_for, pixel_noise, to_clip, to_world, tone_map,
    twin_visibility,
}
#import rearview::light::transmittance
#import rearview::mirror::MirrorPlane

// A lamp is never drawn with a smaller radius than this, so that a distant one does not flicker between pixels.
const MIN_RADIUS_PIXELS: f32 = 1.5;

struct VertexOutput {
    @builtin(position) clip: vec4<f32>,
    // xy is the position in the quad, from -1 to 1, and z the height above the ground in metres.
    @location(0) coords: vec3<f32>,
    @location(1) @interpolate(flat) color: vec3<f32>,
    // x is the core's radius as a fraction of the quad's, y the brightness, and z the halo's strength.
    @location(2) @interpolate(flat) shape: vec3<f32>,
#ifdef TWIN
    @location(3) at: vec3<f32>,
    @location(4) @interpolate(flat) mirror_middle: vec4<f32>,
    @location(5) @interpolate(flat) mirror_right: vec4<f32>,
    @location(6) @interpolate(flat) mirror_normal: vec4<f32>,
#endif
}

// `GlowParams` in params.rs, which describes the fields.
struct GlowParams {
    lamp_radius: f32,
    narrowness: f32,
    height: f32,
    halo_radius: f32,
    halo_strength: f32,
}

fn glow_params(instance: Instance) -> GlowParams {
    return GlowParams(instance.tint.w, instance.params.x, instance.params.y, instance.params.z, instance.params.w);
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> VertexOutput {
    let glow = glow_params(instance);
    let lamp = to_world(instance, vec4(0.0, 0.0, 0.0, 1.0));
    let eye = eye_for(instance);
    let range = distance(lamp, eye);
    let to_eye = (eye - lamp) / range;
#ifdef TWIN
    let right = normalize(cross(reflect(night.rays[1].xyz, instance.mirror_normal.xyz), to_eye));
#else
    let right = normalize(cross(night.rays[1].xyz, to_eye));
#endif
    let up = cross(to_eye, right);

    let ahead = dot(to_eye, normalize(to_world(instance, vec4(0.0, 0.0, -1.0, 0.0))));
    let in_beam = saturate(ahead * 5.0) * (0.04 + 1.0 / (1.0 + glow.narrowness * (1.0 - ahead * ahead)));
    let shown = select(1.0, in_beam, glow.narrowness > 0.0);
    let core = max(glow.lamp_radius, MIN_RADIUS_PIXELS * night.pixel_angle * range);
    let quad_radius = max(glow.halo_radius * (0.35 + 0.65 * shown) * (1.0 + range * 0.012), core * 2.5)
        * f32(shown > 0.0);
    let offset = (right * in.position.x + up * in.position.y) * quad_radius;
#ifdef GLARE
    let at = lamp + offset;
#else
    // The quad is moved towards the eye along the same rays, so that the car that carries it does not clip it.
    let at = mix(lamp + offset, eye, min(0.3 + quad_radius * 0.5, range * 0.3) / range);
#endif

    var out: VertexOutput;
    out.clip = to_clip(instance, at);
    out.coords = vec3(in.position.xy, offset.y + glow.height);
    out.color = instance.tint.rgb * shown * transmittance(range);
    out.shape = vec3(core / max(quad_radius, 1e-4), glow.lamp_radius / core, glow.halo_strength);
#ifdef TWIN
    out.at = at;
    out.mirror_middle = instance.mirror_middle;
    out.mirror_right = instance.mirror_right;
    out.mirror_normal = instance.mirror_normal;
#endif
    return out;
}

@fragment
fn fragment(in: VertexOutput) -> FragmentOutput {
    var out: FragmentOutput;
    let core_radius = in.shape.x;
    let brightness = in.shape.y;
    let halo_strength = in.shape.z;
    let radius_squared = dot(in.coords.xy, in.coords.xy);
    let edge = saturate(1.0 - radius_squared);
    let core_radii_squared = radius_squared / (core_radius * core_radius);
    let core = saturate(1.0 - core_radii_squared * 0.6);
#ifdef GLARE
    // Light that scatters in the eye: a soft disc, and a horizontal streak from the mirror's wide shape.
    let streak = saturate(1.0 - abs(in.coords.x)) / (1.0 + in.coords.y * in.coords.y * 900.0);
    var light = in.color * edge * edge * (1.0 / (1.0 + radius_squared * 45.0) + streak * streak * 0.9);
#else
    let halo = halo_strength * edge * edge / (1.0 + core_radii_squared * 0.9) * smoothstep(-0.05, 0.55, in.coords.z);
    var light = in.color * (core * core * core + halo) * brightness;
#endif
#ifdef TWIN
    let seen = twin_visibility(MirrorPlane(in.mirror_middle, in.mirror_right, in.mirror_normal), in.at);
    if seen <= 0.0 {
        discard;
    }
    light *= seen;
#endif
    out.color = vec4(tone_map(light * (0.97 + 0.06 * pixel_noise(in.clip.xy))), 0.0);
    return out;
}
