// The fragment shader of `TwinMaterial`: Bevy's PBR shading, shown only through a `RoomMirror`.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_view_bindings::view,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{alpha_discard, apply_pbr_lighting, main_pass_post_lighting_processing},
    pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT,
}
#import rearview::mirror::{MirrorPlane, flip_point, twin_clip, twin_shown}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> reflector: MirrorPlane;

struct FragmentOutput {
    @location(0) color: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    var pbr = pbr_input_from_standard_material(in, is_front);
    let clip = twin_clip(reflector, view.clip_from_world, view.world_position, in.world_position.xyz);
    let shown = twin_shown(reflector, view.world_position, in.world_position.xyz);
    if shown <= 0.0 {
        discard;
    }
    // Light the twin at its original's position, as seen from the reflected eye.
    pbr.world_position = vec4(flip_point(reflector, in.world_position.xyz), 1.0);
    pbr.world_normal = reflect(pbr.world_normal, reflector.normal.xyz);
    pbr.N = reflect(pbr.N, reflector.normal.xyz);
    pbr.V = reflect(pbr.V, reflector.normal.xyz);
    pbr.material.base_color = alpha_discard(pbr.material, pbr.material.base_color);
    var color = pbr.material.base_color;
    if (pbr.material.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        color = apply_pbr_lighting(pbr);
    }
    return FragmentOutput(main_pass_post_lighting_processing(pbr, vec4(color.rgb * shown, color.a)), clip.z / clip.w);
}
