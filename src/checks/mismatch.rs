//! The ways in which an assertion can fail, each with what was seen and how it is told.

use std::fmt::Display;

use serde_json::Value;

use super::explanation::{Explanation, MOST_LISTED};
use super::{Channel, DoubtKind, Key, Observation, TextFault, text_diff, tree_diff};
use crate::agents::ToolCall;
use crate::agents::hooks::{Overruling, Permission};
use crate::base::diagnostic::{Label, clip, code_list, count, quoted};
use crate::gate::{Field, Finding, Tally};
use crate::workspace::{Change, ChangeKind, Content, ShimCall, TreeEntry, TreePath, shell_word};

#[derive(Clone, Debug)]
pub enum ToolFault {
    Missing(String),
    Forbidden(String),
    OutOfOrder(String),
    Denials,
}

/// How one path differs from what `changes` says.
#[derive(Clone, Debug)]
pub enum ChangeFault {
    Untouched(TreePath),
    OtherKind { expected: Option<ChangeKind>, change: Change },
    Unlisted(Change),
    Content(Box<Mismatch>),
}

#[derive(Clone, Debug)]
pub enum Mismatch {
    Exit {
        expected: u8,
        seen: u8,
    },
    Count {
        tally: Tally,
        expected: usize,
        seen: usize,
        sample: Vec<Finding>,
    },
    Json {
        query: String,
        expected: Value,
        seen: Vec<Value>,
    },
    /// No finding matches. The closest one differs in these fields.
    NoFinding {
        closest: Option<(Finding, Vec<Field>)>,
    },
    /// Every finding that matches is needed by another entry.
    FindingsTaken {
        matching: usize,
    },
    Multiplicity {
        expected: super::Count,
        seen: usize,
    },
    Present(Vec<Finding>),
    Extra(Vec<Finding>),
    Text {
        channel: Channel,
        fault: TextFault,
        seen: String,
        shown_to_user: bool,
    },
    Rule {
        rule: String,
        is_listed: bool,
        listed: Vec<String>,
    },
    NotAFile {
        path: TreePath,
        seen: Option<TreeEntry>,
    },
    Bytes {
        path: TreePath,
        expected: Content,
        seen: Content,
    },
    FileText {
        path: TreePath,
        fault: TextFault,
        seen: String,
    },
    Mode {
        path: TreePath,
        expected: u32,
        seen: Option<u32>,
    },
    /// Paths changed that should have stayed.
    Touched(Vec<Change>),
    Changes(Vec<ChangeFault>),

    Calls {
        shim: String,
        seen: Vec<ShimCall>,
    },
    Blocks {
        seen: bool,
        reasons: Vec<String>,
        caveats: Vec<String>,
    },
    Permission {
        expected: Option<Permission>,
        seen: Option<Permission>,
        caveats: Vec<String>,
    },
    /// The hooks do what the case says, and a permission rule is stricter.
    Overruled(Overruling),
    Halts {
        seen: bool,
    },
    UpdatedInput {
        seen: Option<Value>,
    },

    Log {
        name: String,
        expected: usize,
        seen: Option<usize>,
    },
    Exists(TreePath),
    /// What is wrong with the agent's tool calls, and those that it made.
    Tools {
        fault: ToolFault,
        made: Vec<ToolCall>,
    },

