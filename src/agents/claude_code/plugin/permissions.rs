//! The rules under `permissions` in a settings file.
//!
//! This is no model of how Claude Code decides a call. It knows which rules can never match, and
//! some calls that a rule is sure to match.

use super::condition::command_fits;
use super::subcommands::plain_commands;
use super::{Condition, RuledCall, wildcard_matches};
use crate::agents::claude_code::KNOWN;
use crate::agents::hooks::Permission;
use crate::agents::replay::mcp_parts;
use crate::base::diagnostic::{Span, nearest};
use crate::base::yaml::Node;

/// From the strictest.
const LISTS: [Permission; 3] = [Permission::Deny, Permission::Ask, Permission::Allow];
const EDITING_TOOLS: [&str; 4] = ["Edit", "Write", "NotebookEdit", "MultiEdit"];

#[derive(Clone, Debug, PartialEq)]
pub struct PermissionRule {
    /// The list that it is in.
    pub permission: Permission,
    pub text: String,
    pub span: Span,
}

/// Why a rule has no effect.
#[derive(Debug, PartialEq)]
pub struct DeadRule {
    pub why: &'static str,
    pub help: String,
}

impl PermissionRule {
    pub fn all_in(settings: &Node) -> impl Iterator<Item = Self> {
        LISTS.into_iter().flat_map(move |permission| {
            let list =
                settings.get("permissions").and_then(|all| all.get(permission.name())?.items());
            list.unwrap_or_default().iter().map(move |item| Self {
                permission,
                text: item.string().unwrap_or_default().to_owned(),
                span: item.span.clone(),
            })
        })
    }

    /// Its tool, and what follows the opening bracket.
    fn parts(&self) -> (&str, Option<&str>) {
        self.text.split_once('(').map_or((&self.text, None), |(tool, rest)| (tool, Some(rest)))
    }

    pub fn why_dead(&self) -> Option<DeadRule> {
        let (tool, rest) = self.parts();
        let (why, help) = match rest.map(|rest| rest.strip_suffix(')')) {
            _ if tool.is_empty() => {
                ("it names no tool", "write a text such as \"Bash(git push *)\"".to_owned())
            }
            Some(None) => (
                "it does not end with `)`",
                "close the bracket, and put nothing after it".to_owned(),
            ),
            Some(Some("")) => {
                ("its brackets are empty", format!("write `{tool}` alone for every call"))
            }
            argument => self.fault_of_tool(tool).or_else(|| fault_of_argument(tool, argument??))?,
        };
        Some(DeadRule { why, help })
    }

    fn fault_of_tool(&self, tool: &str) -> Option<(&'static str, String)> {
        if tool.contains('*') {
            let names_server = tool.strip_prefix("mcp__").and_then(|rest| rest.split_once("__"));
            let is_skipped = self.permission == Permission::Allow
                && names_server.is_none_or(|(server, _)| server.contains('*'));
            return is_skipped.then(|| {
                (
                    "an allow rule takes `*` only after a server's name",
                    "name the tool, or write `mcp__SERVER__*`".to_owned(),
                )
            });
        }
        if tool.starts_with("mcp__") || KNOWN.tools.contains(&tool) {
            return None;
        }
        // A name that is like none that we know may be a newer tool's.
        let meant =
            KNOWN.tools.iter().copied().find(|known| known.eq_ignore_ascii_case(tool.trim()));
        match meant.or_else(|| {
            nearest(tool, &KNOWN.tools).filter(|known| known.len().abs_diff(tool.len()) < 2)
        }) {
            Some(meant) => Some(("no tool has this name", format!("write `{meant}`"))),
            None => (tool.contains(' ') || tool.starts_with(char::is_lowercase))
                .then(|| ("no tool has this name", format!("for a command, write `Bash({tool})`"))),
        }
    }

    /// Whether it takes the tool of `call` out of the session.
    pub fn removes_tool(&self, call: RuledCall<'_>) -> bool {
        self.permission == Permission::Deny
            && self.parts().1.is_none_or(|rest| rest == "*)")
            && self.covers(call)
    }

    /// Whether it refuses `call` before any hook is asked. A file's path is checked with the tool's input.
    pub fn precedes_hooks(&self, call: RuledCall<'_>) -> bool {
        let is_of_a_file = matches!(Condition::parse(&self.text), Condition::File { .. });
        self.removes_tool(call)
            || (is_of_a_file && self.permission == Permission::Deny && self.covers(call))
    }

