# How programs die. A profile or a suite overrules a sign, or adds one, under `crashes`.
#
# The group `source` is a file that an interpreter could not parse, and `frame` the file in which a
# stack starts. Where that is a file of the case, the gate is reporting on it and has not crashed.
# A pattern need not start a line if it is unmistakable, since a program may die in the middle of one.
python:
  called: a Python traceback
  pattern: '(?:^[ +|]*(?:Exception Group )?)?Traceback \(most recent call last\):\r?\n[ |]*File "(?<frame>[^"\n]+)".*|^[ +|]*(?:Exception Group )?Traceback \(most recent call last\):$|^\S*─ Traceback \(most recent call last\) ─.*|^Fatal Python error: .*'
python-syntax:
  called: Python's own syntax error
  pattern: '^ +File "(?<source>[^"\n]+)", line \d+\r?\n(?: .*\r?\n){0,3}(?:Syntax|Indentation|Tab)Error: .*'
rust:
  called: a Rust panic
  pattern: '^thread ''[^\n]*''(?: \(\d+\))? (?:panicked at|has overflowed its stack).*|^panicked at \S+\.rs:\d+.*|thread ''[^''\n]*''(?: \(\d+\))? panicked at \S+\.rs:\d+:\d+:$'
go:
  called: a Go panic
  pattern: '^panic: .*|panic: .*\r?\n\r?\ngoroutine \d+ \[running\]:$|^fatal error: .*(?:\r?\n.*){0,3}\r?\n(?:goroutine \d+ |runtime stack:).*'
node-syntax:
  called: Node's own syntax error
  pattern: '^(?<source>\S.*):\d+\r?\n(?:.*\r?\n){1,3}SyntaxError: .*\r?\n +at .*(?:node:|internal/).*(?:\r?\n +at .*)*'
node:
  called: a Node.js stack
  pattern: '^(?:Uncaught )?[\w.$]*(?:Error|Exception|PromiseRejection)\b.*(?:\r?\n.*){0,12}?\r?\n +at (?:[^(\n]* \()?(?<frame>[^(\n]+):\d+:\d+\)?(?: \{)?$|^\(Use `node --trace-uncaught.*|^FATAL ERROR: .*(?:heap|[Aa]llocation).*'
jvm:
  called: a JVM stack
  pattern: '^Exception in thread ".*|Exception in thread ".*\r?\n\tat .*|^[\w.$]+(?:Exception|Error)\b.*\r?\n\tat [\w.$/<>]+\(.*|^# A fatal error has been detected by the Java Runtime.*'
dotnet:
  called: an unhandled .NET exception
  pattern: '^Unhandled [Ee]xception[.:].*'
ruby:
  called: a Ruby backtrace
  pattern: '^(?<frame>[^:\n]+):\d+:in [`''].*'': .* \([A-Z][\w:]*\)$'
perl-syntax:
  called: Perl's own compile error
  pattern: '^(?:Execution of (?<source>.+) aborted due to compilation errors\.|BEGIN failed--compilation aborted at .*)$'
shell-syntax:
  called: a shell's syntax error
  pattern: '^(?<source>[^:\n]+): (?:eval: |-c: )?(?:\d+: (?:[^:\n]+: )?(?:Syntax error: |Bad substitution)|line \d+: (?:syntax error(?: near unexpected token|: unexpected end of file| in conditional)|conditional binary operator expected|unexpected argument .* to conditional|unexpected EOF while looking|.*: bad substitution$)).*'
shell-variable:
  called: a shell's unset variable
  pattern: '^[^:\n]+: (?:line )?\d+: \w+: (?:parameter not set|unbound variable)$'
native:
  called: a fault of a program that it ran
  pattern: '^(?:[^:\n]+: line \d+: +\d+ )?(?:Segmentation fault|Bus error|Illegal instruction|Aborted +\(core dumped\))(?: +\(core dumped\))?(?:  .*)?$|^(?:[^:\n]+: line \d+: +\d+ )?(?:Segmentation fault|Bus error|Illegal instruction|Abort trap|Trace/BPT trap|Floating point exception): \d+(?: .*)?$|^zsh: (?:segmentation fault|bus error|abort|illegal hardware instruction|trace trap)  .*|^==\d+==ERROR: \w+Sanitizer.*|^terminate called .*'
