//! Chooses where an imported level's chase starts and ends.

use crate::{
    level::{NODE_SPACING, NodeId, Roads},
    units::Place,
};

/// The player's head start in metres, where the road is long enough.
const HEAD_START: f32 = 80.0;
const LEAST_LEAD: f32 = 25.0;
const SHORTEST_DRIVE: f32 = 45.0;

pub struct Chase {
    pub player: Place,
    /// None where the road is too short for one.
    pub pursuer: Option<Place>,
    pub goal: Place,
}

/// The longest drive on the largest network. A trace is driven the way that it was made.
pub fn chase(roads: &Roads, traced: bool, notes: &mut Vec<String>) -> Option<Chase> {
    let (mut seen, mut network) = (vec![false; roads.nodes.len()], Vec::new());
    for id in roads.ids() {
        if !seen[id.0 as usize] {
            let linked: Vec<_> = roads.reachable(id).collect();
            linked.iter().for_each(|id| seen[id.0 as usize] = true);
            network = if linked.len() > network.len() { linked } else { network };
        }
    }
    if network.len() < roads.nodes.len() {
        let share = 100.0 * (1.0 - network.len() as f32 / roads.nodes.len() as f32);
        notes.push(format!("{share:.0}% of the road does not join the part that the chase is on"));
    }
    let start = *if traced { network.first() } else { network.last() }?;
    let to = |goal: NodeId| roads.route(start, goal, |_| 0.0);
    let furthest = to(roads.reachable(start).last()?)?;
    // A round trip ends where it began, which would be no drive at all.
    let as_traced = to(*network.iter().max()?).filter(|it| traced && it.len() * 2 > furthest.len());
    let route = as_traced.unwrap_or(furthest);
    let metres = route.len() as f32 * NODE_SPACING;
    let at = |metres: f32| roads[route[(metres / NODE_SPACING) as usize]].at;
    let player = at(HEAD_START.min(metres / 5.0));
    (metres >= SHORTEST_DRIVE).then(|| Chase {
        player,
        pursuer: Some(at(NODE_SPACING)).filter(|it| it.distance(player) > LEAST_LEAD),
        goal: at(metres - NODE_SPACING),
    })
}
