//! `hooks_from`: a suite tests its project's hooks as they are today, and not a copy.

use serde_json::json;

use crate::support::Scratch;

const GUARD: &str = ".claude/hooks/guard.sh";

fn project() -> Scratch {
    let scratch = Scratch::empty();
    let handler = json!({"type": "command", "command": format!("sh {GUARD}")});
    let settings = json!({"hooks": {"PreToolUse": [{"hooks": [handler]}]}, "permissions": {"deny": ["Bash(make *)"]}});
    scratch.write(".claude/settings.json", settings.to_string());
    scratch.write(GUARD, "! grep -q push || { echo No. >&2; exit 2; }\n");
    scratch.gateproof(&["init", "--yes"]).exits(0).omits("copy");
    scratch
}

#[test]
fn a_change_to_the_projects_guard_reaches_written_recorded_and_saved_cases() {
    let scratch = project();
    scratch.write("cases/written/expect.yaml", "guard: {deny: [git push]}");
    scratch.gateproof(&["new", "recorded", "--command", "git push"]).exits(0);
    scratch.write("past.txt", "git push\nls\nmake all\n");
    scratch.gateproof(&["sweep", "--calls", "past.txt", "--save", "cases"]).exits(0);
    scratch.run().exits(0).says(&["5 cases: 5 pass"]);
    scratch.write(GUARD, "cat >/dev/null\n").run().exits(1).says(&["2 pass, 3 fail"]);
}

#[test]
fn a_cases_own_file_takes_the_place_of_the_projects() {
    let scratch = project();
    scratch
        .write("cases/a/expect.yaml", "guard: {none: [git push]}")
        .write(&format!("cases/a/{GUARD}"), "true");
    scratch.write(
        "cases/b/expect.yaml",
        format!("project: {{{GUARD}: 'true'}}\nguard: {{none: [git push]}}"),
    );
    scratch.run().exits(0).says(&["3 pass"]);
}

#[test]
fn broken_or_missing_settings_are_never_green() {
    let scratch = project();
    scratch.write(".claude/settings.json", "{").run().exits(1).says(&["no hook fired"]);
    scratch.write("cases/gateproof.yaml", "hooks_from: .");
    scratch.gateproof(&["run"]).exits(2).says(&["gateproof.yaml:1", "has no agent's settings"]);
}
