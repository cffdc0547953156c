//! Sums of four terms, in a fixed order. glam's own order depends on the processor, and would make
//! a level's land differ in its last bits on ARM. These give the bits that glam gives on x86-64.

use bevy::math::{Quat, Vec3, Vec4, ops};

pub fn dot(a: Vec4, b: Vec4) -> f32 {
    let products = a * b;
    (products.x + products.z) + (products.y + products.w)
}

pub fn normalize(rotation: Quat) -> Quat {
    let parts = Vec4::from(rotation);
    Quat::from_vec4(parts / ops::sqrt(dot(parts, parts)))
}

/// The shortest rotation from straight up to the unit vector `up`, which must not point straight
/// down.
pub fn tilt_towards(up: Vec3) -> Quat {
    const UPRIGHT_COSINE: f32 = 1.0 - 2.0 * f32::EPSILON;
    if up.y > UPRIGHT_COSINE {
        return Quat::IDENTITY;
    }
    normalize(Quat::from_vec4(Vec3::Y.cross(up).extend(1.0 + up.y)))
}

#[cfg(test)]
mod tests {
    use bevy::math::vec4;

    use super::*;

    #[test]
    fn the_first_and_third_products_are_added_first() {
        // In any other order, one of the small terms is lost beside a large one.
        assert_eq!(dot(vec4(1e8, 1.0, -1e8, 1.0), Vec4::ONE), 2.0);
    }

    #[cfg(target_arch = "x86_64")]
    #[test]
    fn each_result_has_the_bits_that_glam_gives_on_x86() {
        use rand::RngExt;
        let mut rng = crate::units::Seed(1).rng("sums", 0);
        let mut random = || Vec4::from_array(std::array::from_fn(|_| rng.random_range(-9.0..9.0)));
        for flatness in [0.1, 10.0, 1e4].repeat(1000) {
            let a = random();
            let b = random();
            assert_eq!(dot(a, b), a.dot(b));
            assert_eq!(normalize(Quat::from_vec4(a)), Quat::from_vec4(a).normalize());
            let up = b.truncate().with_y(flatness).normalize();
            assert_eq!(tilt_towards(up), Quat::from_rotation_arc(Vec3::Y, up));
        }
    }
}
