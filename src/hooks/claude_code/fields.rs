//! The fields of Claude Code's payloads, as they were recorded.

use crate::hooks::Event;

const COMMON: &str = "session_id transcript_path cwd hook_event_name prompt_id permission_mode \
    effort model context_window agent_id agent_type";
const OF_TOOLS: &str = "tool_name tool_input tool_use_id";

/// The fields that hold true or false, also those inside a tool's input and response.
pub const FLAGS: [&str; 14] = [
    "canContinueAgent",
    "final",
    "interrupted",
    "isImage",
    "is_interrupt",
    "noOutputExpected",
    "prompt_cache_likely_expired",
    "prompt_cache_warm",
    "replaceAll",
    "replace_all",
    "run_in_background",
    "stop_hook_active",
    "success",
    "userModified",
];

pub fn of(event: Event) -> Vec<&'static str> {
    let own = match event.name() {
        "ConfigChange" => "file_path source",
        "CwdChanged" => "new_cwd old_cwd",
        "Elicitation" => "mcp_server_name message mode requested_schema",
        "ElicitationResult" => "action mcp_server_name mode",
        "FileChanged" => "event file_path",
        "InstructionsLoaded" => "file_path load_reason memory_type trigger_file_path",
        "MessageDisplay" => "delta final index message_id turn_id",
        "Notification" => "message notification_type",
        "PermissionRequest" => "permission_suggestions",
        "PostCompact" => "compact_summary trigger",
        "PostToolBatch" => "tool_calls",
        "PostToolUse" => "duration_ms tool_response",
        "PostToolUseFailure" => "duration_ms error is_interrupt",
        "PreCompact" => "custom_instructions trigger",
        "SessionEnd" => "reason",
        "SessionStart" => {
            "context_tokens estimated_cache_write_usd prompt_cache_likely_expired seconds_since_last_response source"
        }
        "Setup" => "trigger",
        "Stop" => "background_tasks last_assistant_message session_crons stop_hook_active",
        "StopFailure" => "error last_assistant_message",
        "SubagentStop" => {
            "agent_transcript_path background_tasks last_assistant_message session_crons stop_hook_active"
        }
        "TaskCompleted" | "TaskCreated" => "task_description task_id task_subject",
        "UserPromptExpansion" => "command_args command_name command_source expansion_type prompt",
        "UserPromptSubmit" => "prompt",
        "WorktreeCreate" => "name",
        _ => "",
    };
    let of_tools = if event.has_tool() { OF_TOOLS } else { "" };
    [COMMON, of_tools, own].into_iter().flat_map(str::split_whitespace).collect()
}
