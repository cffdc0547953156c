//! A rendered image with its geometry, and the measurements that tests make of it.
//!
//! Colours are linear RGB in a `DVec3`, and tests use the green (`y`) as a measure of brightness.

use std::{
    collections::BTreeSet,
    path::Path,
    sync::atomic::{AtomicU32, Ordering},
};

use bevy::{
    color::{ColorToComponents, LinearRgba, Srgba},
    math::{DVec2, DVec3, IVec2, dvec2, ivec2},
};
use image::RgbImage;
use rearview::view::{HeadlessRenderer, RenderState};

use super::geometry::FrameGeometry;

/// How far a beacon may be drawn from where its traced ray lands.
pub const TOLERANCE_PIXELS: f64 = 1.5;
/// The most that dithering can change one 8-bit colour channel.
const DITHER_LEVELS: u8 = 2;

pub struct Screenshot {
    pub image: RgbImage,
    pub geometry: FrameGeometry,
}

/// How much more magenta than grey a colour is. Only the tests' beacons and letters are magenta.
pub fn magenta(color: DVec3) -> f64 {
    (color.x.min(color.z) - color.y - 0.03).max(0.0)
}

impl Screenshot {
    /// Draws until nothing is left from earlier frames, and takes the frame after that.
    pub fn settled(renderer: &mut HeadlessRenderer, state: &RenderState) -> Self {
        renderer.settle(state).unwrap();
        Self::next_frame(renderer, state)
    }

    /// Takes the very next frame, so that anything which lags behind `state` shows.
    pub fn next_frame(renderer: &mut HeadlessRenderer, state: &RenderState) -> Self {
        let image = renderer.next_frame(state.clone()).unwrap();
        save_if_requested(&image);
        Self { image, geometry: FrameGeometry::of_last_frame(renderer) }
    }

    pub fn color(&self, pixel: IVec2) -> DVec3 {
        let [red, green, blue] = self.image.get_pixel(pixel.x as u32, pixel.y as u32).0;
        LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_vec3().as_dvec3()
    }

    fn pixels(&self) -> impl Iterator<Item = IVec2> {
        self.image.enumerate_pixels().map(|(x, y, _)| ivec2(x as i32, y as i32))
    }

    /// The colours in the square that extends `radius` pixels each way from a point.
    pub fn colors_around(&self, at: DVec2, radius: i32) -> impl Iterator<Item = DVec3> {
        let row = move |y| (-radius..=radius).map(move |x| self.color(at.as_ivec2() + ivec2(x, y)));
        (-radius..=radius).flat_map(row)
    }

    /// The mean colour within `radius` pixels of a point.
    pub fn mean_color(&self, at: DVec2, radius: i32) -> DVec3 {
        self.colors_around(at, radius).sum::<DVec3>() / f64::from((2 * radius + 1).pow(2))
    }

    /// The highest green value within `radius` pixels of a point.
    pub fn peak_brightness(&self, at: DVec2, radius: i32) -> f64 {
        self.colors_around(at, radius).map(|color| color.y).fold(0.0, f64::max)
    }

    /// Finds each patch of magenta by flood fill.
    fn patches(&self) -> Vec<Patch> {
        let weight = |pixel: IVec2| magenta(self.color(pixel));
        let magenta_pixels = self.pixels().filter(|pixel| weight(*pixel) > 0.0);
        let mut unvisited: BTreeSet<_> = magenta_pixels.map(|pixel| pixel.to_array()).collect();
        let mut patches = Vec::new();
        while let Some(first) = unvisited.pop_first() {
            let mut frontier = vec![IVec2::from(first)];
            let mut pixels = Vec::new();
            while let Some(pixel) = frontier.pop() {
                pixels.push(PatchPixel { centre: pixel.as_dvec2() + 0.5, weight: weight(pixel) });
                let neighbours = (0..9).map(|i| pixel + ivec2(i % 3 - 1, i / 3 - 1));
                frontier.extend(neighbours.filter(|it| unvisited.remove(&it.to_array())));
            }
            patches.push(Patch { pixels });
        }
        patches
    }

