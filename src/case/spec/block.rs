//! The blocks `check`, `fix`, `context` and `commands`, and the parts that blocks share.

use super::doubts::Doubts;
use super::laws::{HasLaws, Laws};
use super::matcher::Matcher;
use super::xfail::Xfail;
use crate::base::diagnostic::Spanned;
use crate::base::yaml::{Either, Entries, Json, Mode, Nullable, Text, apply, keys};
use crate::checks::Surface;
use crate::workspace::ChangeKind;

#[apply(keys)]
pub struct Check {
    /// Further arguments for the check command.
    pub args: Vec<Text>,
    /// How many findings fail.
    pub failing: Option<Spanned<usize>>,
    /// How many findings are only reported.
    pub reporting: Option<Spanned<usize>>,
    /// The exact exit code.
    pub exit: Option<Spanned<u8>>,
    /// Values in the raw report, by JSONPath.
    pub json: Entries<Json>,
    /// Whether there must be no finding beyond those in `report`.
    pub exact: Option<Spanned<bool>>,
    /// Findings that must be there. Each entry needs one of its own.
    pub report: Vec<Spanned<Matcher>>,
    /// Findings that must not be there.
    pub absent: Vec<Spanned<Matcher>>,
    /// A regular expression for the marks in the file itself that say where findings are. There is no other finding.
    pub markers: Option<Spanned<Either<Text, Markers>>>,
    /// Parts of what the gate says of checks that it could not run, which is otherwise an error.
    pub diagnostics: Option<Spanned<Vec<Text>>>,
    /// Every path of the project and of HOME (`~/`) that changes, in place of `read_only`.
    pub changes: Option<Spanned<Changes>>,
    /// The exact calls that each named shim gets. `$any` stands for one argument.
    pub calls: Calls,
    #[schemars(flatten)]
    pub laws: Laws<Self>,
    /// Doubts that this block raises on purpose.
    pub doubts: Doubts,
    pub xfail: Option<Spanned<Xfail>>,
}

impl HasLaws for Check {
    const SURFACE: Option<Surface> = Some(Surface::Check);
}

/// With none of `after`, `after_file`, `names` and `omits`, the file must keep its bytes.
#[apply(keys)]
pub struct Fix {
    /// Arguments in place of the path. `[]` fixes the whole project.
    pub args: Nullable<Vec<Text>>,
    /// Applies this many rounds of the findings' own edits, in place of the fix command.
    pub passes: Option<Spanned<usize>>,
    /// The file's exact text afterwards.
    pub after: Option<Text>,
    /// A file of the case that holds the exact bytes. It is not copied into the project.
    pub after_file: Option<Text>,
    /// Texts that the file holds afterwards.
    pub names: Vec<Text>,
    /// Texts that it does not hold.
    pub omits: Vec<Text>,
    /// Whether `names` and `omits` take no notice of letter case.
    pub ignore_case: Option<Spanned<bool>>,
    /// Other paths that the fix changes.
    pub changes: Option<Spanned<Changes>>,
    /// Other paths that keep their bytes.
    pub unchanged: Vec<Text>,
    /// How many findings fail in a fresh check afterwards.
    pub failing: Option<Spanned<usize>>,
    /// The exact exit code.
    pub exit: Option<Spanned<u8>>,
    #[schemars(flatten)]
    pub laws: Laws<Self>,
    /// Rules that have no more findings after the fix than before.
    pub adds_none: Option<Spanned<Vec<Text>>>,
    /// A command that prints the same before the fix and after it. It gets the file as `$path`, or else on standard input.
    pub preserves: Option<Spanned<Vec<Text>>>,
    /// The fix does not lose the code of this file, which is a small variant of a seed.
    pub keeps_code: Option<Spanned<KeepsCode>>,
    /// Says nothing of the file's new text, so that only the laws are asserted.
    pub may_change: Option<Spanned<bool>>,
    /// Doubts that this block raises on purpose.
    pub doubts: Doubts,
    pub xfail: Option<Spanned<Xfail>>,
}