unreadable-source:
  called: a script that cannot be read
  means: unstarted
  pattern: '^[^:\n]+: \d+: (?:\.: )?(?:cannot|Can''t) open (?:[^:\n]*\.(?:ba)?sh\b|[^:\n]*$).*|^[^:\n]+: (?:\d+: \.: (?:(?:cannot|Can''t) open |\S+: not found)|0: (?:cannot|Can''t) open ).*|^[^:\n]+: line \d+: (?:source: .*file not found|[^:\n]*\.(?:ba)?sh: (?:No such file or directory|Permission denied))$|^\S*[Pp]ython[\d.]*: (?:can''t open file|No module named) .*|^Can''t open perl script .*|^\S*awk: .*(?:cannot|can''t) open (?:source )?file .*'
shell-error:
  called: a shell's own error, whose exit code 2 is no answer
  exit: 2
  # Line 0 is a script that never started, which has its own sign.
  pattern: '^[^:\n]+: [1-9]\d*: (?:(?:cd|exit|export|local|read|readonly|return|set|shift|trap|unset|arithmetic expression|Illegal number): |cannot (?:create|open) ).*\n?\z'
loader:
  called: a program that the system cannot load
  means: unstarted
  pattern: '^dyld(?:\[\d+\])?: (?:Library not loaded|[Ss]ymbol not found|lazy symbol binding failed|missing symbol called).*|^\S+: error while loading shared libraries: .*|^.*: Bad CPU type in executable$|^xcrun: error: .*|^xcode-select: note: No developer tools.*'
exit-126:
  called: exit 126, for a program that cannot be run
  means: unstarted
  exit: 126
exit-127:
  called: exit 127, for a program that is not found
  means: unstarted
  exit: 127
command-not-found:
  called: a missing program
  means: missing
  pattern: '^[^:\n]+: (?:line )?\d+: [^\n]+: (?:(?:command )?not found|Permission denied)$'
not-found:
  called: something missing
  means: missing
  exit: 0
  pattern: '^.*(?:(?i:\bnot found\b)|No such file or directory|\bENOENT\b).*'
misuse:
  called: a program's complaint of how it was called
  means: misused
  pattern: '^.*(?:/dev/std(?:in|out|err): No such device or address|(?:\[|test): .*(?:too many arguments|unexpected operator|operator expected|integer (?:expression )?expected|Illegal number)).*|\bjq: (?:error|parse error|\d+ compile error).*|^\S+: error: (?:unrecognized arguments|the following arguments are required|argument ).*|^(?:\S*/)?(?:[ef]?grep|sed|awk|cut|tr|head|tail|find|xargs): (?:invalid|unrecognized|unknown|Unmatched|Invalid|-e expression|range-endpoints).*|^\S+: illegal option -- .*|^sed: \d+: ".*": .*'
# Many helpers end with 2 when they fail, which is also how a hook blocks. A guard may start its
# own message with a helper's name, so the name alone is no sign.
helper-usage:
  called: a helper's advice on how to call it
  means: failed
  pattern: '^Try .+ --help.+ for more information\.$|^[Uu]sage: (?:[ef]?grep|sed|[gm]?awk|cut|tr|sort|head|tail|find|xargs) .*|^usage: git .*|^[a-z]+: usage: .*|^.*\[: missing `?\].*'
helper-file:
  called: a file that a helper cannot read
  means: failed
  exit: 2
  pattern: '^(?:\S*/)?(?:[ef]?grep|rg|sed|[gm]?awk|jq|cat|ls|diff|cmp|sort): .*(?:No such file or directory|(?:Is|Not) a directory|Permission denied)\)?$|No such file or directory at \S+ line \d+|^(?:\w+(?: \w+)*: )?\[Errno \d+\] .*'
helper-program:
  called: a mistake in a helper's pattern or program
  means: failed
  pattern: '^(?:\S*/)?[ef]?grep: .*(?i:syntax error|class syntax|conflicting|missing clos|missing termin|unmatched|trailing backslash|not balanced|operand invalid|at start of expression|lookbehind|quantifier|subpattern|out of order).*|^(?:\S*/)?[gm]?awk: (?:(?:\S+: )?line \d+: |.*(?:syntax error|error: |fatal: | \^ )).*|^ source line number \d+.*'
jq:
  called: an error of jq
  means: failed
  pattern: '^(?:\S*/)?jq: Unknown (?:option|arguments).*|^parse error: .* at line \d+, column \d+.*'
git:
  called: something that git does not find in the case
  means: failed
  pattern: '^fatal: (?:not a git repository|ref \S+ is not a symbolic ref|ambiguous argument|bad revision).*'
gave-up:
  called: a hook's own word that it failed
  means: failed
  exit: 0
  pattern: '(?i)^\W*(?:\w+\W)?(?:hook|guard)\W+(?:error|exception|failed|crashed)\b.*|^\W*(?:error|exception) in (?:[\w-]+ )?(?:hook|guard)\b.*'