    Crashed(String),
    /// The case asserts this doubt, and nothing raises it.
    Undoubted(DoubtKind),
    /// How a law was seen to be broken.
    Broken(Explanation),
    /// Why a law could not be tried.
    Untried(String),
    /// The case says `false`, and it holds.
    Holds(Key),
    /// The claim is about something that this surface did not look at. It counts as an error.
    Unobserved(&'static str),
}

impl Mismatch {
    pub fn explain(&self) -> Explanation {
        let say = Explanation::new;
        match self {
            Self::Exit { expected, seen } => {
                say(format!("expected exit {expected}, found exit {seen}"))
            }
            Self::Count { tally, expected, seen, sample } => say(format!(
                "expected {}, found {seen}",
                count(*expected, &format!("{tally} finding"))
            ))
            .list(Label::Found, sample),
            Self::Json { query, expected, seen } if seen.is_empty() => {
                say(format!("expected {expected}, but `{query}` selects nothing"))
            }
            Self::Json { query, expected, seen } => {
                say(format!("`{query}` is not {}", clip(&expected.to_string(), 200)))
                    .list(Label::Found, seen)
            }
            Self::NoFinding { closest: None } => say("no finding matches".into()),
            Self::NoFinding { closest: Some((finding, fields)) } => {
                let fields: Vec<_> = fields.iter().map(|field| field.name()).collect();
                let verb = if fields.len() == 1 { "differs" } else { "differ" };
                say("no finding matches".into())
                    .note(Label::Closest, format!("{finding}  ({} {verb})", fields.join(", ")))
            }
            Self::FindingsTaken { matching } => say("no finding is left for this entry".into())
                .note(
                    Label::Note,
                    format!(
                        "it matches {}, but each entry needs one of its own",
                        count(*matching, "finding")
                    ),
                ),
            Self::Multiplicity { expected, seen } => {
                let plural = if expected.most == 1 { "" } else { "s" };
                say(format!("expected {expected} such finding{plural}, found {seen}"))
            }
            Self::Present(findings) => say("a finding that should be absent is reported".into())
                .list(Label::Found, findings),
            Self::Extra(findings) => {
                say(format!("{} beyond those in `report`", count(findings.len(), "finding")))
                    .list(Label::Extra, findings)
            }
            Self::Text { channel, fault, seen, shown_to_user } => {
                let explanation = explain_text(channel, fault, seen);
                if *shown_to_user {
                    explanation.note(
                        Label::Help,
                        "that text is shown to the user alone; assert it under `user`",
                    )
                } else {
                    explanation
                }
            }
            Self::Rule { rule, is_listed: true, .. } => say(format!("the context lists `{rule}`")),
            Self::Rule { rule, listed, .. } => say(format!("the context does not list `{rule}`"))
                .note(Label::Listed, code_list(listed)),
            Self::NotAFile { path, seen: None } => say(format!("`{path}` does not exist")),
            Self::NotAFile { path, seen: Some(TreeEntry::File { .. }) } => {
                say(format!("`{path}` is too large to search"))
            }
            Self::NotAFile { path, .. } => say(format!("`{path}` is not a readable, regular file")),
            Self::Bytes { path, expected, seen } => explain_bytes(
                say(format!("`{path}` does not have the expected bytes")),
                expected,
                seen,
            ),
            Self::FileText { path, fault, seen } => explain_text(format!("`{path}`"), fault, seen),
            Self::Mode { path, expected, seen } => say(format!(
                "expected `{path}` to have mode {expected:o}, found {}",
                seen.map_or("none".into(), |mode| format!("{mode:o}"))
            )),
            Self::Touched(changes) => say(summarise(changes)).diff(tree_diff(changes)),
            Self::Changes(faults) => explain_changes(faults),

            Self::Calls { shim, seen } if seen.is_empty() => {
                say(format!("`{shim}` was not called"))
            }
            Self::Calls { shim, seen } => {
                let line = |call: &Vec<String>| {
                    call.iter()
                        .fold(shim.clone(), |line, arg| format!("{line} {}", shell_word(arg)))
                };
                say(format!("`{shim}` did not get the expected calls"))
                    .list(Label::Called, seen.iter().map(line))
            }
            Self::Blocks { seen: true, reasons, caveats } => say("the hook blocks".into())
                .list(Label::Reason, reasons)
                .list(Label::Note, caveats),
            Self::Blocks { caveats, .. } => {
                say("the hook does not block".into()).list(Label::Note, caveats)
            }
            Self::Permission { expected, seen, caveats } => say(format!(
                "expected permission {}, found {}",
                expected.map_or("none", Permission::name),
                seen.map_or("none", Permission::name)
            ))
            .list(Label::Note, caveats),
            Self::Overruled(Overruling { permission, rule, precedes_hooks }) => {
                let effect = match permission {
                    _ if *precedes_hooks => "refuses the call before the hook is asked",
                    Permission::Deny => "refuses the call, whatever the hooks say",
                    _ => "asks about the call, whatever the hooks say",
                };
                say(format!("{rule} {effect}")).note(Label::Help, "assert what rules and hooks decide together in a `policy` table, or test the hook without that rule")
            }
            Self::Halts { seen } => say(if *seen {
                "the hook halts the agent"
            } else {
                "the hook does not halt the agent"
            }
            .into()),
            Self::UpdatedInput { seen: None } => say("no hook updated the tool's input".into()),
            Self::UpdatedInput { seen: Some(input) } => {
                say("the tool's input was updated otherwise".into()).note(Label::Found, input)
            }

            Self::Log { name, expected, seen: Some(seen) } => {
                say(format!("expected the log's `{name}` to be {expected}, found {seen}"))
            }
            Self::Log { name, expected, .. } => {
                say(format!("expected the log's `{name}` to be {expected}, but it records no run"))
            }
            Self::Exists(path) => say(format!("`{path}` exists")),
            Self::Tools { fault, made } => say(match fault {
                ToolFault::Missing(call) => format!("no `{call}` call went ahead"),
                ToolFault::Forbidden(call) => format!("the agent called `{call}`"),
                ToolFault::OutOfOrder(call) => {
                    format!("no `{call}` call comes at its place in the order")
                }
                ToolFault::Denials => "the denied calls are not the expected ones".to_owned(),
            })
            .list(Label::Called, made),

            Self::Crashed(how) => say(how.clone()),
            Self::Broken(how) => how.clone(),
            Self::Untried(why) => say(format!("the law could not be tried: {why}")),
            Self::Undoubted(kind) => say(format!("nothing here raises the doubt `{kind}`"))
                .note(Label::Help, "take it out of `doubts`"),
            Self::Holds(key) => {
                say(format!("`{key}` is written as false, but the gate keeps this law"))
            }
            Self::Unobserved(why) => say((*why).into()),
        }
    }
}

fn explain_text(subject: impl Display, fault: &TextFault, seen: &str) -> Explanation {
    let message = match fault {
        TextFault::Differs(expected) => {
            return Explanation::new(format!("{subject} is not the expected text"))
                .diff(text_diff(("expected", expected), ("found", seen)));
        }
        TextFault::Lacks(part) => format!("{subject} does not contain {}", quoted(part)),
        TextFault::Has(part) => format!("{subject} contains {}", quoted(part)),
        TextFault::NoMatch(pattern) => format!("{subject} does not match `{pattern}`"),
    };
    // In a long text, the part that should not be there is the one to show.
    let from = match fault {
        TextFault::Has(part) => {
            seen.floor_char_boundary(seen.find(part).unwrap_or(0).saturating_sub(1000))
        }
        _ => 0,
    };
    Explanation::new(message)
        .note(Label::Found, if seen.is_empty() { "nothing" } else { seen[from..].trim_end() })
}

fn explain_bytes(mut explanation: Explanation, expected: &Content, seen: &Content) -> Explanation {
    let (Some(expected), Some(seen)) = (expected.text(), seen.text()) else {
        return explanation
            .note(Label::Expected, expected.fingerprint())
            .note(Label::Found, seen.fingerprint());
    };
    if expected.replace("\r\n", "\n") == seen.replace("\r\n", "\n") {
        explanation =
            explanation.note(Label::Note, "only the line endings differ (CRLF against LF)");
    }
    explanation.diff(text_diff(("expected", expected), ("found", seen)))
}

fn explain_changes(faults: &[ChangeFault]) -> Explanation {
    let mut whole = Explanation::new("the changes are not the expected ones");
    for fault in faults.iter().take(MOST_LISTED) {
        let one = match fault {
            ChangeFault::Untouched(path) => Explanation::new(format!("`{path}` did not change")),
            ChangeFault::Content(mismatch) => mismatch.explain(),
            ChangeFault::OtherKind { expected, change } => {
                let expected = expected.map_or("written".to_owned(), |kind| kind.to_string());
                Explanation::new(format!("`{}` was {}, not {expected}", change.path, change.kind()))
            }
            ChangeFault::Unlisted(change) => Explanation::new(format!(
                "`{}` was {}, and is not listed",
                change.path,
                change.kind()
            ))
            .diff(tree_diff(std::slice::from_ref(change))),
        };
        whole =
            one.diff.into_iter().fold(whole.note(Label::Because, one.message), Explanation::diff);
        whole.notes.extend(one.notes);
    }
    if faults.iter().any(|fault| matches!(fault, ChangeFault::Unlisted(_))) {
        whole = whole.note(
            Label::Note,
            "a log or a cache can be left out with a glob under `state` in gateproof.yaml",
        );
    }
    whole
}

pub fn summarise(changes: &[Change]) -> String {
    let describe = |change: &Change| {
        if change.changes_only_mode() {
            format!("`{}` changed its mode", change.path)
        } else {
            format!("`{}` was {}", change.path, change.kind())
        }
    };
    let mut parts: Vec<_> = changes.iter().take(3).map(describe).collect();
    if changes.len() > parts.len() {
        parts.push(format!("and {} more", changes.len() - parts.len()));
    }
    parts.join(", ")
}

/// `Ok` if a claim holds.
pub type Judgement = Result<(), Mismatch>;

pub fn observed<T>(part: Option<T>) -> Result<T, Mismatch> {
    part.ok_or(Mismatch::Unobserved("this was not observed, which is a bug in gateproof"))
}

pub fn check(holds: bool, mismatch: impl FnOnce() -> Mismatch) -> Judgement {
    if holds { Ok(()) } else { Err(mismatch()) }
}

/// Fails for the changes that are forbidden, apart from those that others imply.
pub fn untouched(seen: &Observation, is_forbidden: impl Fn(&Change) -> bool) -> Judgement {
    let changes = observed(seen.changes.as_ref())?.iter();
    let forbidden =
        Vec::from_iter(changes.filter(|change| !change.implied && is_forbidden(change)).cloned());
    check(forbidden.is_empty(), || Mismatch::Touched(forbidden))
}

pub fn broken(how: impl Into<String>) -> Judgement {
    Err(Mismatch::Broken(Explanation::new(how)))
}

pub fn untried(why: impl Into<String>) -> Judgement {
    Err(Mismatch::Untried(why.into()))
}
