// The depth of colour that each environment stands for.
const tty = require('node:tty');
const { getColorDepth, hasColors } = tty.WriteStream.prototype;
for (const env of [
  {}, { TERM: 'dumb', COLORTERM: 'truecolor' }, { TERM: 'xterm' }, { TERM: 'xterm-256color' }, { TERM: 'xterm-kitty' }, { TERM: 'vt220' },
  { COLORTERM: '24bit' }, { COLORTERM: '1' }, { TERM: 'xterm', NO_COLOR: '1' }, { TERM: 'xterm', NO_COLOR: '' }, { FORCE_COLOR: '' },
  { FORCE_COLOR: '0' }, { FORCE_COLOR: '3' }, { CI: '1' }, { CI: '1', GITHUB_ACTIONS: '1' }, { CI: '1', TRAVIS: '1' }, { TMUX: '1' },
  { TERM_PROGRAM: 'iTerm.app', TERM_PROGRAM_VERSION: '3.1' }, { TERM_PROGRAM: 'Apple_Terminal' }, { TEAMCITY_VERSION: '9.1.0' },
]) console.log(JSON.stringify(env), getColorDepth(env), hasColors(env), hasColors(256, env));
console.log([-1, 1.5, '1', 2 ** 31, 999].map(tty.isatty));
