//! Gets at a glTF file's data, checking first all that the reader takes on trust.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use gltf::{
    Gltf,
    accessor::{DataType, Dimensions},
};

use super::MOST_VERTICES;

pub type Beside<'a> = &'a mut dyn FnMut(&str) -> Result<Arc<[u8]>, String>;

pub fn fetch(uri: &str, beside: Beside) -> Result<Arc<[u8]>, String> {
    match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        Some((_, data)) => {
            BASE64_STANDARD.decode(data).map(Arc::from).map_err(|error| error.to_string())
        }
        None => beside(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    }
}

/// The reader trusts an accessor's type and extent, so they are checked first.
pub fn sound(
    accessor: Option<gltf::Accessor>,
    shapes: &[Dimensions],
    types: &[DataType],
    buffers: &[Arc<[u8]>],
) -> Result<(), String> {
    let Some(accessor) = accessor else { return Ok(()) };
    let fits = accessor.view().is_some_and(|view| {
        let (stride, count) = (view.stride().unwrap_or(accessor.size()), accessor.count());
        (1..=3 * MOST_VERTICES).contains(&count)
            && stride >= accessor.size()
            && accessor.offset().saturating_add(stride * (count - 1) + accessor.size())
                <= view.length()
            && view.offset().saturating_add(view.length()) <= buffers[view.buffer().index()].len()
    });
    let usable = fits
        && accessor.sparse().is_none()
        && shapes.contains(&accessor.dimensions())
        && types.contains(&accessor.data_type());
    usable.then_some(()).ok_or_else(|| {
        format!("accessor {} is sparse, of the wrong type, or outside its buffer", accessor.index())
    })
}

pub const FLOAT: &[DataType] = &[DataType::F32];
pub const SMALL_OR_FLOAT: &[DataType] = &[DataType::U8, DataType::U16, DataType::F32];

/// Parses and validates, first checking the two things on which the validator itself would panic.
pub fn parse(bytes: &[u8]) -> Result<Gltf, String> {
    let declared = bytes
        .strip_prefix(b"glTF")
        .and_then(|header| header.get(4..8)?.try_into().ok())
        .map(u32::from_le_bytes);
    if declared.is_some_and(|length| length < 12 || length as usize > bytes.len()) {
        return Err("it is cut short".into());
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let Gltf { document, blob } =
        Gltf::from_slice_without_validation(text).map_err(|error| error.to_string())?;
    let json = document.into_json();
    let mut attributes = json
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .flat_map(|primitive| primitive.attributes.values());
    let mut targets = json
        .animations
        .iter()
        .flat_map(|animation| &animation.channels)
        .map(|channel| &channel.target);
    if attributes.any(|accessor| accessor.value() >= json.accessors.len())
        || targets.any(|target| {
            target.node.value() >= json.nodes.len()
                || target.path == gltf::json::validation::Checked::Invalid
        })
    {
        return Err("it refers to an accessor, node or property that it does not have".into());
    }
    Ok(Gltf { document: gltf::Document::from_json(json).map_err(|error| error.to_string())?, blob })
}
