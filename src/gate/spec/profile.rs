//! A profile: how to call a target.

use super::crashes::Crashes;
use super::reading::{ErrorSign, Listing, Mapping, Report};
use crate::base::diagnostic::Spanned;
use crate::base::yaml::{Either, Entries, Json, Node, Text, Timeout, apply, keys, words};
use crate::workspace::Variation;

/// A program and its arguments, with placeholders such as `$bin` and `$path`. `$$` is a `$`.
pub type CommandLine = Spanned<Vec<Text>>;

/// All that gateproof knows of one tool.
#[apply(keys)]
#[schemars(title = "gateproof profile")]
pub struct Profile {
    /// A built-in profile or a profile file to start from. Maps merge, and `null` removes a key.
    #[expect(dead_code, reason = "it is resolved before the profile is decoded")]
    pub extends: Option<Text>,
    /// The tool's name: on the workspace's PATH, as a step's key, and in reports.
    pub name: Option<Text>,
    /// One line for `gateproof targets`.
    #[expect(dead_code, reason = "it is read from the tree, without compiling the profile")]
    pub description: Option<Text>,
    /// A path from this file, or a name on the caller's PATH; `name` unless written.
    pub bin: Option<Text>,
    /// A command whose output holds the tool's version.
    pub version: Option<CommandLine>,
    /// The limit for each command, unless the suite sets one.
    pub timeout: Option<Timeout>,
    /// Variables for every command.
    pub env: Entries<Text>,
    /// The caller's variables that commands may see.
    pub pass_env: Vec<Text>,
    /// Programs that the tool needs on its PATH.
    pub tools: Vec<Text>,
    /// Places in HOME that are links to the first of these folders of the caller's, such as a cache of packages.
    pub borrows: Entries<Vec<Text>>,
    /// Paths outside the workspace that commands may write, from this file. `~/` is your own HOME.
    pub writable: Vec<Text>,
    /// Whether commands may reach other machines.
    pub network: Option<bool>,

    /// Globs of the tool's own state and caches, which no law looks at. `~/` is HOME.
    pub state: Vec<Text>,
    /// Whether the tool has to read the path that a case names; true unless written.
    pub reads: Option<bool>,
    /// Folders in which the tool records what it changes. A second run that converges adds no entry to them.
    pub journal: Vec<Text>,
    /// Whether the tool may answer from a cache, without reading a file again.
    pub caches: Option<bool>,
    /// Config files that the tool also looks for above the project.
    pub config_files: Vec<Text>,
    /// Further files that the tool loads or runs, and looks for only inside the project.
    pub project_config_files: Vec<Text>,
    /// For a tool that takes paths for globs: what goes before a `$path` that has a glob's characters.
    pub literal_prefix: Option<Text>,
    /// Flags that the profile supplies, and a case may not repeat.
    pub reserved: Vec<Text>,
    /// A regex for the language's comments, which are its group `comment`. Its other matches pass over strings.
    pub comments: Option<Text>,
    /// Languages for `sweep --grow` and `keeps_code`, beside the built-in ones.
    #[schemars(with = "Vec<super::language::Language>")]
    pub languages: Vec<Node>,
    /// How a case's `rule` is switched on alone. A list is short for its `args`.
    pub select: Option<Either<CommandLine, Spanned<Select>>>,
    /// How a suite's `ruleset` is loaded.
    pub ruleset: Option<Ruleset>,
    /// How the tool's own test files are read and run.
    pub native: Option<Native>,
    /// The name of the folder, such as `node_modules`, from which a case's config imports. Those above the suite are linked above the project.
    pub packages: Option<Text>,
    /// Says that the tool judges each file on its own, so that rows can share a process.
    pub batch: Option<Batch>,
    /// Signs of a crash to switch off or to add, by name.
    pub crashes: Crashes,
    pub check: Option<Check>,
    pub fix: Option<Fix>,
    /// The command that says which rules apply to `$path`.
    pub context: Option<Context>,
    /// The command that lists every rule that the tool has, for `gateproof audit`.
    pub rules: Option<Context>,
    /// The variations that suit the tool; all unless written.
    pub vary: Option<Vec<Variation>>,
    /// Files for the first case of `gateproof init`. The first is the one that is checked.
    pub sample: Entries<Text>,
    /// The command line of `run` steps and of `commands`; `[$bin, $args]` unless written.
    pub run: Option<CommandLine>,
    /// The variables of each actor that can run a step. The first is the default.
    pub actors: Entries<Entries<Text>>,
    /// Further kinds of step, by their key.
    pub steps: Entries<NamedStep>,
    pub hook: Option<Hook>,
    pub log: Option<Log>,
}

