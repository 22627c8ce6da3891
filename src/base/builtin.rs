//! The YAML and the scripts that are embedded in the program.

use std::ffi::OsStr;
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::diagnostic::Source;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/builtin");

/// The name and the bytes of each script that the built-in profiles run.
pub fn scripts() -> impl Iterator<Item = (&'static OsStr, &'static [u8])> {
    let files = FILES.get_dir("scripts").into_iter().flat_map(Dir::files);
    files.filter_map(|file| Some((file.path().file_name()?, file.contents())))
}

/// A kind of embedded file.
#[derive(Clone, Copy, Debug)]
pub enum Builtin {
    Profile,
    Machine,
    Language,
    /// Defaults for a report format, laid under a profile that uses it.
    Format,
    Signs,
}

impl Builtin {
    fn folder(self) -> &'static str {
        match self {
            Self::Profile => "profiles",
            Self::Machine => "machines",
            Self::Language => "languages",
            Self::Format => "formats",
            Self::Signs => "signs",
        }
    }

    pub fn names(self) -> Vec<&'static str> {
        let files = FILES.get_dir(self.folder()).into_iter().flat_map(Dir::files);
        let mut names: Vec<_> =
            files.filter_map(|file| file.path().file_stem()?.to_str()).collect();
        names.sort_unstable();
        names
    }

    pub fn source(self, name: &str) -> Option<Arc<Source>> {
        let text = FILES.get_file(format!("{}/{name}.yaml", self.folder()))?.contents_utf8()?;
        Some(Source::new(format!("<built-in>/{name}.yaml"), text))
    }
}
