//! How Claude Code calls one handler: its program, variables, input and time limit.

use std::sync::LazyLock;
use std::time::Duration;

use regex::{Captures, Regex};
use serde_json::{Map, Value};

use super::payload::{
    Identity, {self},
};
use super::plugin::{Action, Handler, OPTION, Plugin};
use super::registry::{Origin, Registry};
use crate::base::yaml::Node;
use crate::hooks::{Call, Event, NotRunnable, Post, Reply, Scene};
use crate::workspace::{Env, Launch, Owner, RelPath, Stdin};

/// What is replaced in a handler that has `args`, since no shell would.
const PLACEHOLDERS: [&str; 3] = ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR"];

pub struct Calling<'a> {
    pub scene: Scene<'a>,
    pub plugin: Option<&'a Plugin>,
    pub identity: &'a Identity,
    pub registry: &'a Registry<'a>,
    /// The payload, as text.
    pub input: String,
}

impl Calling<'_> {
    pub fn of(&self, handler: &Handler, origin: &Origin) -> Result<Call, NotRunnable> {
        let refuse =
            |why: &str| NotRunnable { place: handler.node.span.clone(), why: why.to_owned() };
        let (firing, env) = (self.scene.firing, self.environment(origin));
        let timeout = self.time_limit(handler, &env);
        let launch = match &handler.action {
            Action::Shell(script) if is_of_plugin(origin) && OPTION.is_match(script) => Err(
                "Claude Code does not start a shell command with `${user_config…}` in it; use `args`, or the variable CLAUDE_PLUGIN_OPTION_…".to_owned(),
            ),
            Action::Shell(script) => Ok(Launch::new(Owner::Hook, "/bin/sh", ["-c", script])),
            Action::Exec { program, args } => self.without_shell(program, args, origin, &env),
            Action::Http(url) if Post::may_go_to(url) => {
                let (url, body) = (url.clone(), self.input.clone());
                return Ok(Call::Post(Post { url, headers: headers(handler, self.registry, &env), body, timeout }));
            }
            Action::Http(_) => {
                let response = firing.response.clone().map(Reply::served).map(Call::Given);
                return response.ok_or_else(|| refuse("only plain HTTP to this machine is called; write what its server answers under `response`"));
            }
            Action::Prompt(_) if firing.verdict.is_some() => return Ok(Call::Given(Reply::printed(String::new()))),
            Action::Prompt(_) => return Err(refuse("it asks a model; write the model's reply under `verdict`")),
            Action::Remote(kind) => {
                return Err(refuse(&format!("what Claude Code does with a handler of type `{kind}` has not been observed")));
            }
        };
        let (cwd, stdin) = (firing.cwd.clone(), Some(Stdin::Socket(self.input.clone())));
        Ok(match launch {
            Ok(launch) => Call::Process(Launch { env, cwd, stdin, timeout, ..launch }),
            Err(why) => Call::Given(Reply::unstarted(why)),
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
        Ok(Launch::new(
            Owner::Hook,
            self.scene.workspace.layout().expand(&substitute(program)?),
            args,
        ))
    }

    fn options(&self) -> Map<String, Value> {
        self.registry.options().into_iter().chain(self.scene.firing.user_config.clone()).collect()
    }

    fn time_limit(&self, handler: &Handler, env: &Env) -> Option<Duration> {
        if handler.event != Event::SESSION_END {
            return handler.timeout;
        }
        let chosen =
            env.get("CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS").and_then(|text| text.parse().ok());
        let shared =
            chosen.map_or_else(|| self.registry.session_end_limit(), Duration::from_millis);
        Some(handler.timeout.map_or(shared, |own| own.min(shared)))
    }

    fn environment(&self, origin: &Origin) -> Env {
        let mut env = self.scene.env.clone();
        env.extend(self.registry.env());
        let mut set = |name: &str, value: &str| drop(env.insert(name.to_owned(), value.to_owned()));
        set("CLAUDECODE", "1");
        set("CLAUDE_CODE_ENTRYPOINT", "sdk-cli");
        set("CLAUDE_CODE_SESSION_ID", &self.identity.id);
        set("CLAUDE_PID", &std::process::id().to_string());
        set("CLAUDE_PROJECT_DIR", "<WORKSPACE>");
        match self.scene.firing.event {
            Event::Stop => set("CLAUDE_EFFORT", payload::EFFORT),
            Event::SessionStart => set("CLAUDE_ENV_FILE", "<SEED>/tmp/session-env.sh"),
            _ => {}
        }
        match (origin, self.plugin) {
            (Origin::Plugin, Some(plugin)) => {
                set("CLAUDE_PLUGIN_ROOT", &plugin.copy().place());
                set("CLAUDE_PLUGIN_DATA", &format!("<HOME>/{}", data_folder(plugin)));
                for (name, value) in self.options() {
                    let name =
                        name.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                    set(&format!("CLAUDE_PLUGIN_OPTION_{name}"), &as_text(&value));
                }
            }
            (Origin::PluginSkill, Some(plugin)) => {
                set("CLAUDE_PLUGIN_ROOT", &plugin.copy().place())
            }
            (Origin::Skill(folder), _) => set("CLAUDE_PLUGIN_ROOT", &folder.to_string_lossy()),
            _ => {}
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
fn headers(handler: &Handler, registry: &Registry<'_>, env: &Env) -> Vec<(String, String)> {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$\{(\w+)\}|\$(\w+)").expect("the pattern is valid"));
    let allowed = handler.node.get("allowedEnvVars").and_then(Node::items).unwrap_or_default();
    let of_settings = registry.list(&["httpHookAllowedEnvVars"]);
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
    let written = handler.node.get("headers").and_then(Node::entries).unwrap_or_default();
    let expanded =
        |text: &Node| VARIABLE.replace_all(text.text().unwrap_or_default(), &value).into_owned();
    written.iter().map(|(name, text)| (name.value.clone(), expanded(text))).collect()
}

pub fn data_folder(plugin: &Plugin) -> RelPath {
    let path = format!(".claude/plugins/data/{}-inline", payload::slug(&plugin.name));
    RelPath::parse(&path).unwrap_or_default()
}