/// The ways to leave only one rule on. The first that suits a case is taken: `wrapper`, `file`, `args`.
#[apply(keys)]
pub struct Select {
    /// A command that is put before the tool's own, and finds the case's choice in `.gateproof-rules.json`.
    pub wrapper: Option<CommandLine>,
    /// A config that is written into the project. The tool must look for it from each file upward.
    pub file: Option<SelectFile>,
    /// The files of a case beside which only `args` are used. For a `file` they are `config_files` unless written.
    pub unless: Option<Vec<Text>>,
    /// Further arguments. `$rules` has the rules with commas, and a word with `$rule` is repeated for each.
    pub args: Option<CommandLine>,
    /// A regex for a rule's name. Its named groups are further placeholders.
    pub pattern: Option<Text>,
    /// The options of a case that writes none. Without this, the tool takes no `options`.
    pub options: Option<Json>,
    /// A config that does a wrapper's work, for the command in a grown fault's report. `$choice` is JSON.
    pub standalone: Option<SelectFile>,
}

#[apply(keys)]
pub struct SelectFile {
    pub path: Text,
    /// `$options` is JSON, and a line with `$option` is repeated for each item of a list.
    pub text: Text,
}

#[apply(keys)]
pub struct Ruleset {
    /// As under `select`. It also runs when a case names no rule.
    pub wrapper: CommandLine,
    /// The command that lists the rules of the ruleset, which is `$path`.
    pub rules: Option<Context>,
    /// Whether the scripts get the ruleset's YAML files, as `$scripts/ruleset.json`.
    pub yaml: Option<bool>,
    /// The files by which `init` knows a ruleset. It is the folder that holds them all.
    pub found_by: Option<FoundBy>,
}

#[apply(keys)]
pub struct Native {
    /// The command that prints the tests of some files as rows.
    pub read: CommandLine,
    /// As under `select`, for these rows.
    pub wrapper: Option<CommandLine>,
    /// Whether the reader also gets the YAML files around the tests.
    pub yaml: Option<bool>,
    /// The files that `init` takes for tests.
    pub found_by: Option<FoundBy>,
}

#[apply(keys)]
pub struct FoundBy {
    /// A glob.
    pub files: Text,
    /// A regex that is found in such a file.
    pub pattern: Text,
    /// A regex whose group is a module that a file imports. A file that imports one with the sign counts too.
    pub imports: Option<Text>,
    /// Whether such a file marks the root of a ruleset, so that several are several rulesets.
    pub at_root: Option<bool>,
}

/// When one run of the tool on several files gives what a run on each would give.
#[apply(keys)]
pub struct Batch {
    pub config: ConfigLookup,
    /// The only files that a row may have beside its own; `config_files` unless written.
    pub files: Option<Vec<Text>>,
    /// A regex for settings that hold for a whole run. A row whose config has one runs only with rows that have the same config.
    pub run_wide: Option<Text>,
    /// A regex for settings that depend on where the tool starts. A row whose config has one runs alone.
    pub alone: Option<Text>,
    /// A regex for settings that hold paths. With it, grown variants whose config has none share one copy of that config.
    pub paths: Option<Text>,
    /// A regex for the `args` that rows may have in common. A row with any other runs alone.
    pub args: Option<Text>,
    /// For a tool that takes the folder in which it starts for the project's root, unless it finds a config.
    pub root: Option<BatchRoot>,
    /// A regex for lines of output that list the files of the whole run. No row is given them.
    pub ignore: Option<Text>,
    /// A regex for a message of several lines. It goes whole to the row that it names.
    pub passage: Option<Text>,
    /// The most rows in a batch; 200 unless written. More suit a tool that is slow to start and then quick.
    pub rows: Option<Spanned<usize>>,
    /// How many green rows of a full batch also run alone; 6 unless written.
    pub sample: Option<Spanned<usize>>,
}

/// A config that changes no setting. It is put into each project that has no config, while a batch runs.
#[apply(keys)]
pub struct BatchRoot {
    pub file: Text,
    pub text: Text,
    /// A regex for what makes such a file count. A row whose own lacks it runs alone.
    pub pattern: Option<Text>,
}

/// Where a tool looks for its config.
#[apply(words)]
pub enum ConfigLookup {
    /// From each file upward, so rows with different config files can run together.
    EachFile,
    /// Once for the run, so rows run together only if their projects are otherwise the same.
    EachRun,
}

/// The exit codes that are results; `[0]` unless written. Any other is an error.
pub type Exit = Either<Vec<u8>, ExitMeanings>;

#[apply(keys)]
pub struct ExitMeanings {
    /// Results that say nothing about the findings.
    pub ok: Option<Codes>,
    /// A check's "nothing fails": a failing finding beside it is an error.
    pub clean: Option<Codes>,
    /// A check's "found something": a report with no finding beside it is an error.
    pub findings: Option<Codes>,
    /// A result or a breakdown: an error unless the block has `exit` or an xfail.
    pub ambiguous: Option<Codes>,
}

pub type Codes = Either<Vec<u8>, Bits>;

