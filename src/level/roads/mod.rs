//! The road network: each road's curve as evenly spaced nodes, linked wherever roads touch.
//!
//! `node` and `network` hold the data and answer queries. The other files build it, in this order:
//!
//! | File | Step |
//! |---|---|
//! | `curve` | Samples a smooth curve through a road's points |
//! | `layout` | Makes the nodes, and links those of roads that touch |
//! | `junction` | Decides which road is the through road at each junction |
//! | `grade` | Gives the nodes their heights |

mod curve;
mod grade;
mod junction;
mod layout;
mod network;
mod node;

pub(super) use curve::knots;
pub use network::{Road, Roads};
pub use node::{Link, LinkKind, NODE_SPACING, Node, NodeId};
