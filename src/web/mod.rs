//! The game in a web page. `web/main.js` downloads it and calls `start`. What only JavaScript can do
//! is declared in [`page`].

mod link;
mod page;
mod start;
mod storage;
mod systems;
