//! How Claude Code calls one handler: its program, variables, input and time limit.

use std::time::Duration;

use regex::{Captures, regex};
use serde_json::{Map, Value};

use super::payload;
use super::plugin::OPTION;
use super::registry::list;
use crate::agents::NotRunnable;
use crate::agents::hooks::{
    Event, HandlerKind, Hook, HookCall, Origin, Package, Post, Registry, Reply, Scene,
};
use crate::base::yaml::{Json, Node};
use crate::workspace::{Env, Launch, Owner, RelPath, Stdin};

/// What is replaced in a handler that has `args`, since no shell would.
const PLACEHOLDERS: [&str; 3] = ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR"];

/// SessionEnd hooks are cancelled after the first, unless a settings hook asks for up to the second.
const SESSION_END_LIMITS: (Duration, Duration) =
    (Duration::from_millis(1500), Duration::from_secs(60));

pub struct Calling<'a> {
    pub scene: &'a Scene<'a>,
    /// The payload, as text.
    pub input: String,
}

impl Calling<'_> {
    pub fn of(&self, hook: &Hook) -> Result<HookCall, NotRunnable> {
        let (refuse, origin) = (|why: &str| hook.refusal(why), &hook.origin);
        let (firing, env) = (self.scene.firing, self.environment(hook));
        let timeout = self.time_limit(hook, &env);
        let launch = match &hook.kind {
            HandlerKind::Shell(script) if is_of_plugin(origin) && OPTION.is_match(script) => {
                Err("Claude Code does not start a shell command with `${user_config…}` in it; \
                     use `args`, or the variable CLAUDE_PLUGIN_OPTION_…"
                    .to_owned())
            }
            HandlerKind::Shell(script) => Ok(Launch::new(Owner::Hook, "/bin/sh", ["-c", script])),
            HandlerKind::Exec { program, args } => self.without_shell(program, args, origin, &env),
            HandlerKind::Http(url) if Post::may_go_to(url) => {
                let (url, body) = (url.clone(), self.input.clone());
                return Ok(HookCall::Post(Post {
                    url,
                    headers: headers(hook, &self.scene.registry, &env),
                    body,
                    timeout,
                }));
            }
            HandlerKind::Http(_) => {
                let response = firing.response.clone().map(Reply::served).map(HookCall::Given);
                return response.ok_or_else(|| {
                    refuse(
                        "only plain HTTP to this machine is called; \
                         write what its server answers under `response`",
                    )
                });
            }
            HandlerKind::Prompt(_) if firing.verdict.is_some() => {
                return Ok(HookCall::Given(Reply::printed(String::new())));
            }
            HandlerKind::Prompt(_) => {
                return Err(refuse("it asks a model; write the model's reply under `verdict`"));
            }
            HandlerKind::Remote(kind) => {
                return Err(refuse(&format!(
                    "what Claude Code does with a handler of type `{kind}` \
                     has not been observed"
                )));
            }
        };
        let (cwd, stdin) = (firing.cwd.clone(), Some(Stdin::Socket(self.input.clone())));
        Ok(match launch {
            Ok(launch) => HookCall::Process(Launch { env, cwd, stdin, timeout, ..launch }),
            Err(why) => HookCall::Given(Reply::unstarted(why)),
        })
    }

    fn without_shell(
        &self,
        program: &str,
        args: &[String],
        origin: &Origin,
        env: &Env,
    ) -> Result<Launch, String> {
        let options = self.options();
        let substitute = |text: &str| {
            let set = PLACEHOLDERS.iter().filter_map(|name| env.get_key_value(*name));
            let text = set.fold(text.to_owned(), |text, (name, value)| {
                text.replace(&format!("${{{name}}}"), value)
            });
            if !is_of_plugin(origin) {
                return Ok(text);
            }
            if let Some(unset) =
                OPTION.captures_iter(&text).find(|found| !options.contains_key(&found[1]))
            {
                return Err(format!(
                    "it does not start while the option `{}` has no value, and a `default` is not applied; a case sets it under `user_config`",
                    &unset[1]
                ));
            }
            Ok(OPTION
                .replace_all(&text, |found: &Captures<'_>| as_text(&options[&found[1]]))
                .into_owned())
        };
        let args: Vec<_> = args.iter().map(|arg| substitute(arg)).collect::<Result<_, _>>()?;
        Ok(Launch::new(Owner::Hook, self.scene.layout().expand(&substitute(program)?), args))
    }

    /// The plugin's options, from the user's own settings and the case. A project's settings cannot give any.
    fn options(&self) -> Map<String, Value> {
        let name =
            self.scene.plugin().map(|plugin| format!("{}@inline", plugin.name)).unwrap_or_default();
        let path = ["pluginConfigs", &name, "options"];
        let set = self
            .scene
            .registry
            .setting(&path)
            .filter(|options| options.span.source().path().starts_with("~"));
        let set = set
            .filter_map(Node::entries)
            .flatten()
            .map(|(name, value)| (name.value.clone(), Json::of(value)));
        set.chain(self.scene.firing.user_config.clone()).collect()
    }

    fn time_limit(&self, hook: &Hook, env: &Env) -> Option<Duration> {
        if hook.event != Event::SESSION_END {
            return hook.timeout;
        }
        let chosen =
            env.get("CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS").and_then(|text| text.parse().ok());
        let of_settings = self
            .scene
            .registry
            .hooks
            .iter()
            .filter(|hook| hook.event == Event::SESSION_END && hook.origin == Origin::Settings);
        let asked = of_settings.filter_map(|hook| hook.timeout).max().unwrap_or_default();
        let shared = chosen
            .map_or(asked.clamp(SESSION_END_LIMITS.0, SESSION_END_LIMITS.1), Duration::from_millis);
        Some(hook.timeout.map_or(shared, |own| own.min(shared)))
    }

    fn environment(&self, hook: &Hook) -> Env {
        let mut env = self.scene.added_variables();
        let mut set = |name: &str, value: &str| drop(env.insert(name.to_owned(), value.to_owned()));
        set("CLAUDECODE", "1");
        set("CLAUDE_CODE_ENTRYPOINT", "sdk-cli");
        set("CLAUDE_CODE_SESSION_ID", &self.scene.session);
        set("CLAUDE_PID", &std::process::id().to_string());
        set("CLAUDE_PROJECT_DIR", "<WORKSPACE>");
        match self.scene.firing.event {
            Event::Stop => set("CLAUDE_EFFORT", payload::EFFORT),
            Event::SessionStart => set("CLAUDE_ENV_FILE", "<SEED>/tmp/session-env.sh"),
            _ => {}
        }
        if let Some(root) = self.scene.package_of(hook) {
            set("CLAUDE_PLUGIN_ROOT", &root);
        }
        if let Some(plugin) = self.scene.plugin().filter(|_| is_of_plugin(&hook.origin)) {
            set("CLAUDE_PLUGIN_DATA", &format!("<HOME>/{}", data_folder(plugin)));
            for (name, value) in self.options() {
                let name = name.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                set(&format!("CLAUDE_PLUGIN_OPTION_{name}"), &as_text(&value));
            }
        }
        env
    }
}

