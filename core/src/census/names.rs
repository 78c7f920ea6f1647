//! The names of well-known objects, from `assets/names.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

/// The name of each well-known apgcode.
pub(super) static NAMES: LazyLock<HashMap<String, String>> =
    LazyLock::new(|| toml::from_str(include_str!("../../assets/names.toml")).expect("the built-in names are valid"));

pub fn name_of(apgcode: &str) -> Option<&'static str> {
    NAMES.get(apgcode).map(String::as_str)
}
