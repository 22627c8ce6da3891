//! Checks across files: links, paths and mentions of skills resolve.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};
use regex::Regex;

use super::config::covers;
use super::{Linter, Rule};
use crate::diagnostic::{Source, suggestion};
use crate::hooks::claude_code::plugin::{Component, Plugin, SKILL_FILE};
use crate::yaml;

static PATH_IN_PROSE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[\s(*@]|\./|ROOT\}/)(?<path>(?:references|skills)/[\w./-]*\w\.[A-Za-z]\w*)")
        .expect("the pattern is valid")
});

/// Each suggestion compares a name with every known one.
const MOST_SUGGESTIONS: usize = 20;

impl Linter<'_> {
    pub(super) fn files(&mut self, plugin: &Plugin, components: &[Component]) {
        let mention = Regex::new(&format!(
            r"(?:^|[^\w/])(?<whole>/{}:(?<name>[\w:-]*\w))(?<rest>-?[*<{{]?)",
            regex::escape(&plugin.name)
        ))
        .ok();
        let known: HashSet<_> = components.iter().flat_map(|component| component.names()).collect();
        let mut unknown = 0;
        for path in plugin.files() {
            if self
                .config
                .forbidden_files
                .as_ref()
                .is_some_and(|globs| covers(globs, self.root, &path))
            {
                self.report_file(
                    Rule::HouseFile,
                    &path,
                    "the house forbids this file",
                    "remove it, or change `forbidden_files`",
                );
            }
            let is_in_skill_folder = path
                .parent()
                .and_then(Path::parent)
                .is_some_and(|folder| folder.ends_with("skills"));
            if is_in_skill_folder
                && path
                    .file_name()
                    .is_some_and(|name| name != SKILL_FILE && name.eq_ignore_ascii_case(SKILL_FILE))
            {
                self.report_file(
                    Rule::SkillFile,
                    &path,
                    "this skill is not loaded",
                    format!("rename the file to {SKILL_FILE}"),
                );
            }
            // A changelog rightly speaks of what is gone.
            let is_history =
                path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("changelog"));
            if is_history || !Rule::UnknownSkill.applies_to(&path) {
                continue;
            }
            let Ok(source) = yaml::read_source(&path) else { continue };
            if Rule::DeadLink.applies_to(&path) {
                self.markdown(plugin, &source);
            }
            for found in mention
                .iter()
                .flat_map(|mention| mention.captures_iter(source.text()))
                .filter(|found| found["rest"].is_empty())
            {
                let name = found["name"].rsplit(':').next().unwrap_or_default();
                if let Some(whole) = found.name("whole").filter(|_| !known.contains(name)) {
                    unknown += 1;
                    let help = if unknown > MOST_SUGGESTIONS {
                        "correct the name".to_owned()
                    } else {
                        suggestion(name, components.iter().map(|component| component.name.as_str()))
                    };
                    self.report(
                        Rule::UnknownSkill,
                        &source.span(whole.range()),
                        format!("the plugin has no skill, command or agent `{name}`"),
                        help,
                    );
                }
            }
        }
    }

    fn markdown(&mut self, plugin: &Plugin, source: &Arc<Source>) {
        let folder = source.path().parent().unwrap_or(Path::new(""));
        let mut not_prose: Vec<Range<usize>> = Vec::new();
        for (event, range) in Parser::new_ext(
            source.text(),
            Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_FOOTNOTES,
        )
        .into_offset_iter()
        {
            match event {
                Event::Start(
                    Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. },
                ) => {
                    if let Some(target) = local_target(&dest_url).filter(|target| {
                        link_type != LinkType::Email && !folder.join(target).exists()
                    }) {
                        self.report(
                            Rule::DeadLink,
                            &source.span(range.clone()),
                            format!("the link's target `{}` does not exist", target.display()),
                            "a link starts at the folder of its own file",
                        );
                    }
                    not_prose.push(range);
                }
                Event::Code(_) | Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) => {
                    not_prose.push(range)
                }
                _ => {}
            }
        }
        let is_prose = |at: usize| {
            !not_prose[..not_prose.partition_point(|range| range.start <= at)]
                .iter()
                .rev()
                .take(4)
                .any(|range| range.contains(&at))
        };
        let is_in_a_skill = folder.ancestors().any(|above| above.join(SKILL_FILE).exists());
        for path in PATH_IN_PROSE
            .captures_iter(source.text())
            .filter_map(|found| found.name("path"))
            .filter(|path| is_prose(path.start()))
        {
            // Outside a skill, `references/` has no folder that it could be meant to start at.
            let is_checkable = is_in_a_skill || path.as_str().starts_with("skills/");
            if is_checkable
                && !folder
                    .ancestors()
                    .chain([plugin.folder.as_path()])
                    .any(|start| start.join(path.as_str()).exists())
            {
                self.report(
                    Rule::DeadPath,
                    &source.span(path.range()),
                    format!("`{}` does not exist", path.as_str()),
                    "correct the path, or put it in backticks if it is only an example",
                );
            }
        }
    }
}

/// The file that a link names, unless it is a URL, an anchor, or a placeholder such as `url`.
fn local_target(destination: &str) -> Option<PathBuf> {
    let path = percent_decode_str(destination.split(['#', '?']).next()?).decode_utf8().ok()?;
    let is_file = path.contains(['.', '/'])
        && !path.starts_with(['/', '~'])
        && !path.contains([':', '$', '{', '<', '*', '['])
        && !path.contains("...");
    is_file.then(|| path.as_ref().into())
}
