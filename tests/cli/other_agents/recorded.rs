//! Holds the dialects to recordings of the real CLIs, which are not part of this repository.

use super::*;
use crate::recordings::{recording, word};

const MARKERS: [&str; 10] =
    ["M_A", "M_B", "M_CTX", "M_ERR", "M_NOISE", "M_OUT", "M_PDR", "M_REASON", "M_STOP", "M_SYS"];

fn case_of_record(agent: &str, record: &Value) -> String {
    let handler = |hook: &Value| {
        let pre = hook["pre"].as_str().unwrap().replace("@G@", ".").replace("@R@", ".");
        let mut handler = command(&format!(
            "{pre}\nprintf %s {}; printf %s {} >&2\nexit {}",
            word(&hook["stdout"]),
            word(&hook["stderr"]),
            hook["exit"]
        ));
        handler.as_object_mut().unwrap().extend(hook["extra"].as_object().unwrap().clone());
        handler
    };
    let handlers: Vec<_> = record["hooks"].as_array().unwrap().iter().map(handler).collect();
    let (shell, edit) = ("tool: Bash, argument: ls", "edit: {path: f.txt, content: x}");
    let moment = match record["moment"].as_str().unwrap() {
        "session-start" => "SessionStart".to_owned(),
        "prompt" => "UserPromptSubmit".to_owned(),
        "before-shell" => format!("PreToolUse, {shell}"),
        "before-edit" => format!("PreToolUse, {edit}"),
        "after-shell" => format!("PostToolUse, {shell}"),
        "after-edit" => format!("PostToolUse, {edit}"),
        _ => "Stop".to_owned(),
    };
    let seen = &record["observed"];
    let split = |key: &str| -> (Vec<_>, Vec<_>) {
        MARKERS
            .into_iter()
            .partition(|marker| seen[key].as_array().unwrap().contains(&json!(marker)))
    };
    let ((mut told, untold), (shown, unshown)) = (split("model_saw"), split("user_saw"));
    // The output of a rewritten command is not the hook's doing.
    told.retain(|_| !record["hooks"].to_string().contains("| tee"));
    let (context, reasons): (Vec<_>, Vec<_>) =
        told.into_iter().partition(|marker| seen["blocked"] == false || *marker == "M_CTX");
    let mut keys = format!(
        "event: {moment}, blocks: {}, halts: {}, context: {{names: {context:?}, omits: {untold:?}}}, user: {{names: {shown:?}, omits: {unshown:?}}}",
        seen["blocked"], seen["halted"]
    );
    if record["hooks"].to_string().contains("kill -9") {
        keys += ", valid: false";
    }
    if seen["blocked"] == true {
        keys += &format!(", names: {reasons:?}, omits: {untold:?}");
    }
    case_with(
        agent,
        &[(file_of(agent), hooks(record["event"].as_str().unwrap(), &handlers).to_string())],
        &keys,
    )
}

fn all_records() -> (Scratch, usize) {
    let scratch =
        Scratch::of("laws: {valid: false}\ncrashes: {unreadable-source: false, exit-127: false}")
            .lax();
    let mut count = 0;
    for agent in OTHERS {
        for (index, line) in recording(&format!("../{agent}/decisions.jsonl")).lines().enumerate() {
            let record: Value = serde_json::from_str(line).unwrap();
            scratch.case(
                &format!("{agent}-{index}-{}", record["case"].as_str().unwrap()),
                case_of_record(agent, &record),
            );
            count += 1;
        }
    }
    (scratch, count)
}

#[test]
#[ignore = "needs RECORDINGS"]
fn every_recorded_decision_is_ours() {
    let (scratch, count) = all_records();
    scratch.run_with(&["-j", "4"]).exits(0).says(&[&format!("{count} pass")]);
}

fn shape(value: &Value) -> Value {
    match value {
        Value::Object(map) => {
            let known = map.iter().filter(|(key, _)| *key != "description");
            json!(
                known
                    .map(|(key, value)| (key, shape(value)))
                    .collect::<std::collections::BTreeMap<_, _>>()
            )
        }
        Value::String(_) => json!("text"),
        Value::Number(_) => json!(0),
        _ => json!(true),
    }
}

#[test]
#[ignore = "needs RECORDINGS"]
fn every_recorded_payload_has_the_shape_of_ours() {
    let calls = [
        ("tool: Bash, argument: ls", ["Bash", "run_shell_command", "bash"]),
        ("edit: {path: g, content: one}", ["Write", "write_file", "create"]),
        ("edit: {path: f, replace: {old: one, new: two}}", ["Edit", "replace", "edit"]),
    ];
    let events = [
        ("SessionStart", "sessionStart"),
        ("UserPromptSubmit", "userPromptSubmitted"),
        ("Stop", "agentStop"),
        ("SessionEnd", "sessionEnd"),
        ("PreToolUse", "preToolUse"),
        ("PostToolUse", "postToolUse"),
    ];
    for (agent, folder, column) in
        [(CODEX, "", 0), (GEMINI, "", 1), (COPILOT, "claude-style", 0), (COPILOT, "native", 2)]
    {
        for (event, native) in events {
            let name = if folder == "native" { native } else { event_in(agent, event) };
            let of_tools = calls.map(|(keys, tools)| match (agent, tools[column]) {
                (CODEX, "Write") => (keys, "-apply_patch-add".to_owned()),
                (CODEX, "Edit") => (keys, "-apply_patch-update".to_owned()),
                (_, tool) => (keys, format!("-{tool}")),
            });
            for (keys, ending) in if event.contains("Tool") {
                of_tools.to_vec()
            } else {
                vec![("cwd: .", String::new())]
            } {
                let files = [
                    (file_of(agent), hooks(name, &[command("cat >&2; exit 1")]).to_string()),
                    ("f", "one\n".into()),
                ];
                let scratch = Scratch::of("version: 1");
                let outcome = scratch
                    .case("a", case_with(agent, &files, &format!("event: {event}, {keys}")))
                    .run();
                let ours: Value = serde_json::from_str(
                    outcome.case("a")["commands"][0]["stderr"].as_str().expect(&outcome.text),
                )
                .unwrap();
                let theirs: Value = serde_json::from_str(&recording(&format!(
                    "../{agent}/payloads/{folder}/{name}{ending}.json"
                )))
                .unwrap();
                assert_eq!(shape(&ours), shape(&theirs), "{agent} {name}{ending}");
                assert_eq!(
                    (&ours["tool_name"], &ours["toolName"]),
                    (&theirs["tool_name"], &theirs["toolName"])
                );
            }
        }
    }
}
