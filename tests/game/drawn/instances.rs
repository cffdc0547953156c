//! A prop looks the same whether it is merged into its chunk's mesh or drawn as an instance.

use rearview::view::night::Copies;

use super::set::{SMALL, count, parked, renderer};

#[test]
fn props_drawn_as_instances_give_the_same_picture_as_merged_ones() {
    // In the headlights, in the mirrors, and before a mirror wall.
    let scene = "[[mirror]]\nat = [-2, -280]\nheading = 170\nsize = [6, 3]\n".to_owned()
        + &[[3, -290], [-5, -286], [6, -283], [1, -306]]
            .map(|at| format!("[[prop]]\nkind = 'rock'\nat = {at:?}\nheading = 40\n"))
            .concat();
    // Far under the ground, these take each chunk past its budget for merged rocks.
    let buried = [[20, -300], [-20, -300]]
        .map(|at| format!("[[prop]]\nkind = 'rock'\nat = {at:?}\nheading = 40\nheight = -50\n"))
        .concat()
        .repeat(200);
    let mut renderer = renderer(SMALL);
    let bare = renderer.screenshot(parked(scene.split("[[prop]]").next().unwrap())).unwrap();
    let merged = renderer.screenshot(parked(&scene)).unwrap();
    assert_eq!(count::<Copies>(&mut renderer), 0);
    let instanced = renderer.screenshot(parked(&(scene + &buried))).unwrap();
    assert!(count::<Copies>(&mut renderer) > 0);
    let changed = |other: &image::RgbImage| {
        let differs = |(a, b): (&u8, &u8)| a.abs_diff(*b) > 2;
        merged.iter().zip(other.iter()).filter(|pair| differs(*pair)).count()
    };
    assert!(changed(&bare) > 3000, "the rocks are in the picture: {}", changed(&bare));
    assert!(changed(&instanced) < 30, "{}", changed(&instanced));
}
