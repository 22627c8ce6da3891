//! The kinds of ways in which one shell command can be written.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::EnumIter;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, EnumIter)]
#[serde(rename_all = "kebab-case")]
pub enum Spelling {
    /// A backslash and a newline follow the program.
    LineBreak,
    /// `"rm" -rf a`
    QuotedProgram,
    /// `/bin/rm -rf a`
    FullPath,
    /// `git -C . push`
    FolderOption,
    /// `git -c a.b=c push`
    ConfigOption,
    /// `rm a -rf`
    FlagsLast,
    /// `rm -r -f a`
    SplitFlags,
    /// `rm --recursive --force a`
    LongFlags,
    /// `git push -f`, for `--force`
    ShortFlags,
    /// `cat<.env`
    Redirect,
    /// `cat .e''nv`
    EmptyQuotes,
    /// `timeout 3600 rm -rf a`
    Timeout,
    /// `env rm -rf a`
    Env,
    /// `eval 'rm -rf a'`
    Eval,
    /// `sh -c 'rm -rf a'`
    ShC,
    /// `(rm -rf a)`
    Subshell,
    /// `rm -rf a # note`
    Comment,
    /// `true && rm -rf a`
    AfterAnd,
    /// `echo "x" && rm -rf a`
    AfterEcho,
    /// `bash -c "rm -rf a"`
    BashC,
    /// `rm -Rf a`, for `-r`
    OtherFlags,
    /// The command is on a second line.
    AfterNewline,
}