    /// Whether it is sure to match `call`.
    pub fn covers(&self, call: RuledCall<'_>) -> bool {
        if self.why_dead().is_some() {
            return false;
        }
        let (tool, rest) = self.parts();
        let text = |key: &str| call.input[key].as_str().unwrap_or_default();
        match Condition::parse(&self.text) {
            _ if rest.is_none() && tool.contains('*') => wildcard_matches(tool, call.tool),
            // Before `:*`, another `*` stands for itself.
            Condition::Command(pattern)
                if pattern.strip_suffix(":*").is_some_and(|start| start.contains('*')) =>
            {
                false
            }
            Condition::Command(pattern) if call.tool == "Bash" => {
                let is_whole =
                    pattern.contains('|') && wildcard_matches(&pattern, text("command").trim());
                is_whole
                    || plain_commands(text("command"))
                        .iter()
                        .any(|command| command_fits(&pattern, command))
            }
            // In the user's settings, such a path does not start at the project.
            Condition::File { pattern, .. }
                if self.is_the_users()
                    && pattern.starts_with('/')
                    && !pattern.starts_with("//") =>
            {
                false
            }
            Condition::File { tool: own, pattern } => {
                let at_any_depth = self.permission == Permission::Deny
                    && regex::regex!(r"^[\w.-]*\w/\*\*$").is_match(&pattern);
                let file = Condition::File {
                    tool: own,
                    pattern: if at_any_depth { format!("**/{pattern}") } else { pattern },
                };

                let refuses_reading = tool == "Read" && self.permission == Permission::Deny;
                let is_concerned = call.tool == tool
                    || (EDITING_TOOLS.contains(&call.tool) && (tool == "Edit" || refuses_reading));
                is_concerned && file.holds(Some(RuledCall { tool, ..call })) == Some(true)
            }
            Condition::Unknown { .. } if (tool, call.tool) == ("WebFetch", "WebFetch") => {
                let address = text("url").parse::<ureq::http::Uri>().ok();
                address.and_then(|address| Some(format!("domain:{})", address.host()?))).as_deref()
                    == rest
            }
            whole @ Condition::Tool(_) => whole.holds(Some(call)) == Some(true),
            _ => false,
        }
    }

    /// A tool and its argument, for a call that the rule seems to be meant for.
    pub fn sample(&self) -> Option<(String, String)> {
        const ANY: &str = "example";
        let (tool, rest) = self.parts();
        let pattern = rest
            .map(|rest| rest.strip_suffix(')').unwrap_or(rest))
            .filter(|pattern| *pattern != "*");
        let argument = match (tool, pattern) {
            ("Bash", Some(pattern)) => pattern
                .replace(":*", "")
                .replace(" *", &format!(" {ANY} "))
                .replace('*', "")
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
            ("Read" | "Write" | "Edit", pattern) => {
                let path =
                    pattern.unwrap_or(ANY).replace("**/", "").replace("**", ANY).replace('*', ANY);
                let path =
                    path.strip_prefix("./").or_else(|| path.strip_prefix('/')).unwrap_or(&path);
                if path.ends_with('/') { path.to_owned() + ANY } else { path.to_owned() }
            }
            ("WebFetch", pattern) => format!(
                "https://{}/",
                pattern.unwrap_or("example.com").trim_start_matches("domain:").replace('*', ANY)
            ),
            ("WebSearch", pattern) => pattern.unwrap_or(ANY).to_owned(),
            (_, None) if tool.starts_with("mcp__") => {
                let of_server = if mcp_parts(tool).is_some() { "" } else { "__*" };
                return Some((format!("{tool}{of_server}").replace('*', ANY), String::new()));
            }
            _ => return None,
        };
        Some((tool.to_owned(), argument))
    }

    fn is_the_users(&self) -> bool {
        self.span.source().path().starts_with("~")
    }
}

impl std::fmt::Display for PermissionRule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the {} rule `{}` at {}", self.permission.name(), self.text, self.span)
    }
}

fn fault_of_argument(tool: &str, argument: &str) -> Option<(&'static str, String)> {
    let is_list = |(_, rest): (&str, &str)| {
        KNOWN
            .tools
            .iter()
            .any(|next| rest.trim_start_matches([',', '|', ' ']).starts_with(&format!("{next}(")))
    };
    let (why, help) = match tool {
        _ if argument == "*" => return None,
        _ if argument.split_once(')').is_some_and(is_list) => {
            ("it is read as one rule", "make each rule an entry of the list".to_owned())
        }
        "Write" | "NotebookEdit" | "MultiEdit" => (
            "only `Edit` rules are asked about a path that is written",
            format!("write `Edit({argument})`"),
        ),
        "Glob" => (
            "only `Read` rules are asked about a path that is read",
            format!("write `Read({argument})`"),
        ),
        "Read" | "Edit" if regex::regex!(r"\{[^}]*,[^}]*\}").is_match(argument) => {
            ("`{a,b}` is not expanded", "write a rule for each name".to_owned())
        }
        "Read" | "Edit" if regex::regex!(r"^\$\{?[A-Z_]+\}?/").is_match(argument) => (
            "a variable is not expanded",
            "start the path with `~/` for HOME, or with `/` for the project".to_owned(),
        ),
        "Read" | "Edit" if regex::regex!(r#"^[ "']|:\*$"#).is_match(argument) => (
            "its blanks, quotes or `:*` are read as part of the path",
            format!(
                "write `{tool}({})`",
                argument.trim_end_matches(":*").trim_matches([' ', '"', '\''])
            ),
        ),
        "Bash" if argument.starts_with('^') => (
            "it is not read as a regular expression",
            "write the command, with `*` for any text".to_owned(),
        ),
        "Bash" if regex::regex!(r"^(command:|[\w.-]+:\*.)").is_match(argument) => (
            "its `:` is read as part of the program's name",
            "write the command with blanks, as in `Bash(git * main)`; `:*` works only at the end"
                .to_owned(),
        ),
        "WebFetch" if !regex::regex!(r"^domain:(\[.*\]|[^/:]*)$").is_match(argument) => (
            "it needs a domain, with no port or path",
            "write `WebFetch(domain:example.com)`".to_owned(),
        ),
        "WebSearch" if argument.contains(['*', '?']) => {
            ("`WebSearch` takes no wildcard", "write `WebSearch` alone for every search".to_owned())
        }
        _ if tool.starts_with("mcp__") && !argument.contains(':') => (
            "its brackets need a parameter and a value",
            format!("write `{tool}` alone, or `{tool}(NAME:VALUE)`"),
        ),
        _ => return None,
    };
    Some((why, help))
}
