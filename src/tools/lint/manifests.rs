//! `plugin.json` and `marketplace.json`.

use std::path::Path;

use super::{Linter, Rule, is_kebab_case};
use crate::agents::claude_code::KNOWN;
use crate::agents::claude_code::plugin::{Manifest, Plugin};
use crate::agents::hooks::shape::{Shape, misfit};
use crate::base::diagnostic::tidy;
use crate::base::yaml;
use crate::base::yaml::{Json, Node};

fn manifest_keys() -> Vec<&'static str> {
    [&*KNOWN.manifest_keys, &KNOWN.component_keys].concat()
}

impl Linter<'_> {
    /// A plugin that a marketplace lists may take its manifest from its entry there.
    pub(super) fn manifest(&mut self, plugin: &Plugin, is_listed: bool) {
        let path = plugin.folder.join(Manifest::PATH);
        if !path.exists() && !is_listed {
            self.report_file(
                Rule::ManifestMissing,
                path,
                "with no manifest, the plugin goes by its folder's name",
                "add this file, with a `name` and a `version`",
            );
        }
        let Some(manifest) = plugin.manifest.node.as_ref().filter(|node| node.entries().is_some())
        else {
            return;
        };
        if let Some(name) = manifest.get("name").filter(|name| {
            name.string()
                .is_some_and(|text| !is_kebab_case(text) && !text.contains(' ') && !text.is_empty())
        }) {
            self.report(
                Rule::ManifestNameStyle,
                &name.span,
                "the plugin's name is not in kebab-case",
                "use lower-case letters, digits and hyphens",
            );
        }
        self.reserved_name(manifest);
        match manifest.get("version") {
            None => self.report(
                Rule::ManifestVersion,
                &manifest.span,
                "the manifest has no `version`",
                "add one, such as \"1.0.0\", so that users get updates",
            ),
            Some(version)
                if version.string().is_none_or(|text| semver::Version::parse(text).is_err()) =>
            {
                self.report(
                    Rule::ManifestVersion,
                    &version.span,
                    "the version is not semver",
                    "write three numbers, such as \"1.0.0\"",
                );
            }
            Some(_) => {}
        }
        for (key, value) in manifest.entries().unwrap_or_default() {
            let shape = match key.as_str() {
                "author" if value.get("name").is_none() => "{\"name\": \"...\"}",
                "homepage" if !Shape::Url.fits(&Json::of(value)) => "a whole URL",
                "keywords" if !Shape::Texts.fits(&Json::of(value)) => "a list of strings",
                "description" | "repository" | "license" if value.string().is_none() => "a string",
                _ => {
                    self.key(Rule::ManifestKey, key, &manifest_keys());
                    continue;
                }
            };
            self.report(
                Rule::ManifestField,
                &value.span,
                format!("`{}` is malformed, and some versions refuse the plugin for it", key.value),
                format!("write {shape}"),
            );
        }
    }

    /// `named` is a manifest, or a plugin's entry in a marketplace.
    fn reserved_name(&mut self, named: &Node) {
        let Some((node, name)) = named.get("name").and_then(|node| Some((node, node.string()?)))
        else {
            return;
        };
        if is_reserved(name) && !self.cleared_names.iter().any(|cleared| cleared == name) {
            let message = "`claude plugin validate` refuses this name, which passes for one of Anthropic's own";
            self.report(
                Rule::ManifestReserved,
                &node.span,
                message,
                "name the plugin for what it does",
            );
        }
    }

    /// Lints the marketplace in `folder`, if there is one, and returns its local plugins.
    pub(super) fn marketplace(&mut self, folder: &Path) -> Option<Vec<Plugin>> {
        let path =
            Some(folder.join(".claude-plugin/marketplace.json")).filter(|path| path.exists())?;
        let node = match yaml::read_source(&path).and_then(|source| yaml::parse_json(&source)) {
            Ok(node) => node,
            Err(problem) => {
                self.add(Rule::MarketplaceSyntax, problem, None);
                return Some(Vec::new());
            }
        };
        let entries = node.get("plugins").and_then(Node::items);
        let required = [
            ("name", node.get("name").and_then(Node::string).is_some()),
            ("owner.name", node.get("owner").and_then(|owner| owner.get("name")).is_some()),
            ("plugins", entries.is_some()),
        ];
        for (key, _) in required.into_iter().filter(|(_, is_there)| !is_there) {
            self.report(
                Rule::MarketplaceSyntax,
                &node.span,
                format!("the marketplace has no `{key}`"),
                "it needs a `name`, an `owner` with a `name`, and a list of `plugins`",
            );
        }
        self.marketplace_version(&node, entries.unwrap_or_default());
        let is_official = node
            .get("name")
            .and_then(Node::string)
            .is_some_and(|name| KNOWN.official_marketplaces.contains(&name));
        for entry in entries.unwrap_or_default() {
            if !is_official {
                self.reserved_name(entry);
            }
            self.cleared_names.extend(entry.get("name").and_then(Node::string).map(str::to_owned));
        }
        let base = node.get("metadata").and_then(|metadata| metadata.get("pluginRoot")?.string());
        Some(
            entries
                .unwrap_or_default()
                .iter()
                .filter_map(|entry| self.entry(folder, base, entry))
                .collect(),
        )
    }

    fn marketplace_version(&mut self, marketplace: &Node, entries: &[Node]) {
        let own =
            marketplace.get("version").or_else(|| marketplace.get("metadata")?.get("version"));
        let help = "write a `version` of three numbers, such as \"1.0.0\"";
        match own {
            Some(own) if own.string().is_none_or(|text| semver::Version::parse(text).is_err()) => {
                self.report(Rule::MarketplaceVersion, &own.span, "the version is not semver", help);
            }
            None if entries.is_empty()
                || entries.iter().any(|entry| entry.get("version").is_none()) =>
            {
                self.report(
                    Rule::HouseVersion,
                    &marketplace.span,
                    "the marketplace gives no version",
                    help,
                );
            }
            _ => {}
        }
    }

    fn entry(&mut self, folder: &Path, base: Option<&str>, entry: &Node) -> Option<Plugin> {
        let (Some(name), Some(source)) = (entry.get("name"), entry.get("source")) else {
            self.report(
                Rule::MarketplaceSyntax,
                &entry.span,
                "an entry lacks its `name` or its `source`",
                "write {\"name\": \"my-plugin\", \"source\": \"./\"}",
            );
            return None;
        };
        // An object is a remote source, which cannot be looked at from here.
        let shapes = [
            ("tags", Shape::Texts),
            ("keywords", Shape::Texts),
            ("strict", Shape::Flag),
            ("source.source", Shape::Text),
        ];
        let unnamed = source.entries().filter(|_| source.get("source").is_none());
        let unnamed =
            unnamed.map(|_| (source, "name its kind, such as \"source\": \"github\"".to_owned()));
        if let Some((value, help)) = misfit(entry, &shapes).or(unnamed) {
            self.report(Rule::MarketplaceSyntax, &value.span, "the entry is malformed", help);
        }
        let relative = source.string()?;
        let is_well_formed = (relative.starts_with("./") || relative == "." || base.is_some())
            && !relative.split('/').any(|part| part == "..");
        let places = [folder.join(base.unwrap_or_default()).join(relative), folder.join(relative)];
        let Some(plugin) = places
            .iter()
            .filter(|_| is_well_formed)
            .find_map(|place| Plugin::read(&tidy(place)).ok())
        else {
            self.report(
                Rule::MarketplaceSource,
                &source.span,
                "the source is not a folder of the marketplace",
                "write a path that starts with `./` at the folder that holds `.claude-plugin/`",
            );
            return None;
        };
        for (key, rule, listed) in [
            ("name", Rule::MarketplaceName, Some(name)),
            ("version", Rule::MarketplaceVersion, entry.get("version")),
        ] {
            let own = plugin.manifest.node.as_ref().and_then(|manifest| manifest.get(key)?.text());
            if let Some((listed, own)) =
                listed.zip(own).filter(|(listed, own)| listed.text() != Some(own))
            {
                self.report(
                    rule,
                    &listed.span,
                    format!("the plugin's own {key} is `{own}`"),
                    "make the two agree",
                );
            }
        }
        Some(plugin)
    }
}

fn is_reserved(name: &str) -> bool {
    let name = name.to_lowercase();
    let words: Vec<_> = name.split(['-', '_', '.']).collect();
    let is_theirs = |word: &str| matches!(word, "claude" | "anthropic" | "anthropics");
    let mut starts =
        (1..=words.len()).map(|length| (words[..length].concat(), length < words.len()));
    starts.any(|(start, goes_on)| {
        is_theirs(&start)
            || matches!(
                (&*start, goes_on),
                ("ccplugin", true) | ("claudecode" | "claudemods", false)
            )
    }) || words
        .array_windows()
        .any(|pair| matches!(pair, ["official", word] | [word, "official"] if is_theirs(word)))
}
