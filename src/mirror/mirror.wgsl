#define_import_path rearview::mirror

// `RoomMirror::reflector`.
struct Reflector {
    // Its middle, and how far its box reaches.
    middle: vec4<f32>,
    // Its x axis, and half its width.
    right: vec4<f32>,
    // Its normal, and half its height.
    normal: vec4<f32>,
}

// How far in front of the glass, as a share of the distance to it, twins' depths are packed.
const TWIN_DEPTH: f32 = 0.008;

fn flip_point(reflector: Reflector, point: vec3<f32>) -> vec3<f32> {
    return reflector.middle.xyz + reflect(point - reflector.middle.xyz, reflector.normal.xyz);
}

fn in_reflector(reflector: Reflector, point: vec3<f32>) -> vec3<f32> {
    let out = point - reflector.middle.xyz;
    let up = cross(reflector.normal.xyz, reflector.right.xyz);
    return vec3(dot(out, reflector.right.xyz), dot(out, up), dot(out, reflector.normal.xyz));
}

// Where a point of a twin lies in clip space.
//
// Twins stand behind the wall that the mirror hangs on, among whatever is really there. So their
// depths are packed, in order, into a thin slice just in front of the glass. The sum is linear in
// the point, so a vertex shader can do it, and hidden fragments are still rejected early.
fn twin_clip(reflector: Reflector, clip_from_world: mat4x4<f32>, eye: vec3<f32>, twin: vec3<f32>) -> vec4<f32> {
    let behind = dot(reflector.middle.xyz - twin, reflector.normal.xyz) / dot(eye - reflector.middle.xyz, reflector.normal.xyz);
    let nearer = behind + TWIN_DEPTH * (1.0 + 0.2 * (1.0 + behind));
    return clip_from_world * vec4(twin, 1.0) + vec4(0.0, 0.0, (clip_from_world * vec4(eye, 1.0)).z * nearer, 0.0);
}

// How much of a point of a twin shows: 1, falling to 0 at the edge of the box, and 0 unless it is
// seen through the glass from the front. Discard it at 0.
fn twin_shown(reflector: Reflector, eye: vec3<f32>, twin: vec3<f32>) -> f32 {
    let near = in_reflector(reflector, eye);
    let far = in_reflector(reflector, twin);
    let half = vec2(reflector.right.w, reflector.normal.w);
    let framed = all(abs(mix(near.xy, far.xy, near.z / (near.z - far.z))) <= half) && near.z > 0.0 && far.z <= 0.0;
    let past = max(abs(far.xy) - half, vec2(-far.z));
    return select(0.0, saturate((1.0 - max(past.x, past.y) / reflector.middle.w) * 4.0), framed);
}

// Where in a ground reflection's picture a point of the screen (from -1 to 1) lies.
fn ground_uv(crop: vec4<f32>, screen: vec2<f32>) -> vec2<f32> {
    return (crop.zw - screen) / (crop.zw - crop.xy);
}

// How much of the ground a reflection hides: most at a grazing angle, and none outside the mask.
fn ground_cover(strength: f32, mask: f32, normal: vec3<f32>, to_eye: vec3<f32>) -> f32 {
    let grazing = 1.0 - saturate(dot(normal, to_eye));
    return strength * saturate(mask) * mix(0.25, 1.0, grazing * grazing * grazing);
}
