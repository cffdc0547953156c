//! A prop looks the same whether it is merged into its chunk's mesh or drawn as an instance.

use rearview::view::night::Copies;

use super::scene::{SMALL, count, new_renderer, parked};

#[test]
fn props_drawn_as_instances_look_the_same_as_merged_ones() {
    let mirror_wall = "[[mirror]]\nat = [-2, -280]\nheading = 170\nsize = [6, 3]\n";
    // These are in the headlights, in the car's mirrors, and in front of the mirror wall.
    let rocks = [[3, -290], [-5, -286], [6, -283], [1, -306]]
        .map(|at| format!("[[prop]]\nkind = 'rock'\nat = {at:?}\nheading = 40\n"))
        .concat();
    // These are hidden far under the ground, and take each chunk past its budget for merged rocks.
    let buried_rocks = [[20, -300], [-20, -300]]
        .map(|at| format!("[[prop]]\nkind = 'rock'\nat = {at:?}\nheading = 40\nheight = -50\n"))
        .concat()
        .repeat(200);

    let mut renderer = new_renderer(SMALL);
    let no_rocks = renderer.screenshot(parked(mirror_wall)).unwrap();
    let merged = renderer.screenshot(parked(&format!("{mirror_wall}{rocks}"))).unwrap();
    assert_eq!(count::<Copies>(&mut renderer), 0);
    let over_budget = parked(&format!("{mirror_wall}{rocks}{buried_rocks}"));
    let instanced = renderer.screenshot(over_budget).unwrap();
    assert!(count::<Copies>(&mut renderer) > 0);

    // Counts the colour channels that differ from those of the merged image.
    let changed = |other: &image::RgbImage| {
        merged.iter().zip(other.iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count()
    };
    assert!(changed(&no_rocks) > 3000, "the rocks must be in view: {}", changed(&no_rocks));
    assert!(changed(&instanced) < 30, "{}", changed(&instanced));
}
