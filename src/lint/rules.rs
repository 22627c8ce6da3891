//! Every rule: its id, its severity, the files that it is about, and what it asks.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It loads and may work, but probably not as meant.
    Warning,
    /// Something does not load or cannot run, or a house rule is broken.
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        if self == Self::Error { "error" } else { "warning" }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Manifest,
    Marketplace,
    Hooks,
    Skill,
    Agent,
    Component,
    Markdown,
    Text,
    Any,
}

macro_rules! rules {
    ($($variant:ident $id:literal $severity:ident $subject:ident $summary:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Rule {
            $($variant),+
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            fn facts(self) -> (&'static str, Severity, Subject, &'static str) {
                match self {
                    $(Self::$variant => ($id, Severity::$severity, Subject::$subject, $summary)),+
                }
            }
        }
    };
}

rules! {
    ManifestMissing "manifest-missing" Warning Manifest "the plugin has a manifest",
    ManifestSyntax "manifest-syntax" Error Manifest "the manifest is JSON",
    ManifestName "manifest-name" Error Manifest "the plugin has a name without spaces",
    ManifestNameStyle "manifest-name-style" Warning Manifest "the name is in kebab-case",
    ManifestVersion "manifest-version" Warning Manifest "there is a version, and it is semver",
    ManifestField "manifest-field" Warning Manifest "each field has the right type",
    ManifestKey "manifest-key" Warning Manifest "each key is known",
    ComponentPath "component-path" Error Manifest "component paths start with ./, stay inside and exist",
    MarketplaceSyntax "marketplace-syntax" Error Marketplace "the marketplace is JSON with a name, an owner and plugins",
    MarketplaceSource "marketplace-source" Error Marketplace "each local source is a folder inside the marketplace",
    MarketplaceName "marketplace-name" Warning Marketplace "an entry has its plugin's name",
    MarketplaceVersion "marketplace-version" Warning Marketplace "an entry has its plugin's version",
    HooksSyntax "hooks-syntax" Error Hooks "the hooks file is JSON",
    HooksPlace "hooks-place" Error Hooks "hooks are in hooks/hooks.json, inside a `hooks` wrapper",
    HookEntry "hook-entry" Error Hooks "each group and handler has the right shape",
    HookEvent "hook-event" Error Hooks "no event is misspelt",
    HookUnknownEvent "hook-unknown-event" Warning Hooks "each event is one that gateproof knows",
    HookKey "hook-key" Warning Hooks "each key of a group or handler is known",
    HookMatcher "hook-matcher" Error Hooks "a matcher can fire",
    HookMatcherIdle "hook-matcher-idle" Warning Hooks "a matcher is not ignored, and names what it can match",
    HookIf "hook-if" Error Hooks "an `if` can hold",
    HookTimeout "hook-timeout" Warning Hooks "a timeout is in seconds, not milliseconds",
    HookScriptMissing "hook-script-missing" Error Hooks "a hook's script exists",
    HookScriptMode "hook-script-mode" Error Hooks "a script that is run directly is executable",
    HookScriptRelative "hook-script-relative" Error Hooks "a plugin's script is not named from the working directory",
    HookRootUnquoted "hook-root-unquoted" Warning Hooks "the plugin's root is in double quotes",
    HookRootLiteral "hook-root-literal" Error Hooks "the plugin's root is written so that it is expanded",
    HookVariable "hook-variable" Warning Hooks "a command uses no variable that Claude Code does not set",
    HookShell "hook-shell" Warning Hooks "a command needs no more than /bin/sh",
    FrontmatterMissing "frontmatter-missing" Warning Component "a skill or agent has frontmatter",
    FrontmatterSyntax "frontmatter-syntax" Warning Component "the frontmatter parses",
    SkillFile "skill-file" Error Skill "a skill's file is called SKILL.md",
    SkillName "skill-name" Warning Skill "a skill's name is its folder's",
    SkillNameStyle "skill-name-style" Warning Skill "the name is in kebab-case, with no reserved word or XML tag",
    SkillDescription "skill-description" Warning Skill "there is a description, within 1,024 characters and with no XML tag",
    SkillKey "skill-key" Warning Skill "each frontmatter key is known",
    SkillLines "skill-lines" Warning Skill "a skill is within 500 lines",
    AgentName "agent-name" Warning Agent "an agent has a name in kebab-case",
    AgentDescription "agent-description" Warning Agent "an agent has a description",
    AgentModel "agent-model" Warning Agent "its model is known",
    AgentTool "agent-tool" Warning Agent "its tools are known",
    AgentKey "agent-key" Warning Agent "each key is known, and not one that plugins ignore",
    DeadLink "dead-link" Warning Markdown "Markdown links to files resolve",
    DeadPath "dead-path" Warning Markdown "references/ and skills/ paths in prose resolve",
    UnknownSkill "unknown-skill" Warning Text "each /plugin:name is a skill, a command or an agent",
    HouseSkillName "house-skill-name" Error Skill "a skill writes its name",
    HouseDescription "house-description" Error Skill "a description starts with the house's prefix",
    HouseSection "house-section" Error Skill "a skill has the house's sections",
    HouseLines "house-lines" Error Component "a skill or agent is within the house's line budget",
    HouseModel "house-model" Error Agent "an agent pins the house's model",
    HouseTools "house-tools" Error Agent "an agent has the required tools and no forbidden one",
    HouseFile "house-file" Error Any "there is no forbidden file",
}

impl Rule {
    pub fn id(self) -> &'static str {
        self.facts().0
    }

    pub fn default_severity(self) -> Severity {
        self.facts().1
    }

    pub fn summary(self) -> &'static str {
        self.facts().3
    }

    /// Whether the rule looks at a file with this path.
    pub fn applies_to(self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_in = |folder: &str| name.ends_with(".md") && path.iter().any(|part| part == folder);
        match self.facts().2 {
            Subject::Manifest => name == "plugin.json",
            Subject::Marketplace => name == "marketplace.json",
            Subject::Hooks => {
                name == "plugin.json" || (name.contains("hooks") && name.ends_with(".json"))
            }
            Subject::Skill => name == "skill.md",
            Subject::Agent => is_in("agents"),
            Subject::Component => name == "skill.md" || is_in("agents") || is_in("commands"),
            Subject::Markdown => name.ends_with(".md"),
            Subject::Text => {
                [".md", ".csv", ".tsv", ".txt"].iter().any(|ending| name.ends_with(ending))
            }
            Subject::Any => true,
        }
    }
}
