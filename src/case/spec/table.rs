//! The keys of an `expect.yaml` that holds many cases. `source::table` turns each row into a case.

use serde_json::{Map, Value, json};

use crate::base::diagnostic::Diagnostics;
use crate::base::yaml::{Decode, Fields, Node};

/// With one of these, the file is a table.
pub const TABLE_KEYS: [&str; 6] = ["rows", "each", "native", "guard", "policy", "defaults"];
/// The keys of a case that a table gives to every row.
pub const CASE_KEYS: [&str; 16] = [
    "description",
    "tags",
    "rule",
    "options",
    "timeout",
    "env",
    "writable",
    "network",
    "git",
    "home",
    "project",
    "shims",
    "machines",
    "vary",
    "agents",
    "doubts",
];
/// The keys of a row that stand for those of its one stage, and of that stage's one file.
pub const STAGE_KEYS: [&str; 4] = ["steps", "commands", "hook", "policy"];
pub const FILE_KEYS: [&str; 3] = ["check", "fix", "context"];
pub const OWN_KEYS: [&str; 4] = ["stages", "path", "source", "xfail"];

/// The names under which a listed call gives what the tool is called with.
pub const ARGUMENT_KEYS: [&str; 3] = ["command", "path", "argument"];

/// A kind of table whose rows are tool calls, listed by what must come of them.
#[derive(Debug)]
pub struct CallTable {
    pub key: &'static str,
    pub lists: &'static [&'static str],
    /// The block that a row becomes, and its key that gets the list's name.
    pub block: &'static str,
    pub claim: &'static str,
    pub event: Option<&'static str>,
    /// The keys of a row that go to its block.
    pub row_keys: &'static [&'static str],
    /// Those that the table can give to all its rows.
    pub shared_keys: &'static [&'static str],
}

pub const GUARD: CallTable = CallTable {
    key: "guard",
    lists: &["deny", "ask", "allow", "none"],
    block: "hook",
    claim: "permission",
    event: Some("PreToolUse"),
    row_keys: &[
        "tool",
        "input",
        "cwd",
        "payload",
        "transcript",
        "names",
        "omits",
        "ignore_case",
        "context",
        "user",
        "halts",
        "updated_input",
        "changes",
        "calls",
        "max_cpu",
        "doubts",
        "xfail",
    ],
    shared_keys: &["tool"],
};

pub const POLICY: CallTable = CallTable {
    key: "policy",
    lists: &["runs", "asks", "refused"],
    block: "policy",
    claim: "decision",
    event: None,
    row_keys: &[
        "tool",
        "input",
        "mode",
        "names",
        "omits",
        "ignore_case",
        "changes",
        "max_cpu",
        "doubts",
        "xfail",
    ],
    shared_keys: &["tool", "mode"],
};

/// Adds tables to the schema of a case, out of the definitions that it has.
pub(super) fn add_to_schema(schema: &mut Value) {
    let pick = |from: &Value, keys: &[&str]| -> Map<String, Value> {
        keys.iter()
            .filter_map(|key| Some(((*key).to_owned(), from["properties"].get(key)?.clone())))
            .collect()
    };
    let closed = |properties| json!({"type": "object", "properties": Value::Object(properties), "additionalProperties": false});
    let text = |description: &str| json!({"type": ["string", "number", "boolean"], "description": description});
    let definitions = &schema["definitions"];

    let mut row = pick(schema, &[&CASE_KEYS[..], &["stages"]].concat());
    row.extend(pick(&definitions["Stage"], &STAGE_KEYS));
    row.extend(pick(&definitions["File"], &[&FILE_KEYS[..], &["path"]].concat()));
    row.extend(pick(&definitions["Hook"], &["xfail"]));
    row.insert("source".to_owned(), text("The text of the file at `path`."));
    for value in row.values_mut() {
        let description = value["description"].take();
        *value = json!({"description": description.as_str().unwrap_or_default(), "anyOf": [value.take(), {"type": "null"}]});
        value["anyOf"][0].as_object_mut().map(|own| own.shift_remove("description"));
    }

    let mut added = vec![("Row".to_owned(), closed(row))];
    for (kind, name, block) in [(GUARD, "Guard", "Hook"), (POLICY, "PolicyTable", "Policy")] {
        let mut call = pick(schema, &CASE_KEYS);
        call.extend(pick(&definitions["Stage"], &["steps"]));
        call.extend(pick(&definitions[block], kind.row_keys));
        call.extend(
            ARGUMENT_KEYS.map(|key| (key.to_owned(), text("What the tool is called with."))),
        );
        call.insert("name".to_owned(), text("The row's name, in place of its input."));
        let list = |list: &&str| {
            let items = json!({"anyOf": [text("A command, or a path."), {"$ref": format!("#/definitions/{name}Row")}]});
            (
                (*list).to_owned(),
                json!({"description": format!("Calls whose {} is `{list}`.", kind.claim), "type": "array", "items": items}),
            )
        };
        let mut table: Map<_, _> = kind.lists.iter().map(list).collect();
        table.extend(pick(&definitions[block], kind.shared_keys));
        table.insert("tool".to_owned(), text("The tool that is called; Bash unless written."));
        added.extend([(format!("{name}Row"), closed(call)), (name.to_owned(), closed(table))]);
    }
    for (name, definition) in added {
        schema["definitions"][name] = definition;
    }
    let properties = &mut schema["properties"];
    let a_row = json!({"$ref": "#/definitions/Row"});
    properties["defaults"] = json!({"description": "Merged under each row.", "allOf": [a_row]});
    properties["rows"] = json!({"description": "Cases by name. Beside `each` or `native`, what some rows have of their own.", "type": "object", "additionalProperties": {"anyOf": [a_row, {"type": "null"}]}, "minProperties": 1});
    properties["each"] =
        json!({"description": "A glob. Each file that matches is a row.", "type": "string"});
    properties["native"] = json!({"description": "Globs for the tool's own test files. Each test is a row, and a glob with `!` leaves files out.", "type": ["string", "array"], "items": {"type": "string"}});
    properties["guard"] = json!({"description": "Tool calls, listed by the permission that they get.", "allOf": [{"$ref": "#/definitions/Guard"}]});
    properties["policy"] = json!({"description": "Tool calls, listed by what the real Claude Code decides of them.", "allOf": [{"$ref": "#/definitions/PolicyTable"}]});
    schema["anyOf"] = ["stages", "rows", "each", "native", "guard", "policy"]
        .iter()
        .map(|key| json!({"required": [key]}))
        .collect();
}

/// Lets a case's unknown key be taken for a misspelt one of a table.
#[derive(Debug, Default)]
pub struct TableKeys;

impl Decode for TableKeys {
    fn decode(_: &Node, _: &mut Diagnostics) -> Option<Self> {
        Some(Self)
    }

    fn take_from(fields: &mut Fields<'_>, _: &'static str) -> Option<Self> {
        fields.pass_over(&TABLE_KEYS);
        Some(Self)
    }
}
