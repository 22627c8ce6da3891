# The names that Claude Code 2.1.358 knows.

# Its own tools. The list grows, so a name that is not in it may still be a tool.
tools: [Agent, AskUserQuestion, Bash, BashOutput, CronCreate, CronDelete, CronList, Edit, EnterPlanMode,
  EnterWorktree, ExitPlanMode, ExitWorktree, Glob, Grep, KillBash, KillShell, LS, LSP, ListAgents,
  ListMcpResourcesTool, Monitor, MultiEdit, NotebookEdit, NotebookRead, PowerShell, Read, ReadMcpResourceTool,
  ReportFindings, ScheduleWakeup, SendMessage, Skill, SlashCommand, Task, TaskCreate, TaskGet, TaskList,
  TaskOutput, TaskStop, TaskUpdate, TeamCreate, TeamDelete, TodoWrite, ToolSearch, WebFetch, WebSearch,
  Workflow, Write]

# The fields of a payload that hold true or false, at any depth.
flags: [canContinueAgent, final, interrupted, isImage, is_interrupt, noOutputExpected,
  prompt_cache_likely_expired, prompt_cache_warm, replaceAll, replace_all, run_in_background,
  stop_hook_active, success, userModified]

# The keys of a skill's or a command's frontmatter.
skill_keys: [name, description, when_to_use, argument-hint, arguments, disable-model-invocation,
  user-invocable, allowed-tools, disallowed-tools, model, effort, context, agent, background, hooks, paths,
  shell, metadata, license, compatibility, version]

# The keys of an agent's frontmatter.
agent_keys: [name, description, tools, disallowedTools, model, effort, maxTurns, skills, memory, background,
  isolation, color, initialPrompt, hooks, mcpServers, permissionMode]

# The keys of a manifest whose values are paths inside the plugin.
component_keys: [skills, commands, agents, workflows, outputStyles, hooks, mcpServers, lspServers]

# Its other keys.
manifest_keys: [$schema, name, displayName, version, description, author, homepage, repository, license,
  keywords, metadata, defaultEnabled, userConfig, channels, dependencies, experimental, monitors, settings,
  icon, screenshots, themes, binaries, engines, types, support, bugs, supportUrl, documentationUrl, privacyPolicy,
  privacyPolicyUrl, termsOfServiceUrl]

# The marketplaces whose plugins may have a reserved name.
official_marketplaces: [claude-plugins-official, claude-code-plugins, claude-code-marketplace,
  anthropic-marketplace, anthropic-plugins, agent-skills, anthropic-agent-skills, knowledge-work-plugins,
  life-sciences, healthcare, claude-for-legal, claude-for-financial-services, financial-services-plugins,
  first-party-plugins]

# The types of a transcript's lines. Only `assistant` has tool calls.
transcript_lines: [assistant, user, system, attachment, summary, progress, queue-operation, last-prompt,
  file-history-snapshot, custom-title, permission-mode]
