// Runs a compiled input in the REPL's context.

const GROUP_COUNT = 9;
const SEPARATOR = '\0\0';
const ALL_GROUPS = new RegExp(`^${Array(GROUP_COUNT).fill('(.*?)').join(SEPARATOR)}$`, 's');

/** `RegExp.$1` and its like after the last input. The REPL's own patterns change them between inputs. */
let groups = SEPARATOR.repeat(GROUP_COUNT - 1);

function runInThisContext(script, options) {
  ALL_GROUPS.exec(groups);
  try {
    return script.runInThisContext(options);
  } finally {
    groups = Array.from({ length: GROUP_COUNT }, (_, index) => RegExp[`$${index + 1}`]).join(SEPARATOR);
  }
}

export function run(script, context, repl) {
  const options = { displayErrors: false, breakOnSigint: repl.breakEvalOnSigint };
  // A terminal turns Ctrl-C into the signal only when it is not in raw mode.
  const wasRaw = options.breakOnSigint && repl.terminal && repl._setRawMode(false);
  try {
    return context === globalThis ? runInThisContext(script, options) : script.runInContext(context, options);
  } finally {
    if (wasRaw) repl._setRawMode(true);
  }
}
