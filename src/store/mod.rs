//! What the game keeps in the user's folders.

pub mod recordings;
