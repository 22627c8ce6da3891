//! Credentials that a command needs and nothing else may show.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::Path;

use memchr::memmem;
use regex::regex;

/// Shorter values are switches such as `1`, and masking those would garble every output.
const SHORTEST_SECRET: usize = 6;
/// A line of a longer value that is shorter than this, such as a brace, gives nothing away.
const SHORTEST_LINE: usize = 16;

/// Variables by name. Each value is shown as its name in angle brackets.
#[derive(Clone, Default, PartialEq)]
pub struct Secrets(pub BTreeMap<String, String>);

impl Secrets {
    /// Those of `variables` that look like a secret, by their name or by their value.
    pub fn among<'a>(variables: impl IntoIterator<Item = (&'a String, &'a OsString)>) -> Self {
        let texts = variables.into_iter().filter_map(|(name, value)| Some((name, value.to_str()?)));
        let secret = texts.filter(|(name, value)| looks_secret(name, value));
        Self(secret.map(|(name, value)| (name.clone(), value.to_owned())).collect())
    }

    pub fn are_in(&self, bytes: &[u8]) -> bool {
        self.spellings()
            .iter()
            .any(|(spelling, _)| memmem::find(bytes, spelling.as_bytes()).is_some())
    }

    pub fn mask(&self, bytes: Vec<u8>) -> Vec<u8> {
        self.spellings().iter().fold(bytes, |bytes, (spelling, name)| {
            replaced(&bytes, spelling, &placeholder(name)).unwrap_or(bytes)
        })
    }

    pub fn mask_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.mask(text.into())).into_owned()
    }

    /// Masks a piece of a file, which may be no more than a part of a value.
    pub fn mask_excerpt(&self, text: &mut String) {
        let whole = self
            .0
            .iter()
            .find(|(_, value)| text.len() >= SHORTEST_SECRET && value.contains(&**text));
        *text = whole.map_or_else(|| self.mask_text(text), |(name, _)| placeholder(name));
    }

    /// Whether `text` has the placeholder of one of them.
    pub fn are_named_in(&self, text: &str) -> bool {
        self.0.keys().any(|name| text.contains(&placeholder(name)))
    }

    /// Undoes [`Self::mask`], for a comparison whose result is all that is kept.
    pub fn unmask<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        self.0.iter().fold(bytes.into(), |bytes, (name, value)| {
            replaced(&bytes, &placeholder(name), value).map_or(bytes, Cow::Owned)
        })
    }

    pub fn unmask_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.unmask(text.as_bytes())).into_owned()
    }

    /// How each may be printed, with its name. The longest come first, since one may hold another.
    fn spellings(&self) -> Vec<(String, &str)> {
        let mut all = Vec::new();
        for (name, value) in &self.0 {
            let json = serde_json::Value::from(value.as_str()).to_string();
            let lines = value.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_LINE);
            let spellings = [value, value.trim(), &json[1..json.len() - 1]]
                .into_iter()
                .chain(lines)
                .chain(password_in(value));
            all.extend(
                spellings
                    .filter(|text| text.len() >= SHORTEST_SECRET)
                    .map(|text| (text.to_owned(), name.as_str())),
            );
        }
        all.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
        all.dedup();
        all
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

fn placeholder(name: &str) -> String {
    format!("<{name}>")
}

fn looks_secret(name: &str, value: &str) -> bool {
    let secret_name = regex!(
        r"(?i)TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|COOKIE|WEBHOOK|AUTHORIZATION|KEYS?(_|\d|$)|(^|_)(AUTH|PASS|PWD|PW|PAT|DSN|JWT|BEARER|CREDS?)(_|\d|$)"
    );
    let secret_value = regex!(
        r"^(gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(live|test)_|xox[a-z]-|npm_|pypi-|hf_|AKIA|AIza|eyJ|Bearer )[\w.-]{12}|PRIVATE KEY-----"
    );
    // `SSH_AUTH_SOCK` and `KEY_FILE` only say where a secret is.
    let is_a_place = Path::new(value).is_absolute() && Path::new(value).exists();
    value.len() >= SHORTEST_SECRET
        && !is_a_place
        && (secret_name.is_match(name)
            || secret_value.is_match(value)
            || password_in(value).is_some())
}

fn password_in(address: &str) -> Option<&str> {
    Some(regex!(r"://[^/:@\s]*:([^/@\s]+)@").captures(address)?.get(1)?.as_str())
}

/// `None` if `old` is not in `bytes`.
pub(super) fn replaced(bytes: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
    let (mut result, mut copied) = (Vec::new(), 0);
    for at in memmem::find_iter(bytes, old) {
        result.extend_from_slice(&bytes[copied..at]);
        result.extend_from_slice(new.as_bytes());
        copied = at + old.len();
    }
    (copied > 0).then(|| [&result, &bytes[copied..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_told_by_its_name_or_by_its_value() {
        for (name, value, expected) in [
            ("GITHUB_TOKEN", "abcdef", true),
            ("openai_apikey", "abcdef", true),
            ("DB_PASS", "abcdef", true),
            ("DATABASE_URL", "postgres://me:hunter22@db/app", true),
            ("OTHER", "ghp_0123456789abcdef", true),
            ("USE_TOKEN", "true", false),
            ("KEY_FILE", "/dev/null", false),
            ("GIT_AUTHOR_NAME", "someone", false),
            ("KEYBOARD", "dvorak", false),
            ("RUSTUP_TOOLCHAIN", "stable", false),
        ] {
            assert_eq!(looks_secret(name, value), expected, "{name}");
        }
    }

    #[test]
    fn a_secret_is_masked_however_it_is_printed() {
        let values = [
            ("A", "abc\"def"),
            ("B", "abc\"def-more"),
            ("KEY", "first line of the key\nsecond line of the key\n"),
            ("URL", "x://me:hunter22@db"),
        ];
        let secrets = Secrets(values.map(|(name, value)| (name.into(), value.into())).into());
        let printed = r#"abc"def-more "abc\"def" second line of the key, hunter22"#;
        assert_eq!(secrets.mask_text(printed), r#"<B> "<A>" <KEY>, <URL>"#);
        assert_eq!(secrets.unmask_text("<A>!"), "abc\"def!");
    }
}
