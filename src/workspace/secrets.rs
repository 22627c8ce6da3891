//! Credentials that a command needs and nothing else may show.

use std::collections::BTreeMap;
use std::fmt;

/// Shorter values are switches such as `1`, and masking those would garble every output.
const SHORTEST_SECRET: usize = 6;

/// Variables by name.
#[derive(Clone, Default, PartialEq)]
pub struct Secrets(pub BTreeMap<String, String>);

impl Secrets {
    pub fn scrub_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.scrub(text.into())).into_owned()
    }

    /// `bytes` with each value replaced by its name in angle brackets.
    pub fn scrub(&self, bytes: Vec<u8>) -> Vec<u8> {
        self.0.iter().filter(|(_, value)| value.len() >= SHORTEST_SECRET).fold(
            bytes,
            |bytes, (name, value)| {
                let (mut scrubbed, mut copied) = (Vec::new(), 0);
                for at in memchr::memmem::find_iter(&bytes, value) {
                    scrubbed.extend_from_slice(&bytes[copied..at]);
                    scrubbed.extend_from_slice(format!("<{name}>").as_bytes());
                    copied = at + value.len();
                }
                if copied == 0 { bytes } else { [&scrubbed, &bytes[copied..]].concat() }
            },
        )
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
