//! A helper for the tools that write TOML as text, so as to control its layout and comments.

/// The text as a TOML string, quoted and escaped.
pub fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}
