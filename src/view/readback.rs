//! Copies a rendered image from the GPU without running another frame. Bevy's own screenshots
//! arrive some frames later, and a film must not run frames that it does not keep.

use anyhow::{Context, Result};
use bevy::{
    prelude::*,
    render::{
        render_asset::RenderAssets,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
        texture::GpuImage,
    },
};
use image::{Rgb, RgbImage};

/// Reads an 8-bit RGBA image, which must have the `COPY_SRC` usage.
pub fn read(render_world: &World, image: &Handle<Image>) -> Result<RgbImage> {
    let device = render_world.resource::<RenderDevice>();
    let texture = &render_world
        .resource::<RenderAssets<GpuImage>>()
        .get(image)
        .context("nothing has been drawn")?
        .texture;
    let size = texture.size();
    let row_bytes = RenderDevice::align_copy_bytes_per_row(texture.width() as usize * 4);
    let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
    let buffer = device.create_buffer(&BufferDescriptor {
        label: None,
        size: row_bytes as u64 * u64::from(size.height),
        usage,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&default());
    let layout = TexelCopyBufferLayout { bytes_per_row: Some(row_bytes as u32), ..default() };
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        TexelCopyBufferInfo { buffer: &buffer, layout },
        size,
    );
    render_world.resource::<RenderQueue>().submit([encoder.finish()]);
    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.slice(..).map_async(MapMode::Read, move |result| drop(sender.send(result)));
    device.wgpu_device().poll(PollType::wait_indefinitely())?;
    mapped.recv()??;
    let bytes = buffer.slice(..).get_mapped_range();
    Ok(RgbImage::from_fn(size.width, size.height, |x, y| {
        Rgb([0, 1, 2].map(|channel| bytes[y as usize * row_bytes + x as usize * 4 + channel]))
    }))
}