    /// The patch whose centroid is nearest to a point. Panics if none is near.
    pub fn patch_at(&self, at: DVec2) -> Patch {
        let distance = |patch: &Patch| patch.centroid().distance(at);
        let patches = self.patches().into_iter();
        let nearest = patches.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
        assert!(distance(&nearest) < 20.0, "nothing is at {at}");
        nearest
    }

    /// The centre of each beacon in the image.
    pub fn beacons(&self) -> Vec<DVec2> {
        self.patches().iter().map(Patch::centroid).collect()
    }

    /// Pixels from a point to the nearest beacon, or infinity if there is none.
    pub fn distance_to_beacon(&self, from: DVec2) -> f64 {
        self.beacons().iter().map(|beacon| beacon.distance(from)).fold(f64::INFINITY, f64::min)
    }

    #[track_caller]
    pub fn assert_beacon_at(&self, expected: DVec2, label: &str) {
        let error = self.distance_to_beacon(expected);
        println!("{label}: {error:.2} px");
        assert!(
            error <= TOLERANCE_PIXELS,
            "{label}: {expected:.1} is not among {:.1?}",
            self.beacons()
        );
    }

    /// The colours at 21 rows of 41 points, which cover the middle four fifths of the named mirror.
    pub fn sample_mirror(&self, name: &str) -> Vec<DVec3> {
        let glass = self.geometry.glass(name);
        let sample = |index: i32| {
            let uv = dvec2((index % 41).into(), (index / 41).into()) / dvec2(50.0, 25.0) + 0.1;
            self.color(self.geometry.project(glass.point(uv)).as_ivec2())
        };
        (0..41 * 21).map(sample).collect()
    }

    /// The pixels that differ from another screenshot's by more than dithering can explain.
    pub fn changed_pixels(&self, other: &Self) -> Vec<IVec2> {
        let pairs = self.image.pixels().zip(other.image.pixels());
        let changed =
            pairs.map(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > DITHER_LEVELS));
        self.pixels().zip(changed).filter_map(|(pixel, changed)| changed.then_some(pixel)).collect()
    }
}

/// Saves an image under the running test's name, if `REARVIEW_PICTURES` names a folder.
fn save_if_requested(image: &RgbImage) {
    static SAVED: AtomicU32 = AtomicU32::new(0);
    if let Some(folder) = std::env::var_os("REARVIEW_PICTURES") {
        let test = std::thread::current().name().unwrap_or_default().replace("::", "-");
        let name = format!("{test}-{:03}.png", SAVED.fetch_add(1, Ordering::Relaxed));
        image.save(Path::new(&folder).join(name)).unwrap();
    }
}

/// A connected group of magenta pixels: one beacon or letter.
pub struct Patch {
    pub pixels: Vec<PatchPixel>,
}

pub struct PatchPixel {
    pub centre: DVec2,
    /// How [`magenta`] the pixel is.
    weight: f64,
}

impl Patch {
    fn centroid(&self) -> DVec2 {
        let weighted_sum: DVec2 = self.pixels.iter().map(|pixel| pixel.centre * pixel.weight).sum();
        let total_weight: f64 = self.pixels.iter().map(|pixel| pixel.weight).sum();
        weighted_sum / total_weight
    }

    /// For a patch that is a letter L, which way its corner points in the image: x is 1 for right, and
    /// y is 1 for down. An L that is not reversed gives (-1, 1).
    pub fn letter_corner(&self) -> IVec2 {
        let centres = || self.pixels.iter().map(|pixel| pixel.centre);
        let min = centres().fold(DVec2::MAX, DVec2::min);
        let max = centres().fold(DVec2::MIN, DVec2::max);
        // An L's centroid lies towards its corner from the middle of its bounding box.
        let offset = (self.centroid() - min.midpoint(max)) / (max - min);
        assert!(offset.abs().min_element() > 0.04, "this is no L: {offset}");
        offset.signum().as_ivec2()
    }
}
