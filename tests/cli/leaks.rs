//! What a gate writes reaches neither the user's folders nor another case.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::{Scratch, check, doubts, hook};

const STOPS: &str = "stages: [{hook: {blocks: false}}]";

/// A suite with a plugin, whose Stop hook runs `script` in the plugin's folder.
fn plugin(script: &str) -> Scratch {
    let scratch = Scratch::of("plugin: ../plugins/p\nstrict: true");
    let command = format!("cd \"$CLAUDE_PLUGIN_ROOT\" && {script}");
    let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}});
    scratch
        .write("plugins/p/hooks/hooks.json", hooks.to_string())
        .write("plugins/p/data/list", "a");
    scratch
}

#[test]
fn writes_to_the_plugin_stay_in_their_case() {
    let scratch =
        plugin("{ ! test -e seen || exit 2; } && touch seen ../beside && echo b > by-link/list");
    symlink(scratch.path("plugins/p/data"), scratch.path("plugins/p/by-link")).unwrap();
    scratch.case("a", STOPS).case("b", "stages: [{hook: {blocks: false}}, {hook: {blocks: true}}]");
    scratch.run_with(&["-j1"]).exits(0);
    assert!(!scratch.path("plugins/p/seen").exists() && !scratch.path("plugins/beside").exists());
    assert_eq!(scratch.read("plugins/p/data/list"), "a");
}

#[test]
fn the_copy_has_its_name_and_its_neighbours_and_not_its_cases() {
    let scratch =
        plugin("test \"${PWD##*/}\" = p && cat ../common/lib ../../top && ! test -e tests/one");
    scratch
        .write("plugins/common/lib", "")
        .write("top", "")
        .write("plugins/p/tests/one/expect.yaml", "");
    scratch.case("a", STOPS).gateproof(&["run", "cases"]).exits(0);
}

#[test]
fn a_write_to_a_part_that_is_too_large_to_copy_is_a_doubt() {
    let scratch = plugin("touch modules/cache").uncontained();
    for number in 0..=2000 {
        scratch.write(&format!("plugins/p/modules/{number}"), "");
    }
    scratch
        .case("a", STOPS)
        .run()
        .exits(1)
        .says(&["doubt `wrote-outside`", "p/modules/cache changed"]);
}

#[test]
fn a_write_to_the_cases_own_directory_is_a_doubt() {
    let scratch = Scratch::new().uncontained();
    let writes = |row: usize, how: &str| {
        let folder = scratch.path(&format!("cases/row{row}"));
        check(
            &format!("(cd '{}' && {how}); ON_CHECK= gate check doc.md", folder.display()),
            "failing: 1",
        )
    };
    doubts(
        &scratch,
        &[
            (writes(0, "date +%N > log"), "wrote-outside"),
            (writes(1, "printf 'one\\nteh end\\n' > doc.md"), "wrote-outside"),
            (writes(2, "cat doc.md >/dev/null"), ""),
            (format!("doubts: [wrote-outside]\n{}", writes(3, "date +%N > log")), ""),
        ],
    );
}

#[test]
fn a_session_has_one_id_which_no_other_has() {
    let scratch = Scratch::new().with_writes();
    let script = format!("echo $CLAUDE_CODE_SESSION_ID >> '{}'", scratch.path("ids").display());
    scratch.case("a", hook(&script, "converges: true")).run().exits(0);
    scratch.run().exits(0);
    let ids = scratch.read("ids");
    let [a, a_again, b, b_again] = ids.lines().collect::<Vec<_>>()[..] else { panic!("{ids}") };
    assert!(a == a_again && b == b_again && a != b && a.len() == 36, "{ids}");
}
