//! Follows each walk-through as a reader would, and holds it to the output that it shows.

use std::fs;

use assert_cmd::Command;
use regex::Regex;

use crate::support::{Outcome, PROGRAM, ROOT, Scratch};

/// Saves each file that the page names, and runs each `$` line.
pub fn follow(page: &str, prepare: impl Fn(&Scratch)) {
    let (text, scratch) =
        (fs::read_to_string(format!("{ROOT}/docs/{page}")).unwrap(), Scratch::empty());
    scratch.write("work/.keep", "");
    prepare(&scratch);
    std::os::unix::fs::symlink(PROGRAM, scratch.path("tmp/gateproof")).unwrap();
    let block = Regex::new(r"(?s)(?:`(?<file>[^`\n]+)`:\n\n)?```\w+\n(?<body>.*?)```").unwrap();
    let time = Regex::new(r"\d+\.\d\ds\b|\d+\.\d ms\b").unwrap();
    let mut exits = Vec::new();
    for block in block.captures_iter(&text) {
        if let Some(file) = block.name("file") {
            scratch.write(&format!("work/{}", file.as_str()), &block["body"]);
            continue;
        }
        for step in format!("\n{}", &block["body"]).split("\n$ ").skip(1) {
            let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
            let mut command = Command::new("/bin/sh");
            command
                .args(["-c", &format!("exec 2>&1; {line}")])
                .current_dir(scratch.path("work"))
                .env_clear();
            command.env("PATH", format!("{}:/usr/bin:/bin", scratch.path("tmp").display()));
            let outcome = Outcome::of(command.env("XDG_CACHE_HOME", scratch.path("cache")));
            let printed =
                outcome.stdout.replace(scratch.path("work").to_str().unwrap(), "/your/plugin");
            let [seen, shown] =
                [&printed, shown].map(|text| time.replace_all(text.trim_end(), "TIME"));
            assert_eq!(seen, shown, "{page}: {line}\n{seen}");
            exits.push(outcome.code);
        }
    }
    exits.dedup();
    assert_eq!(exits, [0, 1, 0], "{page} goes green, red and green");
}

#[test]
fn the_one_for_a_linter() {
    follow("walkthrough-linter.md", |_| ());
}

#[test]
fn the_one_for_a_hook() {
    follow("walkthrough-hook.md", |_| ());
}
