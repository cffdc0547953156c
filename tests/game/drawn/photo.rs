//! A picture with its geometry, and what can be measured in it.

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

use super::rays::Frame;

/// Pixels that a beacon may lie from where its ray lands.
pub const TRUE_WITHIN: f64 = 1.5;

pub struct Photo {
    pub picture: RgbImage,
    pub frame: Frame,
}

/// How much more magenta than grey a linear colour is. Nothing in the night is, but beacons.
pub fn magenta(color: DVec3) -> f64 {
    (color.x.min(color.z) - color.y - 0.03).max(0.0)
}

impl Photo {
    pub fn take(renderer: &mut HeadlessRenderer, render_state: &RenderState) -> Self {
        renderer.settle(render_state).unwrap();
        Self::next(renderer, render_state)
    }

    /// The very next frame, whatever the last one showed.
    pub fn next(renderer: &mut HeadlessRenderer, render_state: &RenderState) -> Self {
        static TAKEN: AtomicU32 = AtomicU32::new(0);
        let picture = renderer.next_frame(render_state.clone()).unwrap();
        if let Some(folder) = std::env::var_os("REARVIEW_PICTURES") {
            let test = std::thread::current().name().unwrap_or_default().replace("::", "-");
            let name = format!("{test}-{:03}.png", TAKEN.fetch_add(1, Ordering::Relaxed));
            picture.save(Path::new(&folder).join(name)).unwrap();
        }
        let geometry = serde_json::to_value(renderer.geometry().unwrap()).unwrap();
        Self { picture, frame: serde_json::from_value(geometry).unwrap() }
    }

    /// A pixel's linear colour.
    pub fn color(&self, at: IVec2) -> DVec3 {
        let [red, green, blue] = self.picture.get_pixel(at.x as u32, at.y as u32).0;
        LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_vec3().as_dvec3()
    }

    pub fn pixels(&self) -> impl Iterator<Item = IVec2> {
        self.picture.enumerate_pixels().map(|(x, y, _)| ivec2(x as i32, y as i32))
    }

    /// The colours of the square that reaches this many pixels from a point.
    pub fn around(&self, at: DVec2, reach: i32) -> impl Iterator<Item = DVec3> {
        let each = move |y| (-reach..=reach).map(move |x| self.color(at.as_ivec2() + ivec2(x, y)));
        (-reach..=reach).flat_map(each)
    }

    pub fn mean(&self, at: DVec2, reach: i32) -> DVec3 {
        self.around(at, reach).sum::<DVec3>() / f64::from((2 * reach + 1).pow(2))
    }

    /// The green of the brightest pixel near a point.
    pub fn peak(&self, at: DVec2, reach: i32) -> f64 {
        self.around(at, reach).map(|color| color.y).fold(0.0, f64::max)
    }

    /// Each patch of magenta, as its pixels' middles and weights.
    pub fn patches(&self) -> Vec<Vec<(DVec2, f64)>> {
        let weight = |at: IVec2| magenta(self.color(at));
        let mut left: BTreeSet<_> =
            self.pixels().filter(|at| weight(*at) > 0.0).map(|at| at.to_array()).collect();
        let mut patches = Vec::new();
        while let Some(first) = left.pop_first() {
            let (mut open, mut patch) = (vec![IVec2::from(first)], Vec::new());
            while let Some(at) = open.pop() {
                patch.push((at.as_dvec2() + 0.5, weight(at)));
                let beside = (0..9).map(|i| at + ivec2(i % 3 - 1, i / 3 - 1));
                open.extend(beside.filter(|it| left.remove(&it.to_array())));
            }
            patches.push(patch);
        }
        patches
    }

    /// The patch whose middle is nearest to a point.
    pub fn patch_at(&self, at: DVec2) -> Vec<(DVec2, f64)> {
        let off = |patch: &Vec<_>| middle(patch).distance(at);
        let patch = self.patches().into_iter().min_by(|a, b| off(a).total_cmp(&off(b))).unwrap();
        assert!(off(&patch) < 20.0, "nothing is at {at}");
        patch
    }

    /// The middle of each beacon in the picture.
    pub fn beacons(&self) -> Vec<DVec2> {
        self.patches().iter().map(|patch| middle(patch)).collect()
    }

    /// Pixels from a point to the nearest beacon.
    pub fn miss(&self, expected: DVec2) -> f64 {
        self.beacons().iter().map(|at| at.distance(expected)).fold(f64::INFINITY, f64::min)
    }

    #[track_caller]
    pub fn assert_beacon(&self, expected: DVec2, what: &str) {
        let miss = self.miss(expected);
        println!("{what}: {miss:.2} px");
        assert!(miss <= TRUE_WITHIN, "{what}: {expected:.1} is not among {:.1?}", self.beacons());
    }

    /// The linear colours of a grid of points on the middle four fifths of a mirror.
    pub fn across(&self, name: &str) -> Vec<DVec3> {
        let share = |i: i32| dvec2((i % 41).into(), (i / 41).into()) / dvec2(50.0, 25.0) + 0.1;
        let at = |i| self.frame.pixel(self.frame.glass(name).point(share(i)));
        (0..41 * 21).map(|i| self.color(at(i).as_ivec2())).collect()
    }

    /// The pixels that differ from another picture's by more than dither can.
    pub fn changes(&self, other: &Self) -> Vec<IVec2> {
        let pairs = self.picture.pixels().zip(other.picture.pixels());
        let differ = pairs.map(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 2));
        self.pixels().zip(differ).filter_map(|(at, differs)| differs.then_some(at)).collect()
    }
}

pub fn middle(patch: &[(DVec2, f64)]) -> DVec2 {
    patch.iter().map(|(at, weight)| at * weight).sum::<DVec2>()
        / patch.iter().map(|(_, weight)| weight).sum::<f64>()
}

/// For a letter L: which way its corner points in the picture, as -1 or 1 to the right and down.
pub fn corner_of(letter: &[(DVec2, f64)]) -> IVec2 {
    let (least, most) = (letter.iter())
        .fold((DVec2::MAX, DVec2::MIN), |(least, most), (at, _)| (least.min(*at), most.max(*at)));
    let lean = (middle(letter) - least.midpoint(most)) / (most - least);
    assert!(lean.abs().min_element() > 0.04, "this is no L: {lean}");
    lean.signum().as_ivec2()
}
