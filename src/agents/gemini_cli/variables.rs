//! The variables that Gemini CLI pastes into a hook's command, and those that it keeps from a hook.

use std::sync::LazyLock;

use regex::{Captures, RegexSet, RegexSetBuilder, regex};

use super::config;
use crate::agents::hooks::{Hook, Scene};
use crate::base::yaml::Node;

const ALWAYS_GIVEN: &str = "PATH SYSTEMROOT COMSPEC PATHEXT WINDIR TEMP TMP USERPROFILE SYSTEMDRIVE HOME LANG SHELL \
    TMPDIR USER LOGNAME TERM COLORTERM ADDITIONAL_CONTEXT AVAILABLE_LABELS BRANCH_NAME DESCRIPTION EVENT_NAME \
    GITHUB_ENV IS_PULL_REQUEST ISSUES_TO_TRIAGE ISSUE_BODY ISSUE_NUMBER ISSUE_TITLE PULL_REQUEST_NUMBER REPOSITORY \
    TITLE TRIGGERING_ACTOR";
const NEVER_GIVEN: &str = "CLIENT_ID DB_URI CONNECTION_STRING AWS_DEFAULT_REGION AZURE_CLIENT_ID AZURE_TENANT_ID \
    SLACK_WEBHOOK_URL TWILIO_ACCOUNT_SID DATABASE_URL GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_ACCOUNT FIREBASE_PROJECT_ID";
const SECRET_WORDS: &str = "TOKEN SECRET PASSWORD PASSWD KEY AUTH CREDENTIAL CREDS PRIVATE CERT";

static SECRET_VALUES: LazyLock<RegexSet> = LazyLock::new(|| {
    let shapes = [
        r"-----BEGIN ((RSA|OPENSSH|EC|PGP) PRIVATE KEY|CERTIFICATE)-----",
        r"(https?|ftp|smtp)://[^:\s]+:[^@\s]+@",
        r"(gh[pousr]|github_pat)_[a-z0-9_]{36}",
        r"AIzaSy[a-z0-9_\\-]{33}",
        r"AKIA[a-z0-9]{16}",
        r"eyJ[\w-]*\.[\w-]*\.",
        r"[sr]k_(live|test)_[a-z0-9]{24}",
        r"xox[abpr]-[a-z0-9-]",
    ];
    RegexSetBuilder::new(shapes).case_insensitive(true).build().expect("the patterns are valid")
});

/// Variables are replaced as the file is loaded, even inside single quotes. In an extension, only
/// its own few are.
pub fn as_loaded(text: &str, hook: &Hook, scene: &Scene<'_>) -> String {
    if let Some(package) = scene.package_of(hook) {
        let own = [
            ("extensionPath", &*package),
            ("workspacePath", &scene.project()),
            ("/", "/"),
            ("pathSeparator", "/"),
        ];
        return own.iter().fold(text.to_owned(), |text, (name, value)| {
            text.replace(&format!("${{{name}}}"), value)
        });
    }
    let variable = regex!(r"\$(?:(?<bare>\w+)|\{(?<name>[^}]+?)(?::-(?<default>[^}]*))?\})");
    let variables = scene.variables();
    let replace = |found: &Captures<'_>| {
        let part = |name| found.name(name).map(|part| part.as_str());
        let value =
            part("bare").or(part("name")).and_then(|name| variables.get(name)).map(String::as_str);
        value
            .filter(|value| !value.is_empty())
            .or(part("default"))
            .or(value)
            .unwrap_or(&found[0])
            .to_owned()
    };
    variable.replace_all(text, replace).into_owned()
}

/// The names of the variables that no hook gets.
pub fn withheld(scene: &Scene<'_>) -> Vec<String> {
    let variables = scene.variables();
    let setting = |key| {
        scene.registry.setting(&["security", "environmentVariableRedaction", key]).last().cloned()
    };
    let names = |key| {
        let list = setting(key);
        let items = list.iter().filter_map(Node::items).flatten();
        items.filter_map(|name| Some(name.text()?.to_uppercase())).collect()
    };
    let is_in_actions = variables.get("GITHUB_SHA").is_some_and(|sha| !sha.is_empty())
        || variables.get("SURFACE").is_some_and(|name| name == "Github");
    if !is_in_actions && setting("enabled").as_ref().and_then(config::flag) != Some(true) {
        return Vec::new();
    }
    let redaction =
        Redaction { allowed: names("allowed"), blocked: names("blocked"), is_in_actions };
    variables
        .into_iter()
        .filter(|(name, value)| redaction.withholds(name, value))
        .map(|(name, _)| name)
        .collect()
}

struct Redaction {
    allowed: Vec<String>,
    blocked: Vec<String>,
    /// In GitHub Actions, a hook gets only what is known to be harmless.
    is_in_actions: bool,
}

impl Redaction {
    fn withholds(&self, name: &str, value: &str) -> bool {
        let name = name.to_uppercase();
        let is_among = |names: &str| names.split_whitespace().any(|listed| listed == name);
        let is_secret =
            is_among(NEVER_GIVEN) || SECRET_WORDS.split(' ').any(|word| name.contains(word));
        // The first rule that applies decides.
        let rules = [
            (name.starts_with("GEMINI_CLI_"), false),
            (SECRET_VALUES.is_match(value), true),
            (name.starts_with("GIT_CONFIG_") || self.allowed.contains(&name), false),
            (self.blocked.contains(&name), true),
            (is_among(ALWAYS_GIVEN), false),
            (self.is_in_actions || is_secret, true),
        ];
        rules.into_iter().find(|(applies, _)| *applies).is_some_and(|(_, withholds)| withholds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_rule_that_applies_to_a_variable_decides() {
        let rows = [
            ("my_key", "x", [true, true]),
            ("PLAIN", "x", [false, true]),
            ("OWN_TOKEN", "x", [false, false]),
            ("OWN_TOKEN", "https://me:secret@host", [true, true]),
            ("LANG", "C", [true, true]),
            ("HOME", "/home", [false, false]),
            ("GEMINI_CLI_KEY", "xoxb-1", [false, false]),
        ];
        for (name, value, expected) in rows {
            let withholds = |is_in_actions| {
                let (allowed, blocked) = (vec!["OWN_TOKEN".into()], vec!["LANG".into()]);
                Redaction { allowed, blocked, is_in_actions }.withholds(name, value)
            };
            assert_eq!([false, true].map(withholds), expected, "{name}={value}");
        }
    }
}
