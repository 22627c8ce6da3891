//! The commands that write, show and score cases.

use serde_json::json;

use super::assert_session;
use crate::support::suite;

#[test]
fn new_and_inspect() {
    let scratch = suite(&[("a", "stages: [{files: [{path: doc.md, check: {failing: 1}}]}]")]);
    scratch.write("no", "teh: \"x\"\n\n").write("clean.md", "fine\n").write("sub/a b.md", "teh");
    scratch.write("broken.yaml", "extends: ./gate.yaml\nenv: {ON_CHECK: echo what; exit 9}");
    scratch.write("odd.yaml", "extends: ./gate.yaml\ncheck: {report: {fields: {rule: $.rool}}}");
    scratch.write("wide.yaml", "extends: ./gate.yaml\nenv: {ON_FIX: rm -f no; touch new}");
    scratch.write("picky.yaml", "extends: ./gate.yaml\nreserved: [--json]");
    let lines = [
        "init fresh --target gate.yaml",
        "new several no clean.md sub",
        "new wide clean.md no --target wide.yaml",
        "new broken no --target broken.yaml",
        "inspect cases/a/doc.md",
        "inspect no --target odd.yaml",
        "inspect no --target broken.yaml",
        "inspect no --target picky.yaml -- --json",
    ];
    let written = ["fresh/gateproof.yaml", "fresh/first/expect.yaml"];
    let written = [written, ["cases/several/expect.yaml", "cases/wide/expect.yaml"]].concat();
    assert_session("new", &scratch, &lines, &written);
}

#[test]
fn a_plugin_is_drafted_and_linted() {
    let group = |matcher: &str, command: &str| json!([{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]);
    let hooks = json!({"hooks": {
        "PreToolUse": group("Write|bash", "echo 'no: writing' >&2; exit 2"),
        "PostToolUse": group("Write", "cat $CLAUDE_PLUGIN_ROOT/hooks/hooks.json > /dev/null"),
        "SessionStart": group("", "echo hello"),
        "Notification": group("", "[[ -n $TOOL_NAME ]] || :"),
        "SessionEnd": group("", "sh '${CLAUDE_PLUGIN_ROOT}/gone.sh' && source x"),
    }});
    let scratch = suite(&[]);
    scratch.write("plugin/hooks/hooks.json", serde_json::to_string_pretty(&hooks).unwrap());
    scratch.write("idle/hooks/hooks.json", r#"{"hooks": {}}"#);
    let lines = ["init fresh --plugin plugin", "init none --plugin idle", "lint plugin"];
    assert_session("plugin", &scratch, &lines, &["fresh/first/expect.yaml"]);
}

#[test]
fn bless_and_audit() {
    let file = |blocks: &str| format!("stages:\n  - files:\n      - path: doc.md\n{blocks}");
    let scratch = suite(&[
        ("moved", &file("        check: {failing: 3, report: [{rule: R1, line: 1}]}\n")),
        ("stale", &file("        fix: {names: [the], xfail: old}\n")),
        ("claim", &file("        check: {absent: [{rule: R1}]}\n")),
        ("error", "stages: [{files: [{path: gone.md, fix: {}}]}]"),
    ]);
    let lines = ["bless", "audit --filter moved --filter stale", "audit --filter claim"];
    assert_session("bless", &scratch, &lines, &["cases/moved/expect.yaml"]);
}
