//! Parses a glTF file and reads its buffers. The `gltf` crate panics on some malformed files, so
//! whatever it takes on trust is checked here first.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use gltf::{
    Gltf,
    accessor::{DataType, Dimensions},
};

use super::limits::MAX_VERTICES;

/// Reads a file by its path relative to the model.
pub type ReadRelative<'a> = &'a mut dyn FnMut(&str) -> Result<Arc<[u8]>, String>;

/// Reads a base64 `data:` URI, or the file that any other URI names.
pub fn read_uri(uri: &str, read_relative: ReadRelative) -> Result<Arc<[u8]>, String> {
    match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        Some((_, data)) => {
            BASE64_STANDARD.decode(data).map(Arc::from).map_err(|error| error.to_string())
        }
        None => read_relative(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()),
    }
}

/// Reads each of the document's buffers. `blob` is the binary chunk of a `.glb` file.
pub fn read_buffers(
    document: &gltf::Document,
    blob: Option<Vec<u8>>,
    read_relative: ReadRelative,
) -> Result<Vec<Arc<[u8]>>, String> {
    let blob: Option<Arc<[u8]>> = blob.map(Arc::from);
    let read = |buffer: gltf::Buffer| match buffer.source() {
        gltf::buffer::Source::Bin => blob.clone().ok_or("it has no binary chunk".to_owned()),
        gltf::buffer::Source::Uri(uri) => read_uri(uri, read_relative),
    };
    document.buffers().map(read).collect()
}

/// Checks that an accessor, if present, has one of the allowed types and lies inside its buffer.
/// The `gltf` crate's readers assume both.
pub fn check_accessor(
    accessor: Option<gltf::Accessor>,
    dimensions: &[Dimensions],
    types: &[DataType],
    buffers: &[Arc<[u8]>],
) -> Result<(), String> {
    let Some(accessor) = accessor else { return Ok(()) };
    let fits = accessor.view().is_some_and(|view| {
        let stride = view.stride().unwrap_or(accessor.size());
        let count = accessor.count();
        (1..=3 * MAX_VERTICES).contains(&count)
            && stride >= accessor.size()
            && accessor.offset().saturating_add(stride * (count - 1) + accessor.size())
                <= view.length()
            && view.offset().saturating_add(view.length()) <= buffers[view.buffer().index()].len()
    });
    let usable = fits
        && accessor.sparse().is_none()
        && dimensions.contains(&accessor.dimensions())
        && types.contains(&accessor.data_type());
    if !usable {
        let index = accessor.index();
        return Err(format!(
            "accessor {index} is sparse, of the wrong type, or outside its buffer"
        ));
    }
    Ok(())
}

/// The component types for data that must be floating-point.
pub const FLOAT: &[DataType] = &[DataType::F32];
/// The component types for data that may also be normalised integers.
pub const SMALL_OR_FLOAT: &[DataType] = &[DataType::U8, DataType::U16, DataType::F32];

/// Parses and validates a file. It first checks the `.glb` length and some indices, since the
/// `gltf` crate panics if those are wrong.
pub fn parse(bytes: &[u8]) -> Result<Gltf, String> {
    const GLB_HEADER_BYTES: u32 = 12;
    let declared_length = bytes
        .strip_prefix(b"glTF")
        .and_then(|header| header.get(4..8)?.try_into().ok())
        .map(u32::from_le_bytes);
    if declared_length
        .is_some_and(|length| length < GLB_HEADER_BYTES || length as usize > bytes.len())
    {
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
