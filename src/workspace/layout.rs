//! Where a workspace's folders are, and the placeholders that stand for them.

use std::path::{Path, PathBuf};

use super::secrets::replaced;
use super::{Root, Secrets, TreePath};

/// The folders that have a placeholder of their own. The rest read as `<SEED>/name`.
const NAMED: [(&str, &str); 3] =
    [("/project", "<WORKSPACE>"), ("/home", "<HOME>"), ("/bin", "<PATH>")];
const SEED: &str = "<SEED>";

/// The folders of one workspace, all inside its seed folder.
#[derive(Clone, Debug)]
pub struct Layout {
    seed: String,
    project: PathBuf,
    home: PathBuf,
    /// The caller's secrets that its commands get. They have placeholders too.
    pub secrets: Secrets,
    /// A link to `tmp`, where the path of that is too long.
    pub(super) short_tmp: Option<String>,
}

impl Layout {
    /// The folders that a new seed folder holds.
    pub(super) const PARTS: [&str; 4] = ["project", "home", "bin", "tmp"];

    pub fn new(seed: String) -> Self {
        let root = Path::new(&seed);
        Self {
            project: root.join("project"),
            home: root.join("home"),
            seed,
            secrets: Secrets::default(),
            short_tmp: None,
        }
    }

    pub fn seed(&self) -> &Path {
        Path::new(&self.seed)
    }

    pub fn project(&self) -> &Path {
        &self.project
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn bin(&self) -> PathBuf {
        self.seed().join("bin")
    }

    pub fn tmp(&self) -> PathBuf {
        self.seed().join("tmp")
    }

    /// What commands are told to use for `tmp`.
    pub fn tmp_for_commands(&self) -> PathBuf {
        self.short_tmp.as_ref().map_or_else(|| self.tmp(), PathBuf::from)
    }

    /// Where shims record their calls.
    pub fn invocations(&self) -> PathBuf {
        self.seed().join("invocations")
    }

    /// Where shims record the calls for which they have no answer.
    pub fn refusals(&self) -> PathBuf {
        self.seed().join("refused-calls")
    }

    /// For what an agent's own program needs in order to be driven.
    pub fn replay(&self) -> PathBuf {
        self.seed().join("replay")
    }

    /// A folder that is neither in the project nor in HOME.
    pub fn outside(&self) -> PathBuf {
        self.seed().join("outside")
    }

    pub fn root(&self, root: Root) -> &Path {
        match root {
            Root::Project => &self.project,
            Root::Home => &self.home,
        }
    }

    pub fn locate(&self, path: &TreePath) -> PathBuf {
        path.path.under(self.root(path.root))
    }

    /// Puts the real paths in place of the placeholders.
    pub fn expand(&self, text: &str) -> String {
        if !text.contains('<') {
            return text.to_owned();
        }
        let expand_one = |text: String, (folder, placeholder): (&str, &str)| {
            if text.contains(placeholder) {
                text.replace(placeholder, &format!("{}{folder}", self.seed))
            } else {
                text
            }
        };
        NAMED.into_iter().chain([("", SEED)]).fold(text.to_owned(), expand_one)
    }

    pub fn is_named_in(&self, bytes: &[u8]) -> bool {
        let mut names = [&self.seed].into_iter().chain(&self.short_tmp);
        names.any(|name| memchr::memmem::find(bytes, name.as_bytes()).is_some())
            || self.secrets.are_in(bytes)
    }

    /// Puts the placeholders in place of the real paths and of the secrets.
    pub fn redact(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let seed = self.seed.as_bytes();
        let (mut read, mut written) = (0, 0);
        // In place, since output can be large. A placeholder is shorter than the seed's name.
        while let Some(found) = memchr::memmem::find(&bytes[read..], seed) {
            bytes.copy_within(read..read + found, written);
            (read, written) = (read + found + seed.len(), written + found);
            let named =
                NAMED.into_iter().find(|(folder, _)| bytes[read..].starts_with(folder.as_bytes()));
            let (folder, placeholder) = named.unwrap_or(("", SEED));
            bytes[written..written + placeholder.len()].copy_from_slice(placeholder.as_bytes());
            (read, written) = (read + folder.len(), written + placeholder.len());
        }
        bytes.drain(written..read);
        let without_link =
            self.short_tmp.as_ref().and_then(|link| replaced(&bytes, link, "<SEED>/tmp"));
        self.secrets.mask(without_link.unwrap_or(bytes))
    }

    pub fn redact_text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.redact(text.into())).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_go_both_ways() {
        let layout = Layout::new("/t/gateproof-abc".to_owned());
        let text = "<WORKSPACE>/a <HOME> x<PATH>:<SEED>/tmp <OTHER>";
        let real = layout.expand(text);
        assert!(real.starts_with("/t/gateproof-abc/project/a /t/gateproof-abc/home x/t/"));
        assert_eq!(layout.redact_text(&real), text);
    }
}
