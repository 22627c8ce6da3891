//! How the CLI is started for a policy's calls.

use serde_json::{Value, json};

use super::dialogue::{PROMPT, user_message};
use crate::agents::claude_code::cli::containment::{install_inert_shell, only_stand_in_servers};
use crate::agents::claude_code::cli::session::{LOOPBACK_URLS, bare_launch, settings};
use crate::agents::hooks::{Event, Registry, merge};
use crate::agents::replay::{DUMMY_KEY, Play};
use crate::agents::{AgentError, SessionKind};
use crate::workspace::{Launch, RelPath, Stdin};

pub fn launch(
    play: &Play<'_>,
    url: &str,
    registry: &Registry,
    kind: SessionKind,
) -> Result<Launch, AgentError> {
    trust_the_project(play)?;
    let (shell, temp) = (install_inert_shell(play)?, play.own_folder().display().to_string());
    let mut variables = vec![
        ("CLAUDE_CODE_SHELL", &*shell),
        ("CLAUDE_CODE_TMPDIR", &*temp),
        ("ANTHROPIC_BASE_URL", url),
        ("ANTHROPIC_API_KEY", DUMMY_KEY),
        ("CLAUDE_CODE_USE_BEDROCK", ""),
        ("CLAUDE_CODE_USE_VERTEX", ""),
        ("CLAUDE_CODE_USE_FOUNDRY", ""),
        // Without this, root may not have `bypassPermissions`.
        ("IS_SANDBOX", "1"),
    ];
    if kind.fetches {
        // Our server is no proxy, so a fetch that is allowed ends there.
        variables.extend(
            ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"].map(|name| (name, url)),
        );
        variables.extend(["NO_PROXY", "no_proxy"].map(|name| (name, "127.0.0.1")));
    }
    // As a flag these outrank an `env` in the case's own settings.
    let (mut settings, env) = (settings(play), Value::from_iter(variables.clone()));
    merge(
        &mut settings,
        &json!({"env": env, "allowedHttpHookUrls": LOOPBACK_URLS, "skipWebFetchPreflight": false}),
    );
    let mut launch = bare_launch(play, &settings)?;
    launch.set(variables);
    launch.args.extend(only_stand_in_servers(play, url));
    let mut flags = vec![["--input-format", "stream-json"]];
    flags.extend(kind.mode.map(|mode| ["--permission-mode", mode]));
    // A question to us would race with these hooks. With nobody to ask, the CLI waits for them.
    if registry.hooks.iter().all(|hook| hook.event != Event::PERMISSION_REQUEST) {
        flags.push(["--permission-prompt-tool", "stdio"]);
    }
    launch.args.extend(flags.concat().into_iter().map(str::to_owned));
    Ok(Launch { stdin: Some(Stdin::Socket(user_message(PROMPT))), ..launch })
}

/// A project's own rules count only once the user has trusted it.
fn trust_the_project(play: &Play<'_>) -> Result<(), AgentError> {
    let (workspace, file) =
        (play.executor.workspace(), RelPath::parse(".claude.json").unwrap_or_default());
    let mut state = serde_json::from_slice(&workspace.read(&play.home, &file).unwrap_or_default())
        .unwrap_or(Value::Null);
    merge(
        &mut state,
        &json!({"projects": {play.project.display().to_string(): {"hasTrustDialogAccepted": true}}}),
    );
    Ok(workspace.write(&play.home, &file, state.to_string().as_bytes())?)
}
