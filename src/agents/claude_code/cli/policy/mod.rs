//! Asks the real CLI whether it would run a call, ask the user about it, or refuse it.
//!
//! One process answers for many calls. Each gets a conversation of its own and the files that the
//! first had, and none has an effect that lasts.

mod admission;
mod dialogue;
mod launch;
mod reading;
mod reset;

pub use admission::is_decidable;
use dialogue::Dialogue;

use crate::agents::claude_code::ClaudeCode;
use crate::agents::hooks::{Dialect, Files, Installation};
use crate::agents::replay::{Executable, Play, Script, Turn, serve};
use crate::agents::{AgentError, Answer, Question};
use crate::base::diagnostic::clip;
use crate::workspace::{Ending, Executor, Stream};

/// The answers to the first of `questions`, one at least. The others need another process.
///
/// All of them must have the same [`Question::session_kind`].
pub fn ask(
    executable: &Executable,
    executor: &Executor<'_>,
    installed: &Installation,
    questions: &[Question<'_>],
) -> Result<Vec<Result<Answer, AgentError>>, AgentError> {
    let registry =
        ClaudeCode.load(&Files::of_workspace(executor.layout(), installed.plugin.as_ref()));
    admission::admit_settings(&registry)?;
    let mut admitted = questions.iter().map(|question| admission::admit(question.call, executor));
    let first = admitted.next().transpose()?;
    let turns =
        first.into_iter().chain(admitted.map_while(Result::ok)).map(Turn::calling).collect();
    let script = Script { turns, ..Script::default() };
    let dialogue = Dialogue::new(executor, &script, &registry);
    let play =
        Play { partner: Some(&dialogue), ..Play::new(executable, executor, installed, &script) };
    let ran = serve(
        |path, request| {
            script
                .answer_as_server(path, &request)
                .unwrap_or_else(|| dialogue.reply(path, &request))
        },
        |address| {
            let launch = launch::launch(
                &play,
                &format!("http://{address}"),
                &registry,
                questions[0].session_kind(),
            )?;
            dialogue.begin();
            play.start(launch)
        },
    )??;
    let (mut answers, is_cut_short) = dialogue.finish();
    if is_cut_short {
        let complaint = ran.output.text(Stream::Stderr);
        answers.push(Err(AgentError::Broke(match ran.output.ending {
            ending @ Ending::Exited(_) => {
                format!("it {ending} before it had decided: {}", clip(complaint.trim(), 300))
            }
            ending => format!("it {ending}"),
        })));
    }
    Ok(answers)
}
