// How many colours a terminal shows, judged from its environment.

import { validateInteger } from '../internal/validators.js';

// Depths in bits.
const MONOCHROME = 1;
const BASIC = 4;
const PALETTE = 8;
const TRUE_COLOR = 24;

const FORCED = new Map([
  ['', BASIC],
  ['1', BASIC],
  ['true', BASIC],
  ['2', PALETTE],
  ['3', TRUE_COLOR],
]);
const BASIC_TERMINALS =
  /^(eterm|cons25|console|cygwin|dtterm|gnome|hurd|jfbterm|konsole|kterm|mlterm|putty|st)$|ansi|color|linux|direct|^con\d*x\d|^(rxvt|screen|xterm|vt100|vt220)/;

const isSet = (value) => value !== undefined && value !== '';

function serviceDepth(env) {
  if (['CIRCLECI', 'GITEA_ACTIONS', 'GITHUB_ACTIONS'].some((name) => name in env)) return TRUE_COLOR;
  const hasPalette = ['APPVEYOR', 'BUILDKITE', 'DRONE', 'GITLAB_CI', 'TRAVIS'].some((name) => name in env);
  return hasPalette || env.CI_NAME === 'codeship' ? PALETTE : MONOCHROME;
}

function programDepth({ TERM_PROGRAM, TERM_PROGRAM_VERSION }) {
  if (TERM_PROGRAM === 'iTerm.app')
    return Number.parseInt(TERM_PROGRAM_VERSION, 10) >= 3 ? TRUE_COLOR : PALETTE;
  if (TERM_PROGRAM === 'HyperTerm' || TERM_PROGRAM === 'MacTerm') return TRUE_COLOR;
  return TERM_PROGRAM === 'Apple_Terminal' ? PALETTE : undefined;
}

function terminalDepth({ TERM = '', COLORTERM }) {
  const name = TERM.toLowerCase();
  if (COLORTERM === 'truecolor' || COLORTERM === '24bit' || TERM.includes('truecolor')) return TRUE_COLOR;
  if (TERM.startsWith('xterm-256')) return PALETTE;
  if (['mosh', 'rxvt-unicode-24bit', 'terminator', 'xterm-kitty'].includes(name)) return TRUE_COLOR;
  return BASIC_TERMINALS.test(name) || COLORTERM ? BASIC : MONOCHROME;
}

let hasWarned = false;

function warnOfIgnored(names) {
  if (hasWarned || names.length === 0) return;
  hasWarned = true;
  process.emitWarning(
    `The '${names.join("' and '")}' env is ignored due to the 'FORCE_COLOR' env being set.`,
    'Warning',
  );
}

/** The number of bits of colour: 1, 4, 8 or 24. */
export function getColorDepth(env = process.env) {
  const disablers = ['NODE_DISABLE_COLORS', 'NO_COLOR'].filter((name) => isSet(env[name]));
  if (env.FORCE_COLOR !== undefined) {
    if (FORCED.has(env.FORCE_COLOR)) warnOfIgnored(disablers);
    return FORCED.get(env.FORCE_COLOR) ?? MONOCHROME;
  }
  if (disablers.length > 0 || env.TERM === 'dumb') return MONOCHROME;
  if (env.TMUX) return TRUE_COLOR;
  if ('TF_BUILD' in env && 'AGENT_NAME' in env) return BASIC;
  if ('CI' in env) return serviceDepth(env);
  if ('TEAMCITY_VERSION' in env) {
    const [major, minor] = env.TEAMCITY_VERSION.split('.').map(Number);
    return major > 9 || (major === 9 && minor > 0) ? BASIC : MONOCHROME;
  }
  return programDepth(env) ?? terminalDepth(env);
}

/** Takes `(count, env)`, `(count)`, `(env)` or nothing. */
export function hasColors(count, env) {
  const isCountOmitted =
    env === undefined && (count === undefined || (typeof count === 'object' && count !== null));
  if (isCountOmitted) return getColorDepth(count) >= BASIC;
  validateInteger(count, 'count', 2);
  return count <= 2 ** getColorDepth(env);
}
