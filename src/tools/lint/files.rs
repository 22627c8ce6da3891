//! The walk over a plugin's files, and the rules that any file can break.

use std::path::Path;
use std::sync::Arc;

use super::config::covers;
use super::mentions::Mentions;
use super::{Linter, Rule};
use crate::agents::claude_code::plugin::{Component, Plugin, SKILL_FILE};
use crate::base::diagnostic::Source;
use crate::base::yaml;

impl Linter<'_> {
    pub(super) fn files(&mut self, plugin: &Plugin, components: &[Component]) {
        let mut mentions = Mentions::of(plugin, components);
        for path in plugin.files() {
            self.file_name(&path);
            let is_text = Rule::UnknownSkill.applies_to(&path)
                || covers(&self.config.catalogs, self.root, &path);
            let has_house_rule =
                self.config.forbidden_text.iter().any(|(glob, _)| covers(glob, self.root, &path));
            if !is_text && !has_house_rule {
                continue;
            }
            let Ok(source) = yaml::read_source(&path) else { continue };
            self.forbidden_text(&source);
            if is_text {
                self.mentions(&mut mentions, plugin, &source);
            }
            // A changelog rightly links to what is gone.
            let is_changelog =
                path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("changelog"));
            if Rule::DeadLink.applies_to(&path) && !is_changelog {
                self.markdown(plugin, components, &source);
            }
        }
    }

    fn file_name(&mut self, path: &Path) {
        if self.config.forbidden_files.as_ref().is_some_and(|globs| covers(globs, self.root, path))
        {
            let help = "remove it, or change `forbidden_files`";
            self.report_file(Rule::HouseFile, path, "the house forbids this file", help);
        }
        let is_in_skill_folder =
            path.ancestors().nth(2).is_some_and(|folder| folder.ends_with("skills"));
        let is_miscased = path
            .file_name()
            .is_some_and(|name| name != SKILL_FILE && name.eq_ignore_ascii_case(SKILL_FILE));
        if is_in_skill_folder && is_miscased {
            let help = format!("rename the file to {SKILL_FILE}");
            self.report_file(Rule::SkillFile, path, "this skill is not loaded", help);
        }
    }

    fn forbidden_text(&mut self, source: &Arc<Source>) {
        // The settings themselves have to spell the texts out.
        if source.path().ends_with("gateproof.yaml") {
            return;
        }
        let (config, root) = (self.config, self.root);
        let rules =
            config.forbidden_text.iter().filter(|(glob, _)| covers(glob, root, source.path()));
        for text in rules.flat_map(|(_, texts)| texts).filter(|text| !text.is_empty()) {
            for (at, found) in source.text().match_indices(text.as_str()) {
                let message = format!("the house forbids `{found}` in this file");
                let help = "remove it, or change `forbidden_text`";
                self.report(Rule::HouseText, &source.span(at..at + found.len()), message, help);
            }
        }
    }
}
