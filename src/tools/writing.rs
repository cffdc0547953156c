//! Helps to write TOML by hand.

/// Text as a TOML string.
pub fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}
