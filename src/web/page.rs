//! The functions that the page offers to the game. `web/page.js` and `web/store.js` have them.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The value of a parameter in the page's address.
    #[wasm_bindgen(js_namespace = rearviewPage, js_name = queryParameter)]
    pub fn query_parameter(name: &str) -> Option<String>;

    /// Makes the page's address name one level. With an empty name, it names none.
    #[wasm_bindgen(js_namespace = rearviewPage, js_name = setLink)]
    pub fn set_link(name: &str, value: &str);

    #[wasm_bindgen(js_namespace = rearviewPage, js_name = setTitle)]
    pub fn set_title(title: &str);

    /// Removes the progress bar.
    #[wasm_bindgen(js_namespace = rearviewPage, js_name = showGame)]
    pub fn show_game();

    /// Replaces the game with a message.
    #[wasm_bindgen(js_namespace = rearviewPage, js_name = showFailure)]
    pub fn show_failure(message: &str);

    #[wasm_bindgen(js_namespace = rearviewPage, js_name = isTouchScreen)]
    pub fn is_touch_screen() -> bool;

    /// What the key with this `KeyboardEvent.code` types, if the browser tells.
    #[wasm_bindgen(js_namespace = rearviewPage, js_name = typedBy)]
    pub fn typed_by(code: &str) -> Option<String>;

    /// The files of the latest drop that has not been taken yet.
    #[wasm_bindgen(js_namespace = rearviewPage, js_name = takeDroppedFiles)]
    pub fn take_dropped_files() -> Option<Vec<DroppedFile>>;

    /// Why the latest drop could not be read, if that has not been taken yet.
    #[wasm_bindgen(js_namespace = rearviewPage, js_name = takeDropError)]
    pub fn take_drop_error() -> Option<String>;

    #[wasm_bindgen(js_namespace = rearviewPage, js_name = chooseFiles)]
    pub fn choose_files();

    #[wasm_bindgen(js_namespace = rearviewPage)]
    pub fn download(name: &str, contents: &[u8]);

    #[wasm_bindgen(js_namespace = rearviewPage, js_name = toggleFullScreen)]
    pub fn toggle_full_screen();

    /// Runs the motors of the gamepad with this name, in place of what they were doing.
    #[wasm_bindgen(js_namespace = rearviewPage)]
    pub fn rumble(gamepad: &str, heavy: f32, light: f32, milliseconds: f64);

    pub type DroppedFile;
    #[wasm_bindgen(method, getter)]
    pub fn path(this: &DroppedFile) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn contents(this: &DroppedFile) -> Vec<u8>;

    #[wasm_bindgen(js_namespace = rearviewStore, js_name = paths)]
    pub fn stored_paths() -> Vec<String>;
    #[wasm_bindgen(js_namespace = rearviewStore, js_name = size)]
    pub fn stored_size(path: &str) -> Option<u32>;
    /// Milliseconds from 1970 to the file's last write.
    #[wasm_bindgen(js_namespace = rearviewStore, js_name = modified)]
    pub fn stored_time(path: &str) -> f64;
    #[wasm_bindgen(js_namespace = rearviewStore, js_name = read)]
    pub fn read_stored(path: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(js_namespace = rearviewStore, js_name = replace)]
    pub fn replace_stored(path: &str, contents: &[u8]);
    #[wasm_bindgen(js_namespace = rearviewStore, js_name = append)]
    pub fn append_stored(path: &str, bytes: &[u8]);
    #[wasm_bindgen(js_namespace = rearviewStore, js_name = remove)]
    pub fn remove_stored(path: &str);
    /// Why the browser last refused to store something, if that has not been taken yet.
    #[wasm_bindgen(js_namespace = rearviewStore, js_name = takeError)]
    pub fn take_store_error() -> Option<String>;
}
