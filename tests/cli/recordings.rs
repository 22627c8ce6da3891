//! Agreement with recordings of the real CLI, which are not part of this repository.
//! `.ci/run` runs these where the folder is at hand.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::hook_decisions::add_case;
use crate::support::Scratch;

pub fn recording(name: &str) -> String {
    let folder = PathBuf::from(
        std::env::var_os("RECORDINGS").expect("set RECORDINGS to the folder of recordings"),
    );
    std::fs::read_to_string(folder.join(name)).unwrap()
}

pub fn word(text: &Value) -> String {
    format!("'{}'", text.as_str().unwrap().replace('\'', r"'\''"))
}

#[test]
#[ignore = "needs RECORDINGS"]
fn every_recorded_decision_is_ours() {
    let scratch =
        Scratch::of("laws: {valid: false}\ncrashes: {unreadable-source: false, exit-127: false}")
            .lax();
    for record in recording("decisions.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let (event, seen) = (record["event"].as_str().unwrap(), &record["observed"]);
        let script = |hook: &Value| {
            let [pre, post] = ["pre", "post"].map(|key| hook[key].as_str().unwrap());
            let script = format!(
                "{pre}\nprintf %s {}; printf %s {} >&2\n{post}\nexit {}",
                word(&hook["stdout"]),
                word(&hook["stderr"]),
                hook["exit"]
            );
            (script, hook["extra"].clone())
        };
        let scripts: Vec<_> = record["hooks"].as_array().unwrap().iter().map(script).collect();
        let calls = seen["api_calls"].as_u64().unwrap();
        let saw: Vec<_> = seen["model_saw"]
            .as_array()
            .unwrap()
            .iter()
            .map(|marker| marker.as_str().unwrap())
            .collect();
        let blocks = match event {
            "SessionStart" => false,
            "UserPromptSubmit" => calls == 0,
            // Without a grant, it is the missing permission that denies, not the hook.
            "PreToolUse" => {
                seen["file"].is_null()
                    && (record["mode"] != "manual" || record["case"] != "m_empty")
            }
            "PostToolUse" => {
                saw.iter().any(|marker| *marker != "M_CTX")
                    || record["case"].as_str().unwrap().contains("noreason")
                    || seen["outcomes"][0] == "error/2"
            }
            _ => seen["active"].as_array().unwrap().len() > 1,
        };
        let name = format!("{event}-{}", record["case"].as_str().unwrap());
        let (told, untold): (Vec<_>, Vec<_>) =
            ["M_A", "M_B", "M_CTX", "M_ERR", "M_OUT", "M_PDR", "M_REASON", "M_STOP", "M_SYS"]
                .into_iter()
                .partition(|marker| saw.contains(marker));
        let (context, reason): (Vec<_>, Vec<_>) =
            told.into_iter().partition(|marker| !blocks || *marker == "M_CTX");
        let mut hook = json!({"blocks": blocks, "context": {"names": context, "omits": untold}});
        if blocks {
            (hook["names"], hook["omits"]) = (reason.into(), untold.into());
        }
        if ["hook_stopped", "stop_hook_prevented"]
            .iter()
            .any(|reason| seen["terminal_reason"] == *reason)
        {
            hook["halts"] = true.into();
        }
        add_case(&scratch, &name, event, &scripts, hook);
    }
    assert!(scratch.run_with(&["-j", "4"]).exits(0).json["summary"]["pass"].as_u64() > Some(100));
}

#[test]
#[ignore = "needs RECORDINGS"]
fn every_recorded_matcher_and_if_is_ours() {
    let recorded: Value = serde_json::from_str(&recording("matchers.json")).unwrap();
    let scratch = Scratch::of("version: 1").lax();
    let matchers = recorded["matcher"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(text, fired)| (serde_json::from_str(text).unwrap(), Value::Null, fired));
    let conditions = recorded["if"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(text, fired)| (Value::Null, text.as_str().into(), fired));
    for (index, (matcher, condition, fired)) in matchers.chain(conditions).enumerate() {
        let mut group = json!({"matcher": matcher, "hooks": [{"type": "command", "command": "true", "if": condition}]});
        group["hooks"][0].as_object_mut().unwrap().retain(|_, value| !value.is_null());
        group.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        let stage = |call: &Value| {
            let (tool, argument) = call.as_str().unwrap().split_once(':').unwrap();
            let folder = if argument == "a.ts" { "src" } else { "docs/src" };
            let fires = fired.as_array().unwrap().iter().any(|one| one == call || one == tool);
            json!({"hook": {"event": "PreToolUse", "tool": tool, "input": {"command": argument, "file_path": format!("{folder}/{argument}")}, "fires": fires}})
        };
        let stages: Vec<_> = recorded["calls"].as_array().unwrap().iter().map(stage).collect();
        scratch.write(
            &format!("cases/{index}/.claude/settings.json"),
            json!({"hooks": {"PreToolUse": [group]}}).to_string(),
        );
        scratch.case(
            &index.to_string(),
            serde_json::to_string_pretty(&json!({"stages": stages})).unwrap(),
        );
    }
    assert!(scratch.run().exits(0).json["summary"]["pass"].as_u64() > Some(50));
}
