//! `guard` and `policy`: tool calls, listed by what must come of each.

use std::collections::HashSet;

use super::{Listed, Written, only_keys};
use crate::base::diagnostic::Diagnostics;
use crate::base::yaml::{Node, mismatch};
use crate::case::spec::table::{ARGUMENT_KEYS, CASE_KEYS, CallTable, POLICY};
use crate::workspace::Fixture;

#[derive(Debug)]
pub(super) struct ListedCall {
    pub kind: &'static CallTable,
    list: &'static str,
    /// What the table gives to all its rows.
    shared: Node,
    item: Node,
}

pub(super) fn rows(
    kind: &'static CallTable,
    table: &Node,
    problems: &mut Diagnostics,
) -> Option<Vec<Listed>> {
    only_keys(table, &[kind.lists, kind.shared_keys], problems)?;
    let shared = Node::implied_map(&table.span, table.picked(kind.shared_keys));
    let (mut rows, mut names) = (Vec::new(), HashSet::new());
    for (ruling, list) in kind.lists.iter().filter_map(|ruling| Some((*ruling, table.get(ruling)?)))
    {
        for item in list.items().or_else(|| mismatch(list, "a list of calls", problems))? {
            let call =
                ListedCall { kind, list: ruling, shared: shared.clone(), item: item.clone() };
            // A policy has calls of many tools. A guard's row names its tool to differ from an earlier row.
            let named = |with_tool| format!("{ruling} {}", call.name(with_tool).trim_end());
            let name = named(kind.key == POLICY.key || !names.insert(named(false)));

            rows.push(Listed {
                name,
                span: item.span.clone(),
                keys: Written::Call(call),
                file: Fixture::default(),
            });
        }
    }
    Some(rows)
}

impl ListedCall {
    pub fn node(&self) -> &Node {
        &self.item
    }

    fn name(&self, with_tool: bool) -> String {
        let text = |key| self.item.get(key).and_then(Node::text);
        let tool = text("tool").filter(|_| with_tool);
        match (text("name"), tool, self.argument()) {
            (Some(name), ..) | (None, None, Some(name)) => name.to_owned(),
            (None, Some(tool), Some(argument)) => format!("{tool} {argument}"),
            (None, tool, None) => format!(
                "{}(line {})",
                tool.map(|tool| format!("{tool} ")).unwrap_or_default(),
                self.item.span.line()
            ),
        }
    }

    pub fn argument(&self) -> Option<&str> {
        self.item.text().or_else(|| ARGUMENT_KEYS.iter().find_map(|key| self.item.get(key)?.text()))
    }

    /// The same, as a row with one block.
    pub fn as_row(&self, problems: &mut Diagnostics) -> Option<Node> {
        let (item, span) = (&self.item, &self.item.span);
        let mut arguments: Vec<_> = item.picked(&ARGUMENT_KEYS).map(|(_, value)| value).collect();
        if item.entries().is_some() {
            only_keys(
                item,
                &[&ARGUMENT_KEYS, &["name", "steps"], self.kind.row_keys, &CASE_KEYS],
                problems,
            )?;
        } else {
            arguments.push(item.clone());
        }
        if arguments.len() > 1 || (arguments.is_empty() && item.get("input").is_none()) {
            problems.error(
                span,
                format!("a {}'s row needs one call", self.kind.key),
                "give it one of `command`, `path` and `input`",
            );
            return None;
        }
        let word = |text| Node::implied_text(span, text);
        let tool =
            item.get("tool").or(self.shared.get("tool")).cloned().unwrap_or_else(|| word("Bash"));
        let misplaced = match tool.text() {
            Some("Bash") => item.get("path").map(|path| {
                (
                    path,
                    "`path` would be sent as a shell command",
                    "add `tool: Read`, `Write` or `Edit`, or write `command`",
                )
            }),
            Some("Read" | "Write" | "Edit") => item.get("command").map(|command| {
                (
                    command,
                    "`command` would be sent as a file's path",
                    "add `tool: Bash`, or write `path`",
                )
            }),
            _ => None,
        };
        if let Some((value, message, help)) = misplaced {
            problems.error(value, message, help);
            return None;
        }
        let shared =
            self.shared.picked(self.kind.shared_keys).filter(|(key, _)| item.get(key).is_none());
        let block = self
            .kind
            .event
            .map(|event| ("event", word(event)))
            .into_iter()
            .chain([("tool", tool), (self.kind.claim, word(self.list))])
            .chain(arguments.pop().map(|argument| ("argument", argument)))
            .chain(item.picked(self.kind.row_keys).chain(shared).filter(|(key, _)| *key != "tool"));
        let of_case = item
            .picked(&CASE_KEYS)
            .filter(|(key, _)| *key != "doubts")
            .chain(item.picked(&["steps"]));
        Some(Node::implied_map(
            span,
            of_case.chain([(self.kind.block, Node::implied_map(span, block))]),
        ))
    }
}
