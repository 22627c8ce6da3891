//! A Markdown file's links, and the paths that a skill names, resolve.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};
use regex::{Match, Regex, regex};

use super::{Linter, Rule, line_at};
use crate::agents::claude_code::plugin::{Component, ComponentKind, Plugin, SKILL_FILE};
use crate::base::diagnostic::{Source, tidy};

fn path_in_prose() -> &'static Regex {
    regex!(
        r"(?:^|[\s(*@`]|[\s(`]\./|ROOT\}/)(?<path>(?:references|skills)/[\w./-]*\w\.[A-Za-z]\w*)"
    )
}

/// A line that gives an example, or tells of a file that is to be made or may be missing.
fn not_a_reference() -> &'static Regex {
    regex!(
        r"(?i)\b(?:examples?\b[^./-]|e\.g|such as|for instance|like\b|(?:create|write|save|generate|move|produce|output|emit)[sd]?\b|written\b|if (?:it )?(?:exists|present))"
    )
}

/// In these folders of a skill, a text is about some other project.
const SAMPLE_FOLDERS: [&str; 3] = ["examples", "samples", "templates"];

/// A text that names SKILL.md more often than this is about writing skills, and its paths are samples.
const MOST_SELF_MENTIONS: usize = 5;

impl Linter<'_> {
    pub(super) fn markdown(
        &mut self,
        plugin: &Plugin,
        components: &[Component],
        source: &Arc<Source>,
    ) {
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
                // In backticks, only a path on its own is a reference.
                Event::Code(code) if !code.contains(' ') => {}
                Event::Code(_)
                | Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::Heading { .. }) => {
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
        let text = source.text();
        let skills = components.iter().filter(|component| component.kind == ComponentKind::Skill);
        let mut homes = skills.filter_map(|skill| skill.source.path().parent());
        let here = tidy(source.path());
        let is_in_a_skill =
            homes.any(|home| here.starts_with(tidy(home)) || tidy(home) == Path::new("."));
        let is_given_to_the_model = is_in_a_skill
            || components.iter().any(|component| tidy(component.source.path()) == here);
        let is_about_skills = text.matches(&format!(" {SKILL_FILE}")).count() > MOST_SELF_MENTIONS;
        let mut folders = here.strip_prefix(tidy(&plugin.folder)).unwrap_or(&here).iter().skip(2);
        let is_a_sample = folders.any(|name| SAMPLE_FOLDERS.iter().any(|sample| name == *sample));
        if !is_given_to_the_model || is_about_skills || is_a_sample {
            return;
        }
        let paths = Vec::from_iter(
            path_in_prose().captures_iter(text).filter_map(|found| found.name("path")),
        );
        // What one line says is to be made, the others may refer to.
        let is_excused = |path: &&Match<'_>| {
            not_a_reference().is_match(&line_at(text, path.start()).replace(path.as_str(), ""))
        };
        let excused = HashSet::<_>::from_iter(paths.iter().filter(is_excused).map(Match::as_str));
        for path in paths.iter().filter(|path| is_prose(path.start())) {
            // Outside a skill, `references/` has no folder that it could be meant to start at.
            if (is_in_a_skill || path.as_str().starts_with("skills/"))
                && !excused.contains(path.as_str())
                && !["/example.", "/foo.", "/my-", "/your-", "-name/"]
                    .iter()
                    .any(|part| path.as_str().contains(part))
                && !resolves(path.as_str(), folder, plugin)
                && !self.is_in_a_named_neighbour(path.as_str(), text, plugin)
            {
                let message = format!("`{}` does not exist", path.as_str());
                let help = "correct the path, or say on its line that it is an example";
                self.report(Rule::DeadPath, &source.span(path.range()), message, help);
            }
        }
    }

    /// Whether `text` names a skill of another plugin of the marketplace, which has `path`.
    fn is_in_a_named_neighbour(&self, path: &str, text: &str, plugin: &Plugin) -> bool {
        let entries = |folder: PathBuf| std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut skills = entries(plugin.folder.join(".."))
            .flat_map(|other| entries(other.path().join("skills")));
        tidy(&plugin.folder) != tidy(self.root)
            && skills.any(|skill| {
                skill.path().join(path).exists()
                    && text.contains(&*skill.file_name().to_string_lossy())
            })
    }
}

/// A skill may name another skill's reference by that skill's own path for it.
fn resolves(path: &str, folder: &Path, plugin: &Plugin) -> bool {
    let skills = std::fs::read_dir(plugin.folder.join("skills")).into_iter().flatten().flatten();
    let own = folder.ancestors().chain([plugin.folder.as_path()]).map(Path::to_owned);
    own.chain(skills.map(|skill| skill.path())).any(|start| start.join(path).exists())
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
