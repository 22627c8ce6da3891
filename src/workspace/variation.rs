//! The ways in which users' files and machines differ from a tidy fixture.

use std::fmt;
use std::os::unix::fs::PermissionsExt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use super::{FileError, RelPath, Spelling, Workspace};
use crate::base::diagnostic::Diagnostics;
use crate::base::yaml::{Decode, Node};

/// It has no title, which would rightly change what some rules find. A formatter wants the empty line.
const FRONT_MATTER: &str = "---\ndraft: false\n---\n\n";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Variation {
    /// The content files have CRLF line endings.
    Crlf,
    /// They start with a UTF-8 byte order mark.
    Bom,
    /// They are executable.
    Executable,
    /// Those that are Markdown start with front matter.
    FrontMatter,
    /// The workspace's path has a space, brackets and letters outside ASCII.
    OddPath,
    /// The locale is `C`.
    CLocale,
    /// The plugin lies in `NAME/VERSION/`, as it does once it is installed.
    Installed,
    /// Each helper program of a guard is hidden in turn.
    MissingTools,
    /// A call that must be stopped has 1 MiB of harmless text after it, and before it.
    LargeInput,
    /// It is made with the other tools that reach the same file or write the same text.
    OtherTools,
    /// Its command is only quoted, and must not be stopped.
    Mentions,
    /// Each kind of spelling, for the commands that a guard must deny or ask about.
    Spellings,
    #[serde(untagged)]
    Spelt(Spelling),
}
impl Decode for Variation {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let written = String::decode(node, problems)?;
        let all = || Self::ALL.into_iter().chain(Self::OPINIONS).chain(Self::Spellings.kinds());
        let found = all().find(|variation| variation.to_string() == written);
        if found.is_none() {
            let names: Vec<_> = all().map(|variation| variation.to_string()).collect();
            problems.unknown("value", node, &written, names.iter().map(String::as_str));
        }
        found
    }
}

impl Variation {
    /// Those that `--vary` tries unless others are written.
    pub const ALL: [Self; 9] = [
        Self::Crlf,
        Self::Bom,
        Self::FrontMatter,
        Self::Executable,
        Self::OddPath,
        Self::CLocale,
        Self::Installed,
        Self::MissingTools,
        Self::LargeInput,
    ];
    /// Those that a sound guard need not agree with.
    const OPINIONS: [Self; 3] = [Self::Spellings, Self::OtherTools, Self::Mentions];

    /// Whether a file with this text can be given the variation, and would still mean the same.
    pub fn suits(self, path: &RelPath, text: &str) -> bool {
        match self {
            Self::FrontMatter => {
                let is_markdown =
                    path.as_path().extension().is_some_and(|own| own == "md" || own == "markdown");
                let has_its_own =
                    text.starts_with(['-', '+', '{', '\u{feff}']) && !text.starts_with("- ");
                is_markdown
                    && !has_its_own
                    && !text.trim().is_empty()
                    && !text.starts_with('\n')
                    && !text.contains('\r')
            }
            Self::Crlf => text.contains('\n') && !text.contains('\r') && !text.starts_with("#!"),
            Self::Bom => {
                !text.is_empty() && !text.starts_with('\u{feff}') && !text.starts_with("#!")
            }
            Self::Executable => true,
            _ => false,
        }
    }

    /// The single variations that it stands for.
    pub fn kinds(self) -> Vec<Self> {
        if self == Self::Spellings {
            Spelling::iter().map(Self::Spelt).collect()
        } else {
            vec![self]
        }
    }

    pub fn changes_only_the_call(self) -> bool {
        self.is_spelling() || matches!(self, Self::LargeInput | Self::OtherTools | Self::Mentions)
    }

    /// Whether it is about a call that a guard must stop.
    pub fn is_of_a_guard(self) -> bool {
        self.changes_only_the_call() || self == Self::MissingTools
    }

    pub fn is_of_hooks(self) -> bool {
        self.is_of_a_guard() || self == Self::Installed
    }

    pub fn is_spelling(self) -> bool {
        matches!(self, Self::Spellings | Self::Spelt(_))
    }

    /// A part of a file's text, as it is in this variation.
    pub fn passage(self, text: &str) -> String {
        if self == Self::Crlf {
            text.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            text.to_owned()
        }
    }

    /// A file's whole text, as it is in this variation.
    pub fn whole(self, text: &str) -> String {
        if self == Self::Bom && !text.starts_with('\u{feff}') {
            format!("\u{feff}{text}")
        } else if self == Self::FrontMatter && !text.starts_with(FRONT_MATTER) {
            format!("{FRONT_MATTER}{text}")
        } else {
            self.passage(text)
        }
    }

    /// By how many lines it moves a file's text down.
    pub fn shift(self) -> usize {
        if self == Self::FrontMatter { FRONT_MATTER.lines().count() } else { 0 }
    }

    pub fn mode(self, mode: u32) -> u32 {
        if self == Self::Executable { mode | ((mode & 0o444) >> 2) } else { mode }
    }

    /// Gives a file of the project this variation, if the file is there.
    pub fn apply(self, workspace: &Workspace, path: &RelPath) -> Result<(), FileError> {
        let project = workspace.layout().project();
        let (Ok(bytes), Ok(metadata)) =
            (workspace.read(project, path), path.under(project).metadata())
        else {
            return Ok(());
        };
        if let Some(varied) = str::from_utf8(&bytes)
            .ok()
            .map(|text| self.whole(text))
            .filter(|varied| varied.as_bytes() != bytes)
        {
            workspace.write(project, path, varied.as_bytes())?;
        }
        workspace.set_mode(project, path, self.mode(metadata.permissions().mode() & 0o777))
    }
}

impl fmt::Display for Variation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
