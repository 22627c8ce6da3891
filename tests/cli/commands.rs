//! The `command` surface, and the shims whose calls it asserts.

use crate::support::{Scratch, quoted, table};

const SHIMS: &str = "shims:
  vcs:
    - {args: [add, special], stdout: first}
    - {args: [add, $any], exit: 7, stderr: \"it's not ready\"}
    - {args: [a, b, c, d, e, f, g, h, i, j], stdout: tenth}
";

fn command(script: &str, claims: &str) -> String {
    format!(
        "{SHIMS}env: {{ON_DO: {}}}\nstages: [{{commands: [{{args: [do], {claims}}}]}}]",
        quoted(script)
    )
}

#[test]
fn exit_and_output_are_asserted() {
    table(
        &Scratch::new(),
        &[
            (
                command(
                    "pwd; echo v1.2 >&2",
                    "stdout: {equals: \"<WORKSPACE>\\n\"}, stderr: {matches: '^v\\d\\.\\d$', omits: [x]}",
                ),
                "",
                "",
            ),
            (command("exit 3", "exit: 3"), "", ""),
            (command("exit 3", ""), "command.exit=fail", "expected exit 0, found exit 3"),
            (
                command("printf a", "stdout: {equals: \"a\\n\"}, stderr: {matches: a}"),
                "command.stdout=fail command.stderr=fail",
                "No newline at end",
            ),
            (
                command("echo a", "stdout: {names: [b]}, xfail: later"),
                "command.stdout=expected-fail",
                "",
            ),
            (command("kill -TERM $$", "exit: 143"), "command=error", "SIGTERM"),
        ],
    );
}

#[test]
fn changes_lists_every_path_of_the_project_and_home() {
    let unlisted =
        |script: &str, shows| (command(script, "changes: {}"), "command.changes=fail", shows);
    table(
        &Scratch::new(),
        &[
            (
                command(
                    "mkdir -p a/b ~/.config; touch a/b/c ~/.config/x; rm doc.md",
                    "changes: {a/b/c: created, ~/.config/x: created, doc.md: removed}",
                ),
                "",
                "",
            ),
            (command("echo $HOME > where", "changes: {where: {after: \"<HOME>\\n\"}}"), "", ""),
            (
                command("true", "changes: {doc.md: modified}"),
                "command.changes=fail",
                "`doc.md` did not change",
            ),
            unlisted("echo x > ~/stray", "+++ ~/stray"),
            unlisted("chmod 600 doc.md", "+mode 600"),
            unlisted("mkdir empty", "+directory"),
            unlisted("ln -s doc.md link", "+symlink -> doc.md"),
            unlisted("printf '\\0' > blob", "+binary 1 bytes sha256:6e340b9c"),
            unlisted("mkfifo pipe", "+pipe, socket or device"),
            (
                format!("project: {{b: \"\\ufeffx\"}}\n{}", command("printf x > b", "changes: {}")),
                "command.changes=fail",
                "-<BOM>x",
            ),
        ],
    );
}

#[test]
fn converges_looks_at_a_second_run() {
    let journal = "converges: {journal: [~/undo]}, changes: {}";
    table(
        &Scratch::new(),
        &[
            (command("touch made", "converges: true"), "", ""),
            (
                command("echo x >> ~/log", "converges: true"),
                "command.converges=fail",
                "on a second run `~/log` was modified",
            ),
            (command("echo x >> ~/log", "converges: false"), "", ""),
            (
                command("mkdir made", "converges: true"),
                "command.converges=fail",
                "on the second run, expected exit 0",
            ),
            (
                command("echo Applied", "converges: {stdout: {names: [Nothing]}}"),
                "command.converges=fail",
                "does not contain \"Nothing\"",
            ),
            (command("mkdir -p ~/undo/lock; echo $$ > ~/undo/lock/pid", journal), "", ""),
            (command("mkdir -p ~/undo/$$", journal), "command.converges=fail", "was created"),
        ],
    );
}

#[test]
fn shims_answer_and_record() {
    let many = format!("calls: {{vcs: [{}]}}", ["[add, $any]"; 200].join(", "));
    table(
        &Scratch::new().lax(),
        &[
            (
                command(
                    "vcs add special",
                    "stdout: {equals: first}, calls: {vcs: [[add, special]]}",
                ),
                "",
                "",
            ),
            (
                command(
                    "vcs add \"$PWD\"",
                    "exit: 7, stderr: {equals: \"it's not ready\"}, calls: {vcs: [[add, <WORKSPACE>]]}",
                ),
                "",
                "",
            ),
            (command("vcs a b c d e f g h i j", "stdout: {equals: tenth}"), "", ""),
            (
                command(
                    "vcs a b c d e f g h i a0",
                    "exit: 2, stderr: {names: ['unmatched invocation: vcs a b']}",
                ),
                "",
                "",
            ),
            (
                command(
                    "vcs '' 'a\n\nb\n' é; vcs",
                    "exit: 2, calls: {vcs: [['', \"a\\n\\nb\\n\", é], []]}",
                ),
                "",
                "",
            ),
            (
                command(
                    "vcs add x; cat $HOME/../invocations/vcs",
                    "stdout: {equals: \"aura-testkit-v1\\t2\\tYWRk\\teA==\\n\"}",
                ),
                "",
                "",
            ),
            (command("for i in $(seq 200); do vcs add $i & done; wait", &many), "", ""),
            (
                command("vcs add 'a b'", "exit: 7, calls: {vcs: []}"),
                "command.calls=fail",
                "called: vcs add 'a b'",
            ),
            (
                command("true", "calls: {vcs: [[add, $any]]}"),
                "command.calls=fail",
                "`vcs` was not called",
            ),
            (
                command("vcs add $(printf %01518d 0)", "exit: 7, calls: {vcs: [[add, $any]]}"),
                "",
                "",
            ),
            (
                command("vcs add $(printf %01519d 0)", "exit: 7, calls: {vcs: []}"),
                "command=error",
                "a record of 2052 bytes",
            ),
        ],
    );
}

#[test]
fn calls_are_those_of_that_command_alone() {
    let expect = format!(
        "{SHIMS}stages: [{{steps: [{{sh: vcs add special}}], commands: [{{args: [version], calls: {{vcs: []}}}}]}}]"
    );
    Scratch::new().case("a", expect).run().has("a", "");
}

#[test]
fn a_shim_that_was_not_seeded_is_refused_with_the_known_ones() {
    Scratch::new()
        .case("a", command("true", "calls: {git: []}"))
        .run()
        .exits(2)
        .says(&["unknown shim `git`", "known shims: `vcs`"]);
}
