//! One event of a simulated Claude Code session: the scene that is set for it, and its firing.

use std::fs;

use super::ClaudeCode;
use super::calling::{Calling, data_folder};
use super::decide::decide;
use super::hear::Hearing;
use super::payload::{
    Identity, {self},
};
use super::plugin::Plugin;
use super::registry::Registry;
use super::select::select;
use super::tool::ToolAction;
use super::transcript::Transcript;
use crate::hooks::{
    Caller, Event, Firing, HookOutcome, HookSession, NotRunnable, Permission, Said, Scene, Unfired,
};
use crate::workspace::{FileError, RelPath, Workspace};

pub struct Session<'a> {
    scene: Scene<'a>,
    plugin: Option<&'a Plugin>,
    identity: Identity,
    action: Option<ToolAction>,
    registry: Registry<'a>,
}

impl<'a> Session<'a> {
    pub fn open(agent: &'a ClaudeCode, scene: Scene<'a>) -> Result<Self, FileError> {
        let Scene { workspace, firing, .. } = scene;
        let layout = workspace.layout();
        for said in &firing.conversation {
            if let Said::Call(call) = said {
                ToolAction::of_call(call, &RelPath::default(), workspace).perform(workspace)?;
            }
        }
        let action = ToolAction::of(firing, workspace)?;
        let is_done = !firing.event.has_tool() || firing.event == Event::PostToolUse;
        if is_done && let Some(action) = &action {
            action.perform(workspace)?;
        }
        if !workspace.resolve(layout.project(), &firing.cwd)?.is_dir() {
            return Err(FileError::Missing(firing.cwd.clone()));
        }
        let identity = Identity::new(scene.session_id, layout);
        write_transcripts(firing, &identity, workspace)?;
        let plugin = agent.plugin.as_deref();
        if let Some(plugin) = plugin {
            let data = data_folder(plugin);
            fs::create_dir_all(data.under(layout.home()))
                .map_err(|error| FileError::Io(data, error))?;
            plugin.copy().copy_to(layout).map_err(FileError::Plugin)?;
        }
        Ok(Self {
            scene,
            plugin,
            identity,
            action,
            registry: Registry::read(agent, firing, layout)?,
        })
    }
}

fn write_transcripts(
    firing: &Firing,
    identity: &Identity,
    workspace: &Workspace,
) -> Result<(), FileError> {
    let layout = workspace.layout();
    let written = firing.transcript.as_ref().map(|text| layout.expand(text));
    if let Some(text) =
        written.or_else(|| Transcript::before(firing).at(firing.event, identity, layout))
    {
        workspace.write(layout.home(), &identity.transcript, text.as_bytes())?;
    }
    if firing.event == Event::SubagentStop {
        let last = firing.last_words().unwrap_or("Done.").to_owned();
        let own = Transcript(vec![Said::User("Do the subtask.".to_owned()), Said::Agent(last)]);
        workspace.write(
            layout.home(),
            &identity.of_subagent(),
            own.text(identity, layout).as_bytes(),
        )?;
    }
    Ok(())
}

impl HookSession for Session<'_> {
    fn fire(&self, caller: &mut dyn Caller) -> Result<HookOutcome, Unfired> {
        let Self { scene, plugin, identity, registry, .. } = self;
        let (firing, layout) = (scene.firing, scene.workspace.layout());
        let payload = payload::build(firing, identity, self.action.as_ref(), layout);
        let selected = select(registry, firing.event, &payload, layout)?;

        let input = payload.to_string() + "\n";
        let calling = Calling { scene: *scene, plugin: *plugin, identity, registry, input };
        let calls = selected.handlers.iter().map(|(handler, origin)| calling.of(handler, origin));
        let replies = caller.call(&calls.collect::<Result<Vec<_>, _>>()?);

        let mut as_finished: Vec<_> = selected.handlers.iter().zip(&replies).collect();
        as_finished.sort_by_key(|(_, reply)| reply.elapsed);
        let tool = payload["tool_name"].as_str();
        let heard = as_finished.into_iter().map(|((handler, origin), reply)| {
            Hearing { handler, origin, reply, tool, scene: *scene }.heard()
        });
        let heard = heard.collect::<Result<_, _>>()?;
        let rule = selected.refusing_rule.clone();
        let outcome = decide(firing.event, tool, heard, selected);
        // A deny rule lets PreToolUse hooks run, and then outranks their consent.
        let is_unaffected = firing.event == Event::PreToolUse
            && outcome.permission.is_none_or(|ruling| ruling == Permission::Deny);
        match (rule, outcome.ran.first()) {
            (Some((rule, takes_tool)), Some(place)) if takes_tool || !is_unaffected => {
                let why = format!(
                    "the `permissions.deny` rule at {rule} may refuse the call whatever hooks say; test the hook without that rule"
                );
                Err(NotRunnable { place: place.clone(), why }.into())
            }
            _ => Ok(outcome),
        }
    }
}