fn is_of_plugin(origin: &Origin) -> bool {
    *origin == Origin::Plugin
}

fn as_text(option: &Value) -> String {
    match option {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// A variable that `allowedEnvVars` does not name becomes nothing.
fn headers(hook: &Hook, registry: &Registry, env: &Env) -> Vec<(String, String)> {
    let variable = regex!(r"\$\{(\w+)\}|\$(\w+)");
    let allowed = hook.node.get("allowedEnvVars").and_then(Node::items).unwrap_or_default();
    let of_settings = list(registry, &["httpHookAllowedEnvVars"]);
    let value = |found: &Captures<'_>| {
        let (_, [name]) = found.extract();
        env.get(name)
            .filter(|_| allowed.iter().any(|one| one.text() == Some(name)))
            .filter(|_| {
                of_settings
                    .as_ref()
                    .is_none_or(|all| all.iter().any(|one| one.text() == Some(name)))
            })
            .cloned()
            .unwrap_or_default()
    };
    let written = hook.node.get("headers").and_then(Node::entries).unwrap_or_default();
    let expanded =
        |text: &Node| variable.replace_all(text.text().unwrap_or_default(), &value).into_owned();
    written.iter().map(|(name, text)| (name.value.clone(), expanded(text))).collect()
}

pub fn data_folder(plugin: &Package) -> RelPath {
    let path = format!(".claude/plugins/data/{}-inline", payload::slug(&plugin.name));
    RelPath::parse(&path).unwrap_or_default()
}