impl Fix {
    /// With none of these keys, a fix must leave the file as it is.
    pub const ALLOW_A_CHANGE: [&str; 6] =
        ["after", "after_file", "names", "omits", "changes", "may_change"];
}

#[apply(keys)]
pub struct KeepsCode {
    /// The text on which the fix is right.
    pub seed: Text,
    /// What the fix makes of that. It is found out by a further run unless written.
    pub fixed: Option<Text>,
}

impl HasLaws for Fix {
    const SURFACE: Option<Surface> = Some(Surface::Fix);
}

#[apply(keys)]
pub struct Context {
    /// Texts that the context holds, or rules that it lists.
    pub names: Vec<Text>,
    /// Texts that it does not hold, or rules that it does not list.
    pub omits: Vec<Text>,
    /// Whether `names` and `omits` take no notice of letter case.
    pub ignore_case: Option<Spanned<bool>>,
    #[schemars(flatten)]
    pub laws: Laws<Self>,
    /// Doubts that this block raises on purpose.
    pub doubts: Doubts,
    pub xfail: Option<Spanned<Xfail>>,
}

impl HasLaws for Context {
    const SURFACE: Option<Surface> = Some(Surface::Context);
}

/// Any other command of the target.
#[apply(keys)]
pub struct Command {
    /// The target's arguments.
    pub args: Spanned<Vec<Text>>,
    /// Its standard input, which is otherwise empty.
    pub stdin: Option<Text>,
    /// The exit code; 0 unless written.
    pub exit: Option<Spanned<u8>>,
    pub stdout: Option<Spanned<TextTests>>,
    pub stderr: Option<Spanned<TextTests>>,
    /// Every path of the project and of HOME (`~/`) that changes.
    pub changes: Option<Spanned<Changes>>,
    /// Whether a second run changes nothing.
    pub converges: Option<Spanned<Converges>>,
    /// The exact calls that each named shim gets. `$any` stands for one argument.
    pub calls: Calls,
    #[schemars(flatten)]
    pub laws: Laws<Self>,
    /// Doubts that this block raises on purpose.
    pub doubts: Doubts,
    pub xfail: Option<Spanned<Xfail>>,
}

impl HasLaws for Command {
    const SURFACE: Option<Surface> = Some(Surface::Command);
}

pub type Calls = Entries<Vec<Vec<Text>>>;

/// What a text must be like.
#[apply(keys)]
pub struct TextTests {
    /// Texts that it holds.
    pub names: Vec<Text>,
    /// Texts that it does not hold.
    pub omits: Vec<Text>,
    /// Whether `names` and `omits` take no notice of letter case.
    pub ignore_case: Option<Spanned<bool>>,
    /// The whole text.
    pub equals: Option<Text>,
    /// A regular expression that is found in it. `^` and `$` match at each line.
    pub matches: Option<Text>,
}

pub type Changes = Entries<Either<ChangeKind, Spanned<FileTests>>>;

/// What a file must be like afterwards.
#[apply(keys)]
pub struct FileTests {
    /// Its exact text.
    pub after: Option<Text>,
    /// Texts that it holds.
    pub names: Vec<Text>,
    /// Texts that it does not hold.
    pub omits: Vec<Text>,
    /// Whether `names` and `omits` take no notice of letter case.
    pub ignore_case: Option<Spanned<bool>>,
    /// Its permission bits.
    pub mode: Option<Mode>,
}

pub type Converges = Either<bool, SecondRun>;

/// A second run changes nothing, and is like this.
#[apply(keys)]
pub struct SecondRun {
    /// What it prints.
    pub stdout: Option<Spanned<TextTests>>,
    /// Folders that are compared by the names of their entries alone, and left out of `changes`.
    pub journal: Vec<Text>,
}

/// Markers that do not stand on their finding's line.
#[apply(keys)]
pub struct Markers {
    /// A regular expression whose named groups are a finding's fields.
    pub pattern: Text,
    /// Where the finding is, counted from the marker: `+1` is the next line.
    pub line: Option<Text>,
}
