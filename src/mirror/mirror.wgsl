// Shader functions for duplicate rooms and ground reflections, for any material to import.

#define_import_path rearview::mirror

// A `RoomMirror` in world space, as `RoomMirror::reflector` packs it.
struct MirrorPlane {
    // xyz: the centre of the glass. w: the mirror's `reach`.
    middle: vec4<f32>,
    // xyz: its x axis. w: half its width.
    right: vec4<f32>,
    // xyz: its normal. w: half its height.
    normal: vec4<f32>,
}

// The depth of the slice that twins are packed into, as a fraction of the distance to the glass.
const TWIN_DEPTH: f32 = 0.008;

// Reflects a point in the plane of the glass.
fn flip_point(reflector: MirrorPlane, point: vec3<f32>) -> vec3<f32> {
    return reflector.middle.xyz + reflect(point - reflector.middle.xyz, reflector.normal.xyz);
}

// Transforms a point from world space to the mirror's own space.
fn in_reflector(reflector: MirrorPlane, point: vec3<f32>) -> vec3<f32> {
    let out = point - reflector.middle.xyz;
    let up = cross(reflector.normal.xyz, reflector.right.xyz);
    return vec3(dot(out, reflector.right.xyz), dot(out, up), dot(out, reflector.normal.xyz));
}

// The clip-space position of a point of a twin.
//
// Twins stand behind the wall that the mirror hangs on, among whatever is really there. So their
// depths are packed, in order, into a thin slice just in front of the glass. The result is linear
// in the point, so a vertex shader can compute it, and early depth testing still works.
fn twin_clip(reflector: MirrorPlane, clip_from_world: mat4x4<f32>, eye: vec3<f32>, twin: vec3<f32>) -> vec4<f32> {
    let behind = dot(reflector.middle.xyz - twin, reflector.normal.xyz) / dot(eye - reflector.middle.xyz, reflector.normal.xyz);
    let nearer = behind + TWIN_DEPTH * (1.0 + 0.2 * (1.0 + behind));
    return clip_from_world * vec4(twin, 1.0) + vec4(0.0, 0.0, (clip_from_world * vec4(eye, 1.0)).z * nearer, 0.0);
}

// The visibility of a point of a twin: 1, fading to 0 at the limit of the mirror's reach, and 0
// unless it is seen through the glass from the front. Discard the fragment at 0.
fn twin_shown(reflector: MirrorPlane, eye: vec3<f32>, twin: vec3<f32>) -> f32 {
    let near = in_reflector(reflector, eye);
    let far = in_reflector(reflector, twin);
    let half = vec2(reflector.right.w, reflector.normal.w);
    let framed = all(abs(mix(near.xy, far.xy, near.z / (near.z - far.z))) <= half) && near.z > 0.0 && far.z <= 0.0;
    let past = max(abs(far.xy) - half, vec2(-far.z));
    return select(0.0, saturate((1.0 - max(past.x, past.y) / reflector.middle.w) * 4.0), framed);
}

// The UV in a ground reflection's picture of a screen position (from -1 to 1). `crop` is
// `GroundPicture::crop`.
fn ground_uv(crop: vec4<f32>, screen: vec2<f32>) -> vec2<f32> {
    return (crop.zw - screen) / (crop.zw - crop.xy);
}

// The opacity of a ground reflection: greatest at a grazing angle, and 0 outside the mask.
fn ground_cover(strength: f32, mask: f32, normal: vec3<f32>, to_eye: vec3<f32>) -> f32 {
    let grazing = 1.0 - saturate(dot(normal, to_eye));
    return strength * saturate(mask) * mix(0.25, 1.0, grazing * grazing * grazing);
}
