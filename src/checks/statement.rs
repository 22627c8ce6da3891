//! Says what a claim asserts, so that a report can show what a green cell proved.

use std::borrow::Cow;

use super::{ChangeClaim, Claim, Count, FileTest, Phrase, TextTest, ToolTest};
use crate::agents::hooks::Permission;
use crate::base::diagnostic::{code_list, count};
use crate::gate::Tally;
use crate::workspace::{ArgPattern, shell_word};

impl Claim {
    /// A clause on one line. A text that is asserted as a whole follows on further lines.
    pub fn statement(&self) -> Cow<'static, str> {
        Cow::Owned(match self {
            Self::Law(law) => return law.statement(),
            Self::Not(law) => format!("it is not true that {}", law.statement()),
            Self::Exit(code) => format!("the exit code is {code}"),
            Self::Count(tally, number) => {
                let noun = match tally {
                    Tally::Failing => "failing finding",
                    Tally::Reporting => "reporting finding",
                };
                format!("the check has {}", count(*number, noun))
            }
            Self::Json(query, value) => format!("`{}` of the report is {value}", query.text),
            Self::Reported(wanted, None) => format!("a finding matches {wanted}"),
            Self::Reported(wanted, Some(Count { least: 0, most: usize::MAX })) => {
                format!("findings may match {wanted}")
            }
            Self::Reported(wanted, Some(number)) => {
                format!("{number} of the findings match {wanted}")
            }
            Self::Absent(wanted) => format!("no finding matches {wanted}"),
            Self::Exact(_) => return "there is no finding that the case does not list".into(),
            Self::Diagnostics(parts) => format!("the gate's own errors are {parts:?}"),
            Self::Text(channel, test) => format!("{channel} {}", of_text(test)),
            Self::File(path, test) => format!("`{path}` {}", of_file(test)),
            Self::Unchanged(path) => format!("`{path}` does not change"),
            Self::Changes { listed, .. } if listed.is_empty() => return "no path changes".into(),
            Self::Changes { listed, only, .. } => {
                let others = if *only { ", and no others" } else { "" };
                format!("these paths change{others}:\n{}", lines(listed.iter().map(of_change)))
            }
            Self::Calls(shim, calls) if calls.is_empty() => format!("`{shim}` is not called"),
            Self::Calls(shim, calls) => {
                let calls = calls.iter().map(|args| of_call(shim, args));
                format!("`{shim}` gets exactly these calls:\n{}", lines(calls))
            }
            Self::Blocks(true) => return "the hooks block".into(),
            Self::Blocks(false) => return "the hooks do not block".into(),
            Self::Permission(ruling) => {
                format!(
                    "the hooks give the permission `{}`",
                    ruling.map_or("none", Permission::name)
                )
            }
            Self::Decision(range) if range.start() == range.end() => {
                format!("the agent's decision is `{}`", range.start())
            }
            Self::Decision(range) => {
                format!("the agent's decision is from `{}` to `{}`", range.start(), range.end())
            }
            Self::Halts(true) => return "a hook ends the agent's run".into(),
            Self::Halts(false) => return "no hook ends the agent's run".into(),
            Self::UpdatedInput(input) => format!("the call goes ahead with the input {input}"),
            Self::Log(name, number) => format!("`{name}` of the log is {number}"),
            Self::Exists(path, true) => format!("`{path}` exists"),
            Self::Exists(path, false) => format!("`{path}` does not exist"),
            Self::Tools(test) => of_tools(test),
            Self::Script(script, code) => format!("this script exits {code}:\n{script}"),
            Self::Routes(tests) => {
                format!("the agent's output:\n{}", lines(tests.iter().map(of_text)))
            }
            Self::Survives(_) => return "the gate does not crash".into(),
            Self::Doubted(kind) => format!("the doubt `{kind}` is raised"),
        })
    }
}

fn of_text(test: &TextTest) -> String {
    let phrase = |Phrase { text, ignores_case }: &Phrase| {
        format!("{text:?}{}", if *ignores_case { " in any letter case" } else { "" })
    };
    match test {
        TextTest::Names(part) => format!("contains {}", phrase(part)),
        TextTest::Omits(part) => format!("does not contain {}", phrase(part)),
        TextTest::Equals(whole) => exactly(whole),
        TextTest::Matches(pattern) => format!("matches `{pattern}`"),
    }
}

fn of_file(test: &FileTest) -> String {
    match test {
        FileTest::Is(content) => {
            content.text().map_or_else(|| format!("is {}", content.fingerprint()), exactly)
        }
        FileTest::Text(test) => of_text(test),
        FileTest::Mode(mode) => format!("has the mode {mode:o}"),
    }
}

fn exactly(text: &str) -> String {
    if text.is_empty() { "is empty".to_owned() } else { format!("is exactly:\n{text}") }
}

fn of_change(ChangeClaim { path, kind, tests }: &ChangeClaim) -> String {
    let how = kind.map_or("written".to_owned(), |kind| kind.to_string());
    tests.iter().fold(format!("{path} is {how}"), |text, test| {
        format!("{text}, and {}", of_file(&test.value))
    })
}

fn of_call(shim: &str, args: &[ArgPattern]) -> String {
    args.iter().fold(shim.to_owned(), |line, arg| match arg {
        ArgPattern::Any => line + " $any",
        ArgPattern::Exactly(text) => line + " " + &shell_word(text),
    })
}

fn of_tools(test: &ToolTest) -> String {
    match test {
        ToolTest::Required(call) => format!("the agent calls `{call}`"),
        ToolTest::Forbidden(call) => format!("the agent never tries `{call}`"),
        ToolTest::Ordered(calls) => format!("the agent calls {} in this order", code_list(calls)),
        ToolTest::Denied(calls) if calls.is_empty() => "no call is denied".to_owned(),
        ToolTest::Denied(calls) => format!("exactly these calls are denied: {}", code_list(calls)),
    }
}

fn lines(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join("\n")
}