/// Exit codes that are a bit mask.
#[apply(keys)]
pub struct Bits {
    /// Every code but 0 that has no other bit than these.
    pub bits: Vec<u8>,
}

/// The command that reports findings.
#[apply(keys)]
#[schemars(rename = "CheckCommand")]
pub struct Check {
    /// The case's `args` go at `$args`, else last.
    pub command: CommandLine,
    pub exit: Option<Spanned<Exit>>,
    /// With `project`, findings in files outside the case's `path` are left out.
    pub scope: Option<Spanned<Scope>>,
    /// Whether the file is given on standard input.
    pub stdin: Option<bool>,
    pub report: Spanned<Report>,
}

#[apply(words)]
pub enum Scope {
    Path,
    Project,
}

/// The command that mends files.
#[apply(keys)]
#[schemars(rename = "FixCommand")]
pub struct Fix {
    /// The case's `args` replace `$path`.
    pub command: CommandLine,
    pub exit: Option<Spanned<Exit>>,
    /// Whether it prints a unified diff, which gateproof then applies.
    pub patch: Option<bool>,
    /// Whether the file is given on standard input.
    pub stdin: Option<bool>,
    /// Whether it prints the fixed file. That is so by default if it reads standard input and prints no patch.
    pub prints_file: Option<Spanned<bool>>,
    /// Regular expressions for output which means that it did not run.
    pub errors: Vec<Either<Text, Spanned<ErrorSign>>>,
    /// A regular expression for the tool's own word that its fixes loop. It breaks `converges`.
    pub loops: Option<Text>,
    /// A regular expression for its own word that a fix broke the syntax. It breaks `parses`.
    pub breaks_syntax: Option<Text>,
    /// Whether it goes over a file once by design. `converges` then holds if further runs come to rest within ten.
    pub one_pass: Option<bool>,
    /// Whether it can tell from a path alone that a file is not its to change. `reads` is then asserted only of a file that the case also checks.
    pub skips_by_path: Option<bool>,
}

#[apply(keys)]
#[schemars(rename = "ContextCommand")]
pub struct Context {
    pub command: CommandLine,
    pub exit: Option<Spanned<Exit>>,
    /// Whether empty output is an answer.
    pub allow_empty: Option<bool>,
    /// How to read the output as a list of rules, which `names` and `omits` then match whole.
    pub list: Option<Spanned<Listing>>,
}

/// A step that may look a value up, and then runs a command.
#[apply(keys)]
pub struct NamedStep {
    pub lookup: Option<Lookup>,
    /// `$value` is the step's text, `$found` what was looked up, and `$name` an option's arguments.
    pub command: CommandLine,
    /// Further keys that the step can have.
    pub options: Entries<Spanned<StepOption>>,
}

/// Finds the first record in a command's JSON whose `key` is the step's text.
#[apply(keys)]
pub struct Lookup {
    pub command: CommandLine,
    /// A JSONPath to the records.
    pub records: Text,
    /// What is compared with the step's text.
    pub key: Mapping,
    /// What becomes `$found`.
    pub found: Mapping,
}

/// A `flag` or a `text` option.
#[apply(keys)]
pub struct StepOption {
    /// The arguments for an option that is true.
    pub flag: Option<CommandLine>,
    /// The arguments for an option that has a text, which is `$value`.
    pub text: Option<CommandLine>,
    /// The text when none is given. Without it, the arguments are then left out.
    pub default: Option<Text>,
}

/// The tool's hooks for a coding agent.
#[apply(keys)]
#[schemars(rename = "ProfileHooks")]
pub struct Hook {
    /// The hooks to fire when the suite has no plugin, as under `hooks` in a `hooks.json`.
    pub events: Option<Node>,
    /// Variables for hooks only.
    pub env: Entries<Text>,
    /// The payloads' `session_id`.
    pub session: Option<Text>,
    /// Whether output without a block, a `systemMessage` or any exit but 0 breaks `valid`.
    pub silent: Option<bool>,
}

/// The command that prints, as JSON, what the hooks recorded.
#[apply(keys)]
pub struct Log {
    pub command: CommandLine,
    /// A JSONPath to the records.
    pub records: Text,
    /// A JSONPath that must select something; by default the list of the records.
    pub require: Option<Text>,
    /// The numbers that a case's `log` can assert.
    pub values: Entries<Spanned<LogValue>>,
}

/// Exactly one of `first`, `last` and `sum`.
#[apply(keys)]
pub struct LogValue {
    /// A number of the first record.
    pub first: Option<Mapping>,
    /// A number of the last record.
    pub last: Option<Mapping>,
    /// A number, added up over the records.
    pub sum: Option<Mapping>,
}

/// The keys that every step has, and that a profile's own cannot be called.
pub const STEP_KEYS: [&str; 5] = ["run", "actor", "sh", "write", "remove"];
