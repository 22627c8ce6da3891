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
    Mcp,
    Settings,
    Workflow,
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
    ManifestReserved "manifest-reserved" Error Manifest "the name does not pass for one of Anthropic's own",
    ManifestNameStyle "manifest-name-style" Warning Manifest "the name is in kebab-case",
    ManifestVersion "manifest-version" Warning Manifest "there is a version, and it is semver",
    Schema "schema" Error Manifest "no value makes Claude Code refuse the manifest or the settings",
    ManifestField "manifest-field" Warning Manifest "each field has the right type",
    ManifestKey "manifest-key" Warning Manifest "each key is known",
    ComponentPath "component-path" Error Manifest "component paths start with ./, stay inside and exist",
    MarketplaceSyntax "marketplace-syntax" Error Marketplace "the marketplace is JSON with a name, an owner and plugins",
    MarketplaceSource "marketplace-source" Error Marketplace "each local source is a folder inside the marketplace",
    MarketplaceName "marketplace-name" Warning Marketplace "an entry has its plugin's name",
    MarketplaceVersion "marketplace-version" Warning Marketplace "an entry has its plugin's version, and the marketplace's is semver",
    Permission "permission-rule" Error Settings "a permission rule is well formed, and can match",
    McpSyntax "mcp-syntax" Error Mcp "the file of MCP servers is JSON",
    McpServer "mcp-server" Error Mcp "each MCP server has what its type needs",
    HooksSyntax "hooks-syntax" Error Hooks "the hooks file is JSON",
    HooksPlace "hooks-place" Error Hooks "hooks are in hooks/hooks.json, inside a `hooks` wrapper",
    HookEntry "hook-entry" Error Hooks "each group and handler has the right shape",
    HookEvent "hook-event" Error Hooks "no event is misspelt",
    HookUnknownEvent "hook-unknown-event" Warning Hooks "each event is one that gateproof knows",
    HookKey "hook-key" Warning Hooks "no key of a group or handler is misspelt, misplaced or without its effect",
    HookType "hook-type" Error Hooks "a handler's event runs handlers of its type",
    HookOption "hook-option" Error Hooks "a plugin's option is declared, and is not in a shell command",
    HookMatcher "hook-matcher" Error Hooks "a matcher can fire",
    HookMatcherIdle "hook-matcher-idle" Warning Hooks "a matcher is not ignored, and names what it can match",
    HookIf "hook-if" Error Hooks "an `if` can hold",
    HookTimeout "hook-timeout" Warning Hooks "a timeout is in seconds, not milliseconds",
    HookScriptMissing "hook-script-missing" Error Hooks "a hook's script exists",
    HookScriptOptional "hook-script-optional" Warning Hooks "a script whose failure is ignored exists",
    HookScriptMode "hook-script-mode" Error Hooks "a script that is run directly is executable",
    HookScriptRelative "hook-script-relative" Error Hooks "a plugin's script is not named from the working directory",
    HookRootUnquoted "hook-root-unquoted" Warning Hooks "the plugin's root is in double quotes",
    HookRootLiteral "hook-root-literal" Error Hooks "the plugin's root is written so that it is expanded",
    HookVariable "hook-variable" Warning Hooks "a command uses no variable that Claude Code does not set",
    HookShell "hook-shell" Warning Hooks "a command needs no more than /bin/sh",
    FrontmatterMissing "frontmatter-missing" Warning Component "a skill or agent has frontmatter",
    FrontmatterSyntax "frontmatter-syntax" Warning Component "the frontmatter parses",
    FrontmatterDropped "frontmatter-dropped" Error Component "Claude Code can read the frontmatter at all",
    WorkflowMeta "workflow-meta" Warning Workflow "a workflow exports its name and description",
    SkillFile "skill-file" Error Skill "a skill's file is called SKILL.md",
    SkillName "skill-name" Warning Skill "a skill's name is its folder's",
    SkillNameStyle "skill-name-style" Warning Skill "the name is in kebab-case, with no reserved word or XML tag",
    SkillDescription "skill-description" Warning Skill "there is a description, within 1,024 characters and with no XML tag",
    SkillKey "skill-key" Warning Skill "each frontmatter key is known",
    SkillContext "skill-context" Warning Skill "`context` is `inline` or `fork`",
    SkillLines "skill-lines" Warning Skill "a skill is within 500 lines",
    AgentName "agent-name" Warning Agent "an agent has a name in kebab-case",
    AgentDescription "agent-description" Warning Agent "an agent has a description",
    AgentModel "agent-model" Warning Agent "its model is known",
    AgentTool "agent-tool" Warning Agent "its tools are known",
    AgentKey "agent-key" Warning Agent "each key is known, and not one that plugins ignore",
    DeadLink "dead-link" Warning Markdown "Markdown links to files resolve",
    DeadPath "dead-path" Warning Markdown "a skill's references/ and skills/ paths resolve",
    UnknownSkill "unknown-skill" Warning Text "each /plugin:name is a skill, a command, an agent or a workflow",
    HouseSkillName "house-skill-name" Error Skill "a skill writes its name",
    HouseSkillKey "house-skill-key" Error Skill "a skill has only the house's keys",
    HouseDescription "house-description" Error Skill "a description starts with the house's prefix",
    HouseSection "house-section" Error Skill "a skill has the house's sections",
    HouseLines "house-lines" Error Component "a skill or agent is within the house's line budget",
    HouseModel "house-model" Error Agent "an agent pins the house's model",
    HouseTools "house-tools" Error Agent "an agent has the required tools and no forbidden one",
    HouseFile "house-file" Error Any "there is no forbidden file",
    HouseText "house-text" Error Any "no file holds a forbidden text",
    HouseVersion "house-version" Error Marketplace "the marketplace gives a version",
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

    /// Whether its findings are about a habit, so that many alike are shown as one.
    pub fn folds(self) -> bool {
        matches!(
            self,
            Self::HookKey
                | Self::HookUnknownEvent
                | Self::SkillKey
                | Self::AgentKey
                | Self::AgentTool
                | Self::AgentModel
                | Self::HookMatcherIdle
                | Self::HookVariable
                | Self::ManifestKey
                | Self::ManifestVersion
                | Self::Permission
                | Self::DeadLink
                | Self::DeadPath
        )
    }

    /// Whether the rule looks at a file with this path.
    pub fn applies_to(self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_in = |folder: &str| name.ends_with(".md") && path.iter().any(|part| part == folder);
        match self.facts().2 {
            Subject::Manifest => {
                name == "plugin.json"
                    || (self == Self::ManifestReserved && name == "marketplace.json")
            }
            Subject::Marketplace => name == "marketplace.json",
            Subject::Hooks => {
                let is_config = name.contains("hooks") || name.starts_with("settings.");
                name == "plugin.json"
                    || name == "skill.md"
                    || (is_config && name.ends_with(".json"))
            }
            Subject::Settings => name.starts_with("settings.") && name.ends_with(".json"),
            Subject::Mcp => name == "plugin.json" || name.ends_with("mcp.json"),
            Subject::Workflow => {
                name.ends_with(".js") && path.iter().any(|part| part == "workflows")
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
