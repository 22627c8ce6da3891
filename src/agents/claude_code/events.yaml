# Every event of Claude Code 2.1.358, as it was observed under `claude -p`.
# `events.rs` says what the keys mean. An answer that a row leaves out has not been observed.

SessionStart:
  matcher: source
  names: [startup, resume, clear, compact, fork]
  common: session
  payload: {source: startup}
  sometimes: [context_tokens, estimated_cache_write_usd, prompt_cache_likely_expired, seconds_since_last_response]
  answers: {block: lost, halt: lost, failure: lost, text: model, context: model, message: user}
Setup:
  matcher: trigger
  names: [init, maintenance]
  common: session
  payload: {trigger: init}
  answers: &none {block: lost, halt: lost, text: nobody, context: nobody, message: nobody}
InstructionsLoaded:
  matcher: load_reason
  common: session
  payload: {file_path: <WORKSPACE>/CLAUDE.md, memory_type: Project, load_reason: session_start}
  sometimes: [trigger_file_path]
  answers: *none
UserPromptSubmit:
  common: turn
  payload: {prompt: Hello.}
  answers: &prompt {block: drops, halt: halts, failure: drops, text: model, context: model, message: user}
UserPromptExpansion:
  matcher: command_name
  common: turn
  payload: {expansion_type: slash_command, command_name: review, command_args: "", command_source: projectSettings, prompt: /review}
  answers: *prompt

PreToolUse:
  matcher: tool_name
  common: model
  answers: {block: denies, halt: halts, failure: denies, text: nobody, context: model, message: user}
PermissionRequest:
  matcher: tool_name
  common: model
  sometimes: [permission_suggestions]
  answers: {block: lost, halt: lost, failure: denies, text: nobody, context: nobody, message: nobody}
PermissionDenied:
  matcher: tool_name
  common: model
PostToolUse:
  matcher: tool_name
  common: model
  payload: {tool_response: {}, duration_ms: 1}
  answers: {block: tells-model, halt: halts, failure: tells-model, text: nobody, context: model, message: user}
PostToolUseFailure:
  matcher: tool_name
  common: model
  payload: {error: Exit code 1, is_interrupt: false, duration_ms: 1}
  answers: {block: tells-model, halt: lost, failure: tells-model, text: nobody, context: model, message: user}
PostToolBatch:
  common: model
  payload: {tool_calls: []}
  answers: {block: halts, halt: halts, text: nobody, context: model, message: user}
PreSkillShellCommand:
  matcher: tool_name
  common: model
  payload: {tool_name: Bash, tool_input: {command: "true"}, tool_use_id: "toolu_0:preamble-0", command_name: review, command_source: projectSettings, invoked_by: claude}
  answers: {block: tells-model, halt: tells-model, text: nobody, context: nobody, message: user}
  takes: denial

Stop:
  common: model
  payload: &stop {stop_hook_active: false, last_assistant_message: Done., background_tasks: [], session_crons: []}
  answers: &stopping {block: keeps-going, halt: halts, failure: lost, text: nobody, context: model, message: user}
StopFailure:
  matcher: error
  common: model
  payload: {error: unknown, last_assistant_message: "API Error: 400"}
  answers: *none
SubagentStart:
  matcher: agent_type
  common: prompt
  payload: {}
  answers: {block: lost, halt: lost, text: nobody, context: model, message: nobody}
SubagentStop:
  matcher: agent_type
  common: model
  payload: *stop
  sometimes: [agent_transcript_path]
  answers: *stopping
Interrupt:
  matcher: unobserved
  common: model
  payload: {source: user, reason: stop, via: client}
MessageDisplay:
  common: prompt
  payload: {turn_id: 00000000-0000-4000-8000-000000000004, message_id: 00000000-0000-4000-8000-000000000005, index: 0, final: true, delta: Done.}
  answers: *none
Notification:
  matcher: notification_type
  common: prompt
  payload: {message: 'Elicitation response for server "server": cancel', notification_type: elicitation_response}
  answers: *none
SessionEnd:
  matcher: reason
  common: prompt
  payload: {reason: other}
  answers: *none

PreCompact:
  matcher: trigger
  names: [manual, auto]
  common: prompt
  payload: {trigger: manual, custom_instructions: null}
  answers: {block: drops, halt: lost, failure: drops, text: model, context: nobody, message: user}
PostCompact:
  matcher: trigger
  names: [manual, auto]
  common: prompt
  payload: {trigger: manual, compact_summary: <summary>Done.</summary>}
  answers: {block: lost, halt: lost, text: user, context: nobody, message: user}
PreModelSwitch:
  matcher: to_model
  common: prompt
  payload: &switch {from_model: claude-opus-5-6, to_model: claude-sonnet-5-6, requested_model: sonnet, source: command, context_tokens: 0, prompt_cache_warm: false, cache_ttl: 5m, estimated_cache_write_usd: 0, pricing: catalog}
  answers: {block: drops, halt: lost, text: nobody, context: nobody, message: user}
  takes: denial
PostModelSwitch:
  matcher: to_model
  common: prompt
  payload: *switch

TaskCreated:
  common: prompt
  payload: &task {task_id: "1", task_subject: A task, task_description: Do it.}
  answers: &tasks {block: tells-model, halt: lost, text: nobody, context: nobody, message: nobody}
TaskCompleted:
  common: prompt
  payload: *task
  answers: *tasks
TeammateIdle:
  common: session

ConfigChange:
  matcher: source
  common: prompt
  payload: {source: project_settings, file_path: <WORKSPACE>/.claude/settings.json}
  answers: &refusing {block: refuses, halt: lost, text: nobody, context: nobody, message: nobody}
FileChanged:
  matcher: file_path
  common: prompt
  payload: {file_path: <WORKSPACE>/Makefile, event: change}
  answers: *none
CwdChanged:
  common: prompt
  payload: {old_cwd: <WORKSPACE>, new_cwd: <WORKSPACE>}
  answers: *none
DirectoryAdded:
  matcher: source
  common: session
WorktreeCreate:
  common: session
  payload: {name: feature}
  takes: path
WorktreeRemove:
  common: session

Elicitation:
  matcher: mcp_server_name
  common: prompt
  payload: {mcp_server_name: server, message: Name?, mode: form, requested_schema: {type: object, properties: {}}}
  answers: *refusing
  takes: action
ElicitationResult:
  matcher: mcp_server_name
  common: prompt
  payload: {mcp_server_name: server, mode: form, action: cancel}
  sometimes: [content]
  answers: *refusing
  takes: action
